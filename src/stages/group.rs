//! The pair of registers of vertices that the light loop holds, and where their numbers lie.

use core::ops::Range;

use super::tile::{Plane, Slot, Tile};
use crate::simd::{Pair, Register, each};
use crate::streams::{Arrays, Exclusive, Span};

#[derive(Clone, Copy)]
pub(super) struct Slots<'a, R>(pub(super) [Slot<'a, R>; 2]);

/// The same vertices, in the tile and in the caller's memory.
pub(crate) struct Group<'a, R> {
    pub(super) slots: Slots<'a, R>,
    pub(super) span: Span<R>,
}

/// Those of a tile that holds the vertices in `range`.
#[inline(always)]
pub(super) fn groups<'a, R: Register>(
    tile: &Tile<'a, R>,
    &Range { start, end }: &Range<usize>,
) -> impl Iterator<Item = Group<'a, R>> {
    let (mut slots, mut first) = (tile.pairs(), start);
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let span = (first < end).then_some(Span::new(first, end))?;
            first += 2 * R::LANES;
            Some(Group { slots: Slots(slots()), span })
        },
    )
}

impl<R: Register> Slots<'_, R> {
    /// `N` planes of the tile, from this one.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<const N: usize>(&self, first: Plane) -> [Pair<R>; N] {
        each!(plane < N => Pair(each!(i < 2 => self.0[i].channel(first, plane))))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn store<const N: usize>(&self, first: Plane, values: [Pair<R>; N]) {
        let _ = each!(i < 2 => self.0[i].store(first, each!(plane < N => values[plane].0[i])));
    }
}

/// Where `N` numbers of each vertex lie.
///
/// This and the types that hold it are flat structs, which a plan can fill in field by field. The
/// compiler builds an enum elsewhere and copies it, and the copy waits for the stores.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a, Access, const N: usize> {
    /// The caller's memory, unless it is empty.
    pub(crate) arrays: Arrays<'a, Access, N>,
    /// Otherwise the first of the tile's planes.
    pub(crate) plane: Plane,
}

impl<Access, const N: usize> Location<'_, Access, N> {
    /// The loop uses no location that is left like this.
    pub(crate) const UNSET: Self = Self { arrays: Arrays::EMPTY, plane: Plane::FIRST };

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<R: Register>(&self, group: &Group<'_, R>) -> [Pair<R>; N] {
        match self.arrays.load(&group.span) {
            Some(values) => values,
            None => group.slots.load(self.plane),
        }
    }
}

impl<const N: usize> Location<'_, Exclusive, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn store<R: Register>(&self, group: &Group<'_, R>, values: [Pair<R>; N]) {
        if !self.arrays.store(&group.span, values) {
            group.slots.store(self.plane, values);
        }
    }
}
