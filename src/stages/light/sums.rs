//! Where the light that one side has received is summed.

use super::reflected::Unlit;
use crate::math::Vec3;
use crate::simd::{Lanes, Pair, Register, each};
use crate::stages::group::{Group, Slots};
use crate::stages::tile::{Plane, SPARE_PLANES, Tile};

/// Each side has half of the spare planes.
const APART_PLANES: usize = SPARE_PLANES / 2;

/// One side's sums that stay in memory. Each means something only if its `Shading` says that it is
/// apart.
#[derive(Clone, Copy)]
pub(super) struct Apart<'a, R> {
    pub(super) slots: Slots<'a, R>,
    pub(super) ambient: Plane,
    pub(super) highlight: Plane,
    pub(super) highlight_alpha: Plane,
}

impl<'a, R: Register> Apart<'a, R> {
    #[inline(always)]
    pub(super) fn new(tile: &Tile<'a, R>, side: usize) -> Self {
        let [ambient, highlight, highlight_alpha, _] =
            sum_planes(Plane::FIRST.plus(side * APART_PLANES));
        Self { slots: Slots(tile.spare()), ambient, highlight, highlight_alpha }
    }

    /// Adds the first `N` channels of `color · weight` to so many planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add<const N: usize>(&self, sum: Plane, color: &[f32], weight: Pair<R>) {
        let before = self.slots.load::<N>(sum);
        self.slots.store(sum, each!(i < N => Pair::splat(color[i]).mul_add(weight, before[i])));
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn vector(&self, sum: Plane) -> Vec3<Pair<R>> {
        Vec3(self.slots.load(sum))
    }
}

/// In a tile, `lit` and the sums that are apart take this many planes.
pub(crate) const SUM_PLANES: usize = 3 + APART_PLANES;

/// The first plane of `lit`, the ambient light, the highlight and its alpha.
#[inline(always)]
pub(crate) fn sum_planes(first: Plane) -> [Plane; 4] {
    each!(sum < 4 => first.plus(3 * sum))
}

/// A group's vertices, and what the loop has summed for one of their sides.
pub(super) struct Lit<'a, R> {
    pub(super) group: &'a Group<'a, R>,
    pub(super) lit: Vec3<Pair<R>>,
    pub(super) apart: Apart<'a, R>,
    pub(super) unlit: &'a Unlit,
}
