//! Moving a few bytes of each of a register's vertices to and from its lanes.

#![allow(unsafe_code)]

use bytemuck::cast;

use crate::simd::{Quad, Register, each};

/// A row may take in the bytes that follow an element only if the next is at most this far on.
pub(super) const WIDEST_ROW_STRIDE: usize = 64;

/// Where the element of each lane of one register is. Every four lanes are a quad.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    first: *mut u8,
    /// These are in bytes.
    quads: [usize; 4],
    within_quad: [usize; 4],
}

impl Addresses {
    /// Of a whole register of elements.
    #[inline(always)]
    pub(super) fn new(first: *mut u8, stride: usize) -> Self {
        Self {
            first,
            quads: each!(quad < 4 => stride.wrapping_mul(4 * quad)),
            within_quad: each!(i < 4 => i * stride),
        }
    }

    /// Of `count` elements, which are at least one. A quad that would pass the last steps back and ends
    /// there. With fewer than four, the spare lanes repeat the last.
    #[inline(always)]
    pub(super) fn few(first: *mut u8, stride: usize, count: usize) -> Self {
        Self {
            first,
            quads: each!(quad < 4 => (4 * quad).min(count.saturating_sub(4)) * stride),
            within_quad: each!(i < 4 => i.min(count - 1) * stride),
        }
    }

    #[inline(always)]
    fn of(&self, quad: usize, lane: usize) -> *mut u8 {
        self.first.wrapping_add(self.quads[quad]).wrapping_add(self.within_quad[lane])
    }

    #[inline(always)]
    pub(super) fn last<R: Register>(&self) -> *const u8 {
        self.of(R::LANES / 4 - 1, 3)
    }

    /// Loads a row for each lane, and transposes them.
    ///
    /// # Safety
    /// `BYTES` bytes of each element are readable, and `ROW` of each but the last.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) unsafe fn gather<R: Register, const BYTES: usize, const ROW: usize>(
        &self,
    ) -> [R; 4] {
        // SAFETY: passed on from the caller.
        unsafe { self.gather_ending_at::<R, BYTES, ROW>(self.last::<R>()) }
    }

    /// [`gather`](Self::gather), with the last element somewhere else.
    ///
    /// # Safety
    /// Likewise.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) unsafe fn gather_ending_at<R: Register, const BYTES: usize, const ROW: usize>(
        &self,
        last: *const u8,
    ) -> [R; 4] {
        let rows = each!(quad < 4 => each!(lane < 4 => match lane {
            _ if 4 * quad >= R::LANES => [0; 4],
            // SAFETY: passed on from the caller.
            _ if 4 * quad + lane + 1 < R::LANES => unsafe { load::<ROW>(self.of(quad, lane)) },
            // SAFETY: likewise.
            _ => unsafe { load::<BYTES>(last) },
        }));
        if BYTES <= 4 {
            return [R::from_quads(each!(quad < 4 => cast(each!(lane < 4 => rows[quad][lane][0]))));
                4];
        }
        R::transpose(each!(lane < 4 => R::from_quads(each!(quad < 4 => cast(rows[quad][lane])))))
    }

    /// The inverse of [`gather`](Self::gather).
    ///
    /// # Safety
    /// `BYTES` bytes of each element are writable.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) unsafe fn scatter<R: Register, const BYTES: usize>(&self, words: [R; 4]) {
        let rows = if BYTES <= 4 { words } else { R::transpose(words) };
        let _ = each!(quad < 4 => if 4 * quad < R::LANES {
            let _ = each!(lane < 4 => {
                let row = if BYTES <= 4 { Quad::splat(rows[0].quad(quad).as_array()[lane]) } else { rows[lane].quad(quad) };
                // SAFETY: passed on from the caller.
                unsafe { store::<BYTES>(row, self.of(quad, lane)) }
            });
        });
    }
}

/// Reads into the low bytes of four little-endian words.
///
/// # Safety
/// `BYTES` bytes at `from` are readable.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) unsafe fn load<const BYTES: usize>(from: *const u8) -> [u32; 4] {
    // SAFETY: each arm reads bytes 0..BYTES, unaligned.
    unsafe {
        let word = |at: usize| from.add(at).cast::<u32>().read_unaligned();
        let half = |at: usize| u32::from(from.add(at).cast::<u16>().read_unaligned());
        match BYTES {
            3 => [half(0) | u32::from(from.add(2).read()) << 16, 0, 0, 0],
            4 => [word(0), 0, 0, 0],
            6 => [word(0), half(4), 0, 0],
            8 => cast([from.cast::<u64>().read_unaligned(), 0]),
            12 => cast([from.cast::<u64>().read_unaligned(), word(8).into()]),
            16 => cast(from.cast::<Quad>().read_unaligned()),
            _ => unreachable!("no row has this size"),
        }
    }
}

/// Writes the low `BYTES` bytes of `words`.
///
/// # Safety
/// `BYTES` bytes at `to` are writable.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn store<const BYTES: usize>(words: Quad, to: *mut u8) {
    let [x, _, z, _]: [u32; 4] = cast(words);
    // SAFETY: each arm writes bytes 0..BYTES, unaligned.
    unsafe {
        match BYTES {
            1 => to.write(x as u8),
            4 => to.cast::<u32>().write_unaligned(x),
            12 => {
                to.cast::<u64>().write_unaligned(cast::<_, [u64; 2]>(words)[0]);
                to.add(8).cast::<u32>().write_unaligned(z);
            }
            16 => to.cast::<Quad>().write_unaligned(words),
            _ => unreachable!("no output has this size"),
        }
    }
}
