//! Asking for the next tile's memory while this one is lit.
//!
//! A tile's fetches come in a burst, which the CPU's own prefetcher cannot get ahead of. A few
//! lines between each two stages let the wait hide behind the arithmetic.

use core::ops::Range;

use super::list::List;
use crate::simd::Register;
use crate::streams::{Shared, View};

const CACHE_LINE: usize = 64;

/// A few such bursts cover a tile.
const LINES_AT_ONCE: usize = 48;

/// Streams beyond these are left to the CPU.
const MOST_SPANS: usize = 12;

pub(super) struct Upcoming {
    /// The start and the end of each.
    spans: List<[*const u8; 2], MOST_SPANS>,
}

impl Upcoming {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { spans: List::new() }
    }

    #[inline(never)]
    pub(super) fn set<'a>(
        &mut self,
        streams: impl Iterator<Item = &'a View<'a, Shared>>,
        vertices: Range<usize>,
    ) {
        self.spans = List::new();
        for Range { start, end } in streams.flat_map(|stream| stream.spans(&vertices)) {
            // Fields of the same vertices share their cache lines.
            let is_known = self
                .spans
                .as_slice()
                .iter()
                .any(|[known, _]| known.addr().abs_diff(start.addr()) < CACHE_LINE);
            if !is_known && self.spans.as_slice().len() < MOST_SPANS {
                self.spans.push([start, end]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch<R: Register>(&mut self) {
        if !self.spans.as_slice().is_empty() {
            self.prefetch_lines::<R>();
        }
    }

    #[inline(never)]
    fn prefetch_lines<R: Register>(&mut self) {
        if let Some([start, end]) = self.spans.pop() {
            let stop = end.min(start.wrapping_add(LINES_AT_ONCE * CACHE_LINE));
            let mut line = start;
            while line < stop {
                R::prefetch(line);
                line = line.wrapping_add(CACHE_LINE);
            }
            if stop < end {
                self.spans.push([stop, end]);
            }
        }
    }
}
