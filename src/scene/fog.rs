//! How much of a vertex's colour is left after fog.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Curve {
    Linear { start: f32, end: f32 },
    Exponential(f32),
    ExponentialSquared(f32),
}

/// A fog factor: 1 where there is no fog, and 0 where there is nothing else.
///
/// It is a function of c, the size of a vertex's z in eye space, and is clamped to [0, 1].
///
/// ```
/// let fog = vertexlight::Fog::linear(10.0, 80.0).by_distance();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fog {
    pub(crate) curve: Curve,
    pub(crate) by_distance: bool,
}

impl Fog {
    /// `(end − c) / (end − start)`. If the two are equal, it is 1 before them and 0 from there on.
    pub const fn linear(start: f32, end: f32) -> Self {
        Self { curve: Curve::Linear { start, end }, by_distance: false }
    }

    /// `e^(−density · c)`.
    pub const fn exponential(density: f32) -> Self {
        Self { curve: Curve::Exponential(density), by_distance: false }
    }

    /// `e^(−(density · c)²)`.
    pub const fn exponential_squared(density: f32) -> Self {
        Self { curve: Curve::ExponentialSquared(density), by_distance: false }
    }

    /// Makes c the distance from the eye, so that the fog stays put when the camera turns.
    #[must_use]
    pub const fn by_distance(self) -> Self {
        Self { by_distance: true, ..self }
    }
}
