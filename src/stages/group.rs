//! The pair of registers of vertices that the light loop holds, and where their numbers lie.

use core::ops::Range;

use super::tile::{Plane, Slot, Tile};
use crate::simd::{Pair, Register, each};
use crate::streams::{Arrays, Exclusive, Span};

/// The same vertices, in the tile and in the caller's memory.
pub(crate) struct Group<'a, R> {
    slots: [Slot<'a, R>; 2],
    pub(super) span: Span<R>,
}

/// Those of a tile that holds the vertices in `range`.
#[inline(always)]
pub(super) fn groups<'a, R: Register>(
    tile: &Tile<'a, R>,
    &Range { start, end }: &Range<usize>,
) -> impl Iterator<Item = Group<'a, R>> {
    let tile = *tile;
    (0..tile.capacity().div_ceil(2 * R::LANES)).map(
        #[inline(always)]
        move |index| Group {
            slots: each!(i < 2 => tile.slot(2 * index + i)),
            span: Span::new(start + 2 * index * R::LANES, end),
        },
    )
}

impl<R: Register> Group<'_, R> {
    /// `N` planes of the tile, from this one.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<const N: usize>(&self, first: Plane) -> [Pair<R>; N] {
        each!(plane < N => Pair(each!(i < 2 => self.slots[i].channel(first, plane))))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn store<const N: usize>(&self, first: Plane, values: [Pair<R>; N]) {
        let _ = each!(i < 2 => self.slots[i].store(first, each!(plane < N => values[plane].0[i])));
    }
}

/// Where `N` numbers of each vertex lie.
#[derive(Clone, Copy)]
pub(crate) enum Location<'a, Access, const N: usize> {
    Tile(Plane),
    Caller(Arrays<'a, Access, N>),
}

impl<Access, const N: usize> Location<'_, Access, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<R: Register>(&self, group: &Group<'_, R>) -> [Pair<R>; N] {
        match self {
            Self::Tile(first) => group.load(*first),
            Self::Caller(arrays) => arrays.load(&group.span),
        }
    }

    /// Whether writing to `other` would change it.
    #[inline(always)]
    pub(crate) fn meets<const M: usize>(&self, other: &Arrays<'_, Exclusive, M>) -> bool {
        matches!(self, Self::Caller(arrays) if arrays.meets(other))
    }
}

impl<const N: usize> Location<'_, Exclusive, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn store<R: Register>(&self, group: &Group<'_, R>, values: [Pair<R>; N]) {
        match self {
            Self::Tile(first) => group.store(*first, values),
            Self::Caller(arrays) => arrays.store(&group.span, values),
        }
    }
}
