//! How a call lights one side.

use super::planes::Sums;
use super::reflectance::Unlit;
use super::tile::Plane;
use crate::scene::Highlight;
use crate::state::Paint;
use crate::stream::Stream;
use crate::terms::color::TintOf;

/// The colour and specular outputs of the front, and of the back.
pub(crate) const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];

/// Each light adds to one sum, `lit`. A term that must not be multiplied by the same vertex colour as
/// the diffuse light, or goes to another output, is summed apart. The colour is
/// `lit · tint + untinted + apart`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shading {
    pub(crate) is_back: bool,
    pub(crate) tint_of: TintOf,
    /// By term: what multiplies its light. That is white where a tint takes the material's place.
    pub(crate) paints: [Paint; 4],
    /// The start of `lit`.
    pub(crate) unlit: Unlit,
    pub(crate) untinted: Unlit,
    /// The diffuse terms of so many of the first lights are added as `lit` is started.
    pub(crate) early_lights: u8,
    /// The tint is 8-bit colours, with blue first.
    pub(crate) tint_is_bgra: bool,
    /// `None` also if the call has no use for it.
    pub(crate) highlight: Highlight,
    /// Its highlight needs the viewer's direction at each vertex.
    pub(crate) has_sight: bool,
    /// It has a highlight, which belongs to the colour.
    pub(crate) adds_highlight: bool,
    pub(crate) sums: Sums,
    /// Some of those are not `lit`.
    pub(crate) has_sums_apart: bool,
    /// The sum that is added after the tint, unless the colour is mixed.
    pub(crate) apart: Option<Plane>,
}

impl Shading {
    #[inline(always)]
    pub(crate) fn outputs(&self) -> [Stream; 2] {
        OUTPUTS[usize::from(self.is_back)]
    }

    #[inline(always)]
    pub(crate) fn shines(&self) -> bool {
        self.highlight != Highlight::None
    }
}

/// How a sum becomes 8-bit colours.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub(crate) from: Plane,
    /// By 8-bit vertex colours.
    pub(crate) is_tinted: bool,
    pub(crate) alpha: Alpha,
    pub(crate) is_bgra: bool,
    pub(crate) stream: Stream,
    /// The colours touch in the stream and fill a register, and their alpha has no plane.
    pub(crate) is_direct: bool,
}

/// The alpha of an 8-bit output: that of one side's paint, times any plane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Alpha {
    pub(crate) is_back: bool,
    pub(crate) paint: Paint,
    pub(crate) plane: Option<Plane>,
    /// The paint is black, and the 8-bit tint's own byte is passed on.
    pub(crate) is_the_tints: bool,
}
