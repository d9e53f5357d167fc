//! Asking for the memory of later vertices while these are lit.
//!
//! Loads come in bursts, which the CPU's own prefetcher cannot get ahead of. A few lines for each
//! turn of the light loop let the wait hide behind the arithmetic.

use core::cell::Cell;

use crate::simd::{Register, each};

const CACHE_LINE: usize = 64;

/// Narrower streams are left to the CPU, as are those beyond the most.
const LEAST_STRIDE: usize = 12;
const MOST_SPANS: usize = 4;

#[derive(Default)]
pub(crate) struct Upcoming {
    len: usize,
    /// The next address of each, and the bytes that a vertex takes there.
    spans: [(Cell<*const u8>, usize); MOST_SPANS],
}

impl Upcoming {
    /// Adds a stream, from the address and the stride of its first upcoming element.
    #[inline(never)]
    pub(crate) fn add(&mut self, (start, stride): (*const u8, usize)) {
        // Fields of the same vertices share their cache lines.
        let is_known = self.spans[..self.len]
            .iter()
            .any(|(known, _)| known.get().addr().abs_diff(start.addr()) < CACHE_LINE);
        if !is_known && stride >= LEAST_STRIDE && self.len < MOST_SPANS {
            self.spans[self.len] = (Cell::new(start), stride);
            self.len += 1;
        }
    }

    /// The next so many registers' worth of vertices.
    #[inline(never)]
    pub(crate) fn prefetch<R: Register>(&self, registers: usize) {
        for (next, stride) in &self.spans[..self.len] {
            let mut line = next.get();
            next.set(line.wrapping_add(registers * R::LANES * stride));
            while line < next.get() {
                let _ = each!(i < 4 => R::prefetch(line.wrapping_add(i * CACHE_LINE)));
                line = line.wrapping_add(4 * CACHE_LINE);
            }
        }
    }
}
