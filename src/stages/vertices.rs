//! A vertex as the lights see it: in the model's frame.

use super::group::{Group, Location};
use crate::math::Vec3;
use crate::scene::Normals;
use crate::simd::{Lanes, Pair, Register};
use crate::state::{Distortion, State};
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
    pub(super) fn load<R: Register>(&self, group: &Group<'_, R>, with_position: bool) -> Framed<Pair<R>> {
        let (raw_normal, word) = self.raw_normal(group);
        let position = if with_position { self.position(group) } else { Vec3([Pair::splat(0.0); 3]) };
        Framed { position, raw_normal, word }
    }

    /// [`load`](Self::load), in the one copy that all but the hottest loops share.
    #[inline(never)]
    pub(super) fn call_load<R: Register>(&self, group: &Group<'_, R>, with_position: bool) -> Framed<Pair<R>> {
        entered!(self.load(group, with_position))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn position<R: Register>(&self, group: &Group<'_, R>) -> Vec3<Pair<R>> {
        let ((given, _), [matrix @ .., _]) =
            (self.positions.load(group), &self.state.frame.position_matrix);
        match self.state.frame.distortion {
            // A division by w has stages of its own, which have already run.
            Distortion::None | Distortion::Projective => given,
            Distortion::Diagonal => transform::linear(given, matrix, Pattern::Diagonal),
            Distortion::Full => transform::linear(given, matrix, Pattern::Full),
        }
    }

    /// The normal before it is normalised, and the word that follows it in a row.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn raw_normal<R: Register>(&self, group: &Group<'_, R>) -> (Vec3<Pair<R>>, Pair<R>) {
        let ((given, word), matrix) = (self.normals.load(group), &self.state.frame.normal_matrix);
        let normal = match self.state.frame.distortion {
            Distortion::None => given,
            Distortion::Diagonal => transform::linear(given, matrix, Pattern::Diagonal),
            Distortion::Full | Distortion::Projective => {
                transform::linear(given, matrix, Pattern::Full)
            }
        };
        (normal, word)
    }
}

/// N. Unless it `is_exact`, its length may be 2⁻¹⁴ off.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn unit_normal<L: Lanes>(state: &State, raw: Vec3<L>, is_exact: bool) -> Vec3<L> {
    match state.setting.normals {
        Normals::Normalized if is_exact => transform::normalize(raw),
        Normals::Normalized => raw * raw.length_squared().rsqrt_estimate(),
        _ => raw,
    }
}
