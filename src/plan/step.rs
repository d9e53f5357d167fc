//! What a plan is made of. It names streams and planes, and holds no address and none of a shader's
//! numbers.

use super::list::List;
use crate::stages::clip::ClipOutputs;
use crate::stages::geometry::Positions;
use crate::stages::light::Lighting;
use crate::stages::load::Loading;
use crate::stages::mix::{Blend, Ingredients};
use crate::stages::one_pass::OnePass;
use crate::stages::prepare::Preparing;
use crate::stages::shading::Packing;
use crate::stages::tile::Plane;
use crate::stream::Stream;

/// More than a call with every stream and every option has.
const MOST_STEPS: usize = 84;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Plan {
    /// The most that its steps take at once.
    pub(super) vertices: usize,
    /// It means nothing unless a step lights.
    pub(super) lighting: Lighting,
    pub(super) ingredients: Ingredients,
    pub(super) needs_eye_matrix: bool,
    pub(super) needs_normal_matrix: bool,
    pub(super) steps: List<Step, MOST_STEPS>,
}

/// One stage, and what it works on.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Step {
    Fetch { from: Stream, to: Plane, channels: u8 },
    Clip(ClipOutputs),
    Fog { from: Positions, to: Plane },
    Load(Loading),
    Prepare(Preparing),
    Light,
    OnePass(OnePass),
    Pack(Packing),
    Settle { color: Plane, to: Option<Stream> },
    Rare(Rare),
}

/// A step that the usual draws do not have.
#[derive(Clone, Copy)]
pub(super) enum Rare {
    Unpack { plane: Plane, is_bgra: bool },
    Project { from: Positions, to: Plane, into: Destination },
    Divide { from: Plane, to: Plane },
    EyeNormals { from: Plane, to: Plane },
    Harmonics { to: Plane, is_back: bool },
    Tint { is_back: bool, planes: Option<Plane> },
    Mix { to: Plane, is_back: bool, blend: Blend },
    Fill { to: Plane, channels: u8, value: Number },
    Multiply { to: Plane, value: Value, factor: Plane, settles: bool },
    Srgb { first: Plane, channels: u8, encodes: bool },
    Accumulate { sum: Plane, more: Plane, channels: u8 },
    StoreFloats { from: [Plane; 2], to: Stream, channels: u8 },
    StoreBytes { from: Plane, to: Stream },
}

impl From<Rare> for Step {
    fn from(rare: Rare) -> Self {
        Self::Rare(rare)
    }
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
