//! Float vectors, read where they lie and brought into the model's frame.

use super::planes::{POSITION, WORD};
use super::run::{PLANNED, Run};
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
    /// The caller's planes. Normals may bring the positions along, if those lie in planes too.
    Planes { with_positions: bool },
    /// An earlier step has left them here.
    Tile(Plane),
}

/// What a plan has [`load`] do.
#[derive(Clone, Copy)]
pub(crate) struct Loading {
    pub(crate) stream: Stream,
    pub(crate) from: Source,
    pub(crate) to: Plane,
    /// That of the frame's matrix for this stream, if it is to be applied.
    pub(crate) pattern: Option<Pattern>,
}

/// Puts a stream's vectors in three planes.
#[inline(always)]
pub(crate) fn load<R: Register>(run: &Run<'_, R>, loading: &Loading) {
    match loading.pattern {
        None => entered!(load_through(run, loading, None)),
        Some(Pattern::Diagonal) => entered!(load_through(run, loading, Some(Pattern::Diagonal))),
        Some(Pattern::Full) => entered!(load_through(run, loading, Some(Pattern::Full))),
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
        1,
        #[inline(always)]
        |slot, vector| match pattern {
            Some(pattern) => slot.store(to, transform::linear(vector, &matrix, pattern).0),
            None => slot.store(to, vector.0),
        },
    );
}

/// Gives `take` each slot, with its vectors. A loop over rows asks for so many `shares` of the next tile.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn read<R: Register>(
    run: &Run<'_, R>,
    stream: Stream,
    source: Source,
    shares: usize,
    take: impl Fn(Slot<'_, R>, Vec3<R>),
) {
    let (tile, streams) = (run.tile, &run.streams);
    match source {
        Source::Rows { have_colors } => {
            let mut last_row = Quad::ZERO;
            let mut rows = streams.rows(stream, &mut last_row).expect(PLANNED);
            for slot in run.prefetching(shares, tile.all()) {
                let [x, y, z, word] = rows.read();
                if have_colors {
                    slot.set(WORD, word);
                }
                take(slot, Vec3([x, y, z]));
            }
        }
        Source::Planes { with_positions } => {
            let mut vectors = streams.arrays::<3>(stream).expect(PLANNED);
            let mut positions = None;
            if with_positions {
                positions = Some(streams.arrays::<3>(Stream::Positions).expect(PLANNED));
            }
            for slot in tile.among(tile.every()) {
                let vector = Vec3(vectors.read());
                if let Some(positions) = &mut positions {
                    slot.store(POSITION, positions.read());
                }
                take(slot, vector);
            }
        }
        Source::Tile(planes) => {
            for slot in tile.among(tile.every()) {
                take(slot, slot.vector(planes));
            }
        }
    }
}
