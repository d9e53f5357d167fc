//! A vertex as the lights see it: in the model's frame.

use core::hint::cold_path;

use super::group::Group;
use super::tile::Plane;
use crate::math::Vec3;
use crate::simd::{Lanes, Pair, Register};
use crate::state::{Distortion, Normalizing, State};
use crate::stream::Stream;
use crate::streams::{Call, Nibbles, Unstaged};
use crate::terms::transform::{self, Pattern};

/// Where a plan puts the light loop's streams.
#[derive(Clone, Copy)]
pub(crate) struct Sources {
    /// Those that it uses where they lie.
    pub(crate) reached: Nibbles,
    /// Where each is staged otherwise.
    pub(crate) positions: Plane,
    pub(crate) normals: Plane,
}

/// The positions and normals, as they were given.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a> {
    pub(super) state: &'a State,
    pub(super) streams: Unstaged<'a>,
    sources: &'a Sources,
}

/// A group's vertices, in the frame.
pub(super) struct Framed<L> {
    /// Zero if it was not asked for.
    pub(super) position: Vec3<L>,
    pub(super) raw_normal: Vec3<L>,
    /// What follows the normal in a row.
    pub(super) word: L,
}

impl<'a> Vertices<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State, call: &Call<'a>, sources: &'a Sources) -> Self {
        Self { state, streams: Unstaged::new(call, sources.reached), sources }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<R: Register>(
        &self,
        group: &Group<'_, R>,
        with_position: bool,
    ) -> Framed<Pair<R>> {
        let ((mut raw_normal, word), frame) =
            (vectors(group, Stream::Normals, self.sources.normals), &self.state.frame);
        let mut position = if with_position {
            vectors(group, Stream::Positions, self.sources.positions).0
        } else {
            Vec3([Pair::splat(0.0); 3])
        };
        let [matrix @ .., _] = &frame.position_matrix;
        if frame.distortion == Distortion::Diagonal {
            raw_normal = transform::linear(raw_normal, &frame.normal_matrix, Pattern::Diagonal);
            if with_position {
                position = transform::linear(position, matrix, Pattern::Diagonal);
            }
        } else if frame.distortion != Distortion::None {
            cold_path();
            raw_normal = transform::linear(raw_normal, &frame.normal_matrix, Pattern::Full);
            // A division by w has stages of its own, which have already run.
            if with_position && frame.distortion != Distortion::Projective {
                position = transform::linear(position, matrix, Pattern::Full);
            }
        }
        Framed { position, raw_normal, word }
    }

    /// [`load`](Self::load), in the one copy that all but the hottest loops share.
    #[inline(never)]
    pub(super) fn call_load<R: Register>(
        &self,
        group: &Group<'_, R>,
        with_position: bool,
    ) -> Framed<Pair<R>> {
        entered!(self.load(group, with_position))
    }
}

/// Each vertex's vector, and the word that follows it in a row.
#[cfg_attr(not(unoptimized), inline(always))]
fn vectors<R: Register>(
    group: &Group<'_, R>,
    stream: Stream,
    staged: Plane,
) -> (Vec3<Pair<R>>, Pair<R>) {
    match group.span.rows(stream) {
        Some([x, y, z, word]) => (Vec3([x, y, z]), word),
        None => (Vec3(group.load(stream, staged)), Pair::splat(0.0)),
    }
}

/// N.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn normal<L: Lanes>(raw: Vec3<L>, normalizing: Normalizing) -> Vec3<L> {
    match normalizing {
        Normalizing::No => raw,
        Normalizing::Roughly => raw * raw.length_squared().rsqrt_estimate(),
        Normalizing::Exactly => transform::normalize(raw),
    }
}
