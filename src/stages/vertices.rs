//! A vertex as the lights see it: in the model's frame.

use super::group::{Group, Location};
use crate::math::Vec3;
use crate::simd::{Lanes, Pair, Register, cold};
use crate::state::{Distortion, Normalizing, State};
use crate::streams::{Rows, Shared};
use crate::terms::transform::{self, Pattern};

/// Where a vector of each vertex lies.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub(crate) rows: Rows<'a>,
    /// If the rows are empty.
    pub(crate) planes: Location<'a, Shared, 3>,
}

impl Vectors<'_> {
    pub(crate) const UNSET: Self = Self { rows: Rows::EMPTY, planes: Location::UNSET };

    /// The vector, and the word that follows it in a row.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn load<R: Register>(&self, group: &Group<'_, R>) -> (Vec3<Pair<R>>, Pair<R>) {
        match self.rows.load(&group.span) {
            Some([x, y, z, word]) => (Vec3([x, y, z]), word),
            None => (Vec3(self.planes.load(group)), Pair::splat(0.0)),
        }
    }
}

/// The positions and normals, as they were given.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a> {
    pub(crate) state: &'a State,
    pub(crate) positions: Vectors<'a>,
    pub(crate) normals: Vectors<'a>,
}

/// A group's vertices, in the frame.
pub(super) struct Framed<L> {
    /// Zero if it was not asked for.
    pub(super) position: Vec3<L>,
    pub(super) raw_normal: Vec3<L>,
    /// What follows the normal in a row.
    pub(super) word: L,
}

impl Vertices<'_> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<R: Register>(
        &self,
        group: &Group<'_, R>,
        with_position: bool,
    ) -> Framed<Pair<R>> {
        let ((mut raw_normal, word), frame) = (self.normals.load(group), &self.state.frame);
        let mut position =
            if with_position { self.positions.load(group).0 } else { Vec3([Pair::splat(0.0); 3]) };
        let [matrix @ .., _] = &frame.position_matrix;
        if frame.distortion == Distortion::Diagonal {
            raw_normal = transform::linear(raw_normal, &frame.normal_matrix, Pattern::Diagonal);
            if with_position {
                position = transform::linear(position, matrix, Pattern::Diagonal);
            }
        } else if frame.distortion != Distortion::None {
            cold();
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

/// N.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn normal<L: Lanes>(raw: Vec3<L>, normalizing: Normalizing) -> Vec3<L> {
    match normalizing {
        Normalizing::No => raw,
        Normalizing::Roughly => raw * raw.length_squared().rsqrt_estimate(),
        Normalizing::Exactly => transform::normalize(raw),
    }
}
