//! The caller's memory, and the tiles of planes in which the kernels see it.

mod convert;
mod format;
mod in_place;
mod input;
mod output;
mod soa;
mod streams;
mod tile;
mod tiling;
mod view;

pub use format::{Field, Format};
pub use in_place::{FieldOr, InPlace};
pub use input::{Input, Vertices};
pub use output::{Output, Outputs};
pub use soa::VertexBuffer;
use streams::StreamSet;
pub(crate) use streams::{Content, Streams};
pub(crate) use tile::{Planes, Tile};
pub(crate) use tiling::{Tiling, for_each_tile};

use crate::error::Stream;

/// Every stream, in the order of its discriminant: the inputs, then the outputs.
const STREAMS: [Stream; INPUTS + OUTPUTS] = [
    Stream::Positions,
    Stream::Normals,
    Stream::Colors,
    Stream::SecondColors,
    Stream::Surface,
    Stream::Occlusion,
    Stream::Output,
    Stream::SpecularOutput,
    Stream::BackOutput,
    Stream::BackSpecularOutput,
];
const INPUTS: usize = 6;
const OUTPUTS: usize = 4;
