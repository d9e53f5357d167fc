//! How a point light fades with distance.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Range {
    Unlimited,
    Hard(f32),
    Smooth(f32),
}

/// `min(1 / (constant + linear·d + quadratic·d²), cap)`, times the window of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub const fn with_range(mut self, range: f32) -> Self {
        self.range = Range::Hard(range);
        self
    }

    /// Fades the light out by `max(1 − (d / range)⁴, 0)`, as glTF does. Replaces any other range.
    #[inline]
    #[must_use]
    pub const fn with_smooth_range(mut self, range: f32) -> Self {
        self.range = Range::Smooth(range);
        self
    }

    /// Keeps the inverse polynomial at or below `cap`, which is above 0.
    #[inline]
    #[must_use]
    pub const fn with_cap(mut self, cap: f32) -> Self {
        self.cap = cap;
        self
    }
}
