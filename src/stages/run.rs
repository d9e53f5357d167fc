//! What every stage is given.

use core::ops::Range;

use super::tile::{Scratch, Slot, Tile};
use crate::simd::Register;
use crate::state::State;
use crate::stream::Stream;
use crate::streams::{Call, Group, Portion, Shared, Strip, Upcoming, Writer, prefetch};

/// What a stage looks for is there, since the plan was made for this call and this state.
pub(crate) trait Planned<T> {
    /// `expect`, in a fraction of the code.
    fn planned(self) -> T;
}

impl<T> Planned<T> for Option<T> {
    #[inline(always)]
    fn planned(self) -> T {
        if let Some(value) = self { value } else { unplanned() }
    }
}

#[cold]
#[inline(never)]
pub(super) fn unplanned() -> ! {
    unreachable!("the plan does not suit this call and this state")
}

/// Some vertices of a call, and the tile that holds them.
pub(crate) struct Run<'a, R> {
    pub(crate) tile: Tile<'a, R>,
    pub(crate) streams: Portion<'a, R>,
    /// A stand-alone transform has none.
    pub(crate) state: Option<&'a State>,
    pub(crate) upcoming: Option<&'a Upcoming<'a>>,
}

impl<'a, R: Register> Run<'a, R> {
    /// It asks for no memory early.
    #[inline(always)]
    pub(crate) fn new(
        scratch: &'a mut Scratch,
        call: &'a Call<'a>,
        range: Range<usize>,
        state: Option<&'a State>,
    ) -> Self {
        let tile = Tile::new(scratch, range.end - range.start);
        Self { tile, streams: Portion::new(call, range), state, upcoming: None }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &'a State {
        self.state.planned()
    }

    /// Whether the vertices fill a register.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.streams.call().len() >= R::LANES
    }

    /// Checking once that it holds every group spares a loop the check of each.
    #[inline(always)]
    fn checked_tile(&self) -> Tile<'a, R> {
        self.tile.holding(self.streams.groups().next().planned());
        self.tile
    }

    /// Each slot, with the caller's vertices that it holds.
    #[inline(always)]
    pub(super) fn groups(&self) -> impl Iterator<Item = (Slot<'a, R>, Group<R>)> + use<'a, R> {
        let tile = self.checked_tile();
        self.streams.groups().map(
            #[inline(always)]
            move |group| (tile.holding(group), group),
        )
    }

    /// Gives `take` each slot with its words of an input, as [`Strip::read`] does.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn read<const BYTES: usize, const ROW: usize>(
        &self,
        stream: Stream,
        plane: usize,
        take: impl Fn(Slot<'a, R>, [R; 4]),
    ) {
        let strip: Strip<'_, R, Shared> = self.streams.input(stream, plane).planned();
        let tile = self.checked_tile();
        strip.read::<BYTES, ROW>(
            #[inline(always)]
            |group, words| take(tile.holding(group), words),
        );
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn writer<const BYTES: usize>(
        &self,
        stream: Stream,
        plane: usize,
        is_full: bool,
    ) -> Writer<'a, R, BYTES> {
        self.streams.output(stream, plane).planned().writer(is_full)
    }

    /// Writes `words` of each slot to an output.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn write<const BYTES: usize>(
        &self,
        stream: Stream,
        plane: usize,
        shares: usize,
        words: impl Fn(Slot<'a, R>) -> [R; 4],
    ) {
        if self.is_full() {
            let writer = self.writer::<BYTES>(stream, plane, true);
            for (slot, group) in self.prefetching(shares, self.groups()) {
                writer.write(group, words(slot));
            }
        } else if let Some((slot, group)) = self.groups().next() {
            self.writer::<BYTES>(stream, plane, false).write(group, words(slot));
        }
    }

    /// Has a loop over the whole tile ask for so many shares of the next. Once none are left it asks for
    /// the tile itself, which costs no more than a branch would.
    #[inline(always)]
    pub(super) fn prefetching<T>(
        &self,
        shares: usize,
        slots: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        let mut next = self.tile.address();
        if let Some(upcoming) = self.upcoming.filter(|_| shares > 0) {
            next = upcoming.take(shares).unwrap_or(next);
        }
        slots.inspect(
            #[inline(always)]
            move |_| next = prefetch::<R>(next, shares),
        )
    }
}
