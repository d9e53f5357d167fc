//! What a plan is made of. It names streams and planes, and holds no address and none of a shader's
//! numbers.

use super::list::List;
use crate::stages::geometry::{ClipOutputs, Positions};
use crate::stages::light::{Lighting, Shading};
use crate::stages::mix::{Blend, Ingredients};
use crate::stages::tile::Plane;
use crate::stream::Stream;

/// More than a call with every stream and every option has.
const MOST_STEPS: usize = 72;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Plan {
    /// The plan is one pass of the light loop, and has no planes.
    pub(super) is_unstaged: bool,
    /// One for each side, unless they share a pass.
    pub(super) lightings: List<Lighting, 2>,
    pub(super) ingredients: Ingredients,
    /// The first plane that no step uses.
    pub(super) free: Plane,
    pub(super) needs_eye_matrix: bool,
    pub(super) needs_normal_matrix: bool,
    pub(super) steps: List<Step, MOST_STEPS>,
}

impl Plan {
    /// That of a side which has an output.
    pub(super) fn shading(&self, is_back: bool) -> Option<&Shading> {
        self.lightings
            .as_slice()
            .iter()
            .flat_map(|lighting| &lighting.sides)
            .find(|side| side.is_back == is_back)
    }
}

/// One stage, and what it works on.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Step {
    Fetch { from: Stream, to: Plane, channels: u8 },
    Unpack { plane: Plane, is_bgra: bool },
    Project { from: Positions, to: Plane, into: Destination },
    Divide { from: Plane, to: Plane },
    Clip { from: Positions, to: ClipOutputs },
    Fog { from: Positions, to: Plane },
    EyeNormals { from: Plane, to: Plane },
    Harmonics { to: Plane, is_back: bool },
    Light { index: u8 },
    Mix { to: Plane, is_back: bool, blend: Blend },
    Fill { to: Plane, channels: u8, value: Number },
    Multiply { to: Plane, value: Value, factor: Plane, settles: bool },
    Srgb { first: Plane, channels: u8, encodes: bool },
    Accumulate { sum: Plane, more: Plane, channels: u8 },
    Pack { color: Plane, alpha: Value, is_bgra: bool },
    StoreFloats { from: [Plane; 2], to: Stream, channels: u8 },
    StoreBytes { from: Plane, to: Stream },
}

/// Where a matrix takes positions.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Eye,
    Frame,
}

/// One channel of each vertex.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Plane(Plane),
    Number(Number),
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    Zero,
    One,
    /// That of a side's material. As a result of its own it is settled.
    Alpha {
        is_back: bool,
        settles: bool,
    },
}
