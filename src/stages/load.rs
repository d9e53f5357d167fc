//! Float vectors, read where they lie and brought into the model's frame.

use super::planes::{POSITION, WORD};
use super::run::{Planned, Run};
use super::tile::{Plane, Slot};
use crate::math::Vec3;
use crate::simd::{Quad, Register};
use crate::stream::Stream;
use crate::terms::transform::{self, Pattern};

/// Where a stream's vectors are read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// The caller's rows. The word that ends each is its vertex colour if the rows `have_colors`.
    Rows { have_colors: bool },
    /// The caller's planes.
    Planes,
    /// An earlier step has left them here.
    Tile(Plane),
}

/// What a plan has [`load`] do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Loading {
    pub(crate) stream: Stream,
    pub(crate) from: Source,
    pub(crate) to: Plane,
    /// That of the frame's matrix for this stream, if it is to be applied.
    pub(crate) pattern: Option<Pattern>,
}

/// Puts a stream's vectors in three planes.
#[inline(never)]
pub(crate) fn load<R: Register>(run: &Run<'_, R>, loading: &Loading) {
    const USUAL: Loading = Loading {
        stream: Stream::Positions,
        from: Source::Rows { have_colors: false },
        to: POSITION,
        pattern: None,
    };
    match loading.pattern {
        None if !R::IS_FALLBACK && *loading == USUAL => entered!(load_through(run, &USUAL, None)),
        None => entered!(run, loading => load_through(run, loading, None)),
        Some(Pattern::Diagonal) => {
            entered!(run, loading => load_through(run, loading, Some(Pattern::Diagonal)))
        }
        Some(Pattern::Full) => {
            entered!(run, loading => load_through(run, loading, Some(Pattern::Full)))
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn load_through<R: Register>(run: &Run<'_, R>, loading: &Loading, pattern: Option<Pattern>) {
    let (&Loading { stream, from, to, .. }, frame) = (loading, &run.state().frame);
    let [of_positions @ .., _] = &frame.position_matrix;
    let matrix = *if stream == Stream::Normals { &frame.normal_matrix } else { of_positions };
    read(
        run,
        stream,
        from,
        false,
        1,
        #[inline(always)]
        |slot, vector| match pattern {
            Some(pattern) => slot.store(to, transform::linear(vector, &matrix, pattern).0),
            None => slot.store(to, vector.0),
        },
    );
}

/// Gives `take` each slot, with its vectors. A loop over planes may also set [`POSITION`] from the
/// caller's, and a loop over rows asks for so many `shares` of the next tile.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn read<R: Register>(
    run: &Run<'_, R>,
    stream: Stream,
    source: Source,
    with_positions: bool,
    shares: usize,
    take: impl Fn(Slot<'_, R>, Vec3<R>),
) {
    let (tile, streams) = (run.tile, run.streams);
    match source {
        Source::Rows { have_colors } => {
            let mut last_row = Quad::ZERO;
            let rows = streams.rows(stream, &mut last_row).planned();
            for (slot, group) in run.prefetching(shares, run.groups()) {
                let [x, y, z, word] = rows.read(group);
                if have_colors {
                    slot.set(WORD, word);
                }
                take(slot, Vec3([x, y, z]));
            }
        }
        Source::Planes => {
            let vectors = streams.planes(stream).planned();
            let mut positions = None;
            if with_positions {
                positions = Some(streams.planes(Stream::Positions).planned());
            }
            for (slot, group) in run.groups() {
                let vector = Vec3(vectors.read(group));
                if let Some(positions) = &positions {
                    slot.store(POSITION, positions.read(group));
                }
                take(slot, vector);
            }
        }
        Source::Tile(planes) => {
            for slot in tile.all() {
                take(slot, slot.vector(planes));
            }
        }
    }
}
