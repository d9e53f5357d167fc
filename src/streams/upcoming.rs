//! Asking for the next tile's memory while this one is lit.
//!
//! A tile is loaded in one burst, which the CPU's own prefetcher cannot get ahead of. So each loop over
//! the whole tile asks for a share of the next one, a line or two in each turn.

use core::cell::Cell;
use core::ptr::null;

use super::call::Call;
use super::view::Storage;
use crate::simd::{Register, each};
use crate::stream::Stream;

const CACHE_LINE: usize = 64;

/// The bytes of a share, for each vertex.
const SHARE: usize = 8;

/// An array of interleaved vertices.
#[derive(Clone, Copy)]
struct Span {
    first: *const u8,
    stride: usize,
}

/// The memory of a call that is worth asking for. Narrow streams are left to the CPU.
pub(crate) struct Spans {
    spans: [Span; 4],
    len: usize,
}

impl Spans {
    #[inline(never)]
    pub(crate) fn new(call: &Call<'_>) -> Self {
        use Stream::{ClipPositions, Normals, Output, Positions};
        let (mut spans, mut len) = ([Span { first: null(), stride: 0 }; 4], 0);
        for stream in [Positions, Normals, ClipPositions, Output] {
            if let Some(view) = call.view(stream)
                && let Storage::Interleaved { first, stride: stride @ 12..=128, .. } = *view.storage()
                // Fields of the same vertices share their cache lines.
                && spans[..len].iter().all(|known| known.first.addr().abs_diff(first.addr()) >= stride)
            {
                spans[len] = Span { first, stride };
                len += 1;
            }
        }
        Self { spans, len }
    }

    /// Of the tile that has so many `vertices` from this one.
    #[inline(always)]
    pub(crate) fn upcoming(&self, vertex: usize, vertices: usize) -> Upcoming<'_> {
        Upcoming { left: Cell::new(&self.spans[..self.len]), taken: Cell::new(0), vertex, vertices }
    }
}

/// What no loop has yet asked for, of one tile.
pub(crate) struct Upcoming<'a> {
    left: Cell<&'a [Span]>,
    /// Of the first of those, in bytes for each vertex.
    taken: Cell<usize>,
    vertex: usize,
    vertices: usize,
}

impl Upcoming<'_> {
    /// Where the next so many shares start.
    #[inline(always)]
    pub(crate) fn take(&self, shares: usize) -> Option<*const u8> {
        let (&Span { first, stride }, rest) = self.left.get().split_first()?;
        let taken = self.taken.replace(self.taken.get() + shares * SHARE);
        if self.taken.get() >= stride {
            self.left.set(rest);
            self.taken.set(0);
        }
        Some(first.wrapping_add(self.vertex * stride + taken * self.vertices))
    }
}

/// Asks for one slot's part of up to two shares, and returns where the next slot's starts. Neither address
/// need be valid.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn prefetch<R: Register>(from: *const u8, shares: usize) -> *const u8 {
    let bytes = shares * SHARE * R::LANES;
    let _ = each!(line < 4 => if line * CACHE_LINE < bytes {
        R::prefetch(from.wrapping_add(line * CACHE_LINE));
    });
    from.wrapping_add(bytes)
}
