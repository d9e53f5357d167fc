//! From eye space to clip space and the window.

use crate::math::matrix::Matrix4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum ClipSpace {
    OpenGl,
    Direct3d,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Viewport {
    /// x, y, width and height.
    pub(crate) rectangle: [f32; 4],
    /// Near and far.
    pub(crate) depths: [f32; 2],
}

/// A projection matrix, the graphics API whose clip space it leads to, and a viewport.
///
/// ```
/// use vertexlight::{IDENTITY, Projection};
///
/// let projection = Projection::opengl(&IDENTITY).with_viewport([0.0, 0.0, 640.0, 480.0], [0.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Projection {
    pub(crate) matrix: Matrix4,
    pub(crate) space: ClipSpace,
    pub(crate) viewport: Option<Viewport>,
}

impl Projection {
    /// Clip z runs from −w to w, and the window's y rises with clip y.
    pub const fn opengl(matrix: &[[f32; 4]; 4]) -> Self {
        Self { matrix: *matrix, space: ClipSpace::OpenGl, viewport: None }
    }

    /// Clip z runs from 0 to w, and the window's y falls as clip y rises.
    pub const fn direct3d9(matrix: &[[f32; 4]; 4]) -> Self {
        Self { matrix: *matrix, space: ClipSpace::Direct3d, viewport: None }
    }

    /// What window positions need: x, y, width and height, then the near and far depths.
    #[must_use]
    pub const fn with_viewport(self, rectangle: [f32; 4], depths: [f32; 2]) -> Self {
        Self { viewport: Some(Viewport { rectangle, depths }), ..self }
    }
}

/// The clip codes of a whole call.
///
/// A vertex's code has a bit for each plane that it is outside:
///
/// | Bit | 0 | 1 | 2 | 3 | 4 | 5 |
/// |---|---|---|---|---|---|---|
/// | Set where | x < −w | x > w | y < −w | y > w | z < −w, or in Direct3D z < 0 | z > w |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClipSummary {
    /// The AND of the codes. Unless it is 0, nothing of the draw is in view.
    pub all: u8,
    /// The OR of the codes. If it is 0, nothing needs clipping.
    pub any: u8,
}

impl ClipSummary {
    /// Of no vertices.
    pub const EMPTY: Self = Self { all: 0b11_1111, any: 0 };

    /// Of two parts of a draw together.
    #[must_use]
    pub const fn merge(self, other: Self) -> Self {
        Self { all: self.all & other.all, any: self.any | other.any }
    }
}
