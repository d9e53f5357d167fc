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
    /// A shear: positions go through an upper triangle, and normals through a lower one.
    Triangular,
    /// A flattened model, or the caller's own normal matrix.
    Full,
}

/// How a highlight's base is raised to the shininess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    /// A quartic is the highlight itself: shininess 1, 2 or 3.
    Polynomial,
    /// A quartic is fitted to the highlight's fourth root, which is far smoother than it is.
    Fitted,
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
    /// Diffuse light and the highlight share one sum, which is the result. That frees six registers,
    /// and holds when every colour is a constant, none is negative, and normals are normalised.
    pub(crate) one_sum: bool,
    pub(crate) highlight: Highlight,
    pub(crate) power: Power,
    /// Whether to branch around a highlight that no lane shows. It changes no result, and pays
    /// only where the branch is predictable or the power is dear.
    pub(crate) seek_highlights: bool,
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

    pub(crate) fn class(self) -> Class {
        match self {
            Self::POINT => Class::Point,
            Self::DIRECTIONAL => Class::Directional,
            _ => Class::Other,
        }
    }
}

/// Sorts out, in one byte, the two shapes that are common enough for code of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Point,
    Directional,
    Other,
}
