//! What every stage is given.

use core::ops::Range;

use super::tile::Tile;
use crate::simd::Register;
use crate::state::State;
use crate::stream::Stream;
use crate::streams::{Call, Exclusive, Shared, Unstaged, Upcoming, View, prefetch};

/// Why what a stage looks for is there.
pub(crate) const PLANNED: &str = "the plan was made for this call and this state";

/// Some vertices of a call, and the tile that holds them.
pub(crate) struct Run<'a, R> {
    pub(crate) tile: Tile<'a, R>,
    pub(crate) range: Range<usize>,
    pub(crate) call: &'a Call<'a>,
    /// The streams of that call which can be used as they lie.
    pub(crate) streams: Unstaged<'a, R>,
    /// A stand-alone transform has none.
    pub(crate) state: Option<&'a State>,
    pub(crate) upcoming: Upcoming<'a>,
}

impl<'a, R: Register> Run<'a, R> {
    #[inline(always)]
    pub(crate) fn state(&self) -> &'a State {
        self.state.expect(PLANNED)
    }

    /// Whether the vertices fill a register.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.range.end - self.range.start >= R::LANES
    }

    /// An input, or what an output holds.
    #[inline(always)]
    pub(super) fn view(&self, stream: Stream) -> &'a View<'a, Shared> {
        self.call.view(stream).expect(PLANNED)
    }

    #[inline(always)]
    pub(super) fn output(&self, stream: Stream) -> &'a View<'a, Exclusive> {
        self.call.output(stream).expect(PLANNED)
    }

    /// Has a loop over the whole tile ask for one or two shares of the next. Once none are left it asks for
    /// the tile itself, which costs no more than a branch would.
    #[inline(always)]
    pub(super) fn prefetching<T>(
        &self,
        shares: usize,
        slots: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        let mut next = self.upcoming.take(shares).unwrap_or(self.tile.address());
        slots.inspect(
            #[inline(always)]
            move |_| next = prefetch::<R>(next, shares),
        )
    }
}
