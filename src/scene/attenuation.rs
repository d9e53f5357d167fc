//! How a point light fades with distance.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Range {
    Unlimited,
    Hard(f32),
    Smooth(f32),
    /// Unity's: from 0.8 of the range, a fade to 0 that is linear in d².
    Faded(f32),
}

impl Range {
    #[inline]
    pub(crate) const fn distance(self) -> Option<f32> {
        match self {
            Self::Unlimited => None,
            Self::Hard(range) | Self::Smooth(range) | Self::Faded(range) => Some(range),
        }
    }
}

/// `min(1 / (constant + linear·d + quadratic·d²), cap)`, times the window of a range.
///
/// An infinite range is no limit.
///
/// ```
/// let attenuation = vertexlight::Attenuation::INVERSE_SQUARE.with_smooth_range(20.0);
/// assert_eq!((attenuation.polynomial(), attenuation.range()), ([0.0, 0.0, 1.0], Some(20.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attenuation {
    pub(crate) polynomial: [f32; 3],
    pub(crate) cap: f32,
    pub(crate) range: Range,
}

impl Attenuation {
    /// The cap that always applies, so that a zero denominator gives a finite colour.
    pub const MAX: f32 = 1e32;

    /// 1 at every distance.
    pub const NONE: Self = Self::inverse_polynomial(1.0, 0.0, 0.0);

    /// `1 / d²`, as physics has it.
    pub const INVERSE_SQUARE: Self = Self::inverse_polynomial(0.0, 0.0, 1.0);

    /// `1 / (constant + linear·d + quadratic·d²)`. No coefficient may be negative.
    #[inline]
    pub const fn inverse_polynomial(constant: f32, linear: f32, quadratic: f32) -> Self {
        Self { polynomial: [constant, linear, quadratic], cap: Self::MAX, range: Range::Unlimited }
    }

    /// Cuts the light to 0 where `d > range`, as Direct3D does. Replaces any other range.
    #[inline]
    #[must_use]
    pub const fn with_range(self, range: f32) -> Self {
        self.limited(Range::Hard(range))
    }

    /// Fades the light out by `max(1 − (d / range)⁴, 0)`, as glTF does. Replaces any other range.
    #[inline]
    #[must_use]
    pub const fn with_smooth_range(self, range: f32) -> Self {
        self.limited(Range::Smooth(range))
    }

    /// Keeps the inverse polynomial at or below `cap`, which is above 0.
    #[inline]
    #[must_use]
    pub const fn with_cap(mut self, cap: f32) -> Self {
        self.cap = cap;
        self
    }

    /// Replaces the three coefficients, and keeps the cap and the range.
    #[inline]
    #[must_use]
    pub const fn with_polynomial(self, constant: f32, linear: f32, quadratic: f32) -> Self {
        Self { polynomial: [constant, linear, quadratic], ..self }
    }

    /// The constant, linear and quadratic coefficients.
    pub const fn polynomial(&self) -> [f32; 3] {
        self.polynomial
    }

    /// The most that the inverse polynomial can be.
    pub const fn cap(&self) -> f32 {
        self.cap
    }

    /// The distance beyond which there is no light.
    pub const fn range(&self) -> Option<f32> {
        self.range.distance()
    }

    /// Whether the light fades out towards its range, and is not cut off there.
    pub const fn has_smooth_range(&self) -> bool {
        matches!(self.range, Range::Smooth(_) | Range::Faded(_))
    }

    #[inline]
    pub(crate) const fn limited(self, range: Range) -> Self {
        let is_infinite = matches!(range.distance(), Some(f32::INFINITY));
        Self { range: if is_infinite { Range::Unlimited } else { range }, ..self }
    }
}

impl Default for Attenuation {
    fn default() -> Self {
        Self::NONE
    }
}
