//! The choices that steer a kernel. Each goes the same way all call long, so its branch is
//! predicted on the CPU and absent from generated source.

use crate::error::Stream;
use crate::scene::Highlight;

/// How much of the model matrix is left to apply to each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distortion {
    /// A rotation, a mirror or a uniform scale: nothing.
    None,
    /// A scale along the model's axes.
    Diagonal,
    Full,
}

/// How the squared base of a highlight becomes the highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    /// A quartic in 1 − cos², squared twice.
    Fitted,
    /// A quartic in 1 − cos, squared twice: for low shininess, where the other has a cusp.
    FittedToRoot,
    /// Shininess 1, 2 or 3.
    Whole(u8),
    General,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecularGoes {
    IntoColor,
    Apart,
}

/// The options of one side of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Options {
    /// Diffuse light and the highlight share one sum, which is the result. That holds when every
    /// colour is a constant and none is negative, and frees six registers.
    pub(crate) one_sum: bool,
    pub(crate) highlight: Highlight,
    pub(crate) power: Power,
    pub(crate) distortion: Distortion,
    pub(crate) back: bool,
    pub(crate) viewer_at_point: bool,
    pub(crate) normalize: bool,
    pub(crate) cap_diffuse: bool,
    pub(crate) zero_to_the_zero_is_one: bool,
    pub(crate) harmonics: bool,
    /// By term: the stream that multiplies it.
    pub(crate) tints: [Option<Stream>; 4],
    pub(crate) specular: SpecularGoes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Unlimited,
    Hard,
    Smooth,
}

/// What a cone's ramp is raised to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConePower {
    One,
    Two,
    General,
}

/// The options of one light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) at_point: bool,
    pub(crate) reach: Reach,
    pub(crate) cone: Option<ConePower>,
    pub(crate) ambient: bool,
}

impl Shape {
    pub(crate) const DIRECTIONAL: Self =
        Self { at_point: false, reach: Reach::Unlimited, cone: None, ambient: false };
    pub(crate) const POINT: Self = Self { at_point: true, ..Self::DIRECTIONAL };
}
