//! The pair of registers of vertices that the light loop holds, and where their numbers lie.

use core::ops::Range;

use super::tile::{Plane, Slot, Tile};
use crate::simd::{Pair, Register, each};
use crate::stream::Stream;
use crate::streams::{Span, Unstaged};

#[derive(Clone, Copy)]
pub(super) struct Slots<'a, R>(pub(super) [Slot<'a, R>; 2]);

/// The same vertices, in the tile and in the caller's memory.
pub(crate) struct Group<'a, R> {
    pub(super) slots: Slots<'a, R>,
    pub(super) span: Span<'a, R>,
}

/// Those of a tile that holds the vertices in `range`.
///
/// The last register overlaps the one before it, so those two are always one group. No group then
/// reads what another has written.
#[inline(always)]
pub(super) fn groups<'a, R: Register>(
    tile: &Tile<'a, R>,
    streams: &'a Unstaged<'a>,
    range: &Range<usize>,
) -> impl Iterator<Item = Group<'a, R>> {
    let mut spans = streams.spans(range, tile.has_odd_slots());
    tile.pairs().map(
        #[inline(always)]
        move |slots| Group { slots: Slots(slots), span: spans() },
    )
}

impl<R: Register> Group<'_, R> {
    /// `N` words of each vertex: from the stream if the loop reaches it, and otherwise from the tile.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn load<const N: usize>(&self, stream: Stream, staged: Plane) -> [Pair<R>; N] {
        match self.span.load(stream) {
            Some(values) => values,
            None => self.slots.load(staged),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn store<const N: usize>(
        &self,
        stream: Stream,
        staged: Plane,
        values: [Pair<R>; N],
    ) {
        if !self.span.store(stream, values) {
            self.slots.store(staged, values);
        }
    }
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
