//! Planes of floats, a register at a time, whether they are the caller's or a tile's.

#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::view::Exclusive;
use crate::simd::{Pair, Register, each};

/// Register `i` of each plane starts `i * step` floats in. Any that would start past `last` is the
/// one at `last`, so no index is out of bounds.
#[derive(Clone, Copy)]
pub(crate) struct Registers<'a, R, Access, const PLANES: usize> {
    firsts: [*mut f32; PLANES],
    step: usize,
    last: usize,
    memory: PhantomData<(&'a R, Access)>,
}

impl<R: Register, Access, const PLANES: usize> Registers<'_, R, Access, PLANES> {
    /// # Safety
    /// In each plane, the floats up to a register past `last` are valid for this access.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) unsafe fn new(firsts: [*mut f32; PLANES], step: usize, last: usize) -> Self {
        Self { firsts, step, last, memory: PhantomData }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn address(&self, plane: usize, index: usize) -> *mut R {
        self.firsts[plane].wrapping_add(index.wrapping_mul(self.step).min(self.last)).cast()
    }

    /// This register of each plane, and the next.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn load(&self, index: usize) -> [Pair<R>; PLANES] {
        // SAFETY: no register starts after the last.
        each!(plane < PLANES => Pair(each!(i < 2 => unsafe { self.address(plane, index + i).read_unaligned() })))
    }
}

impl<R: Register, const PLANES: usize> Registers<'_, R, Exclusive, PLANES> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn store_one(&self, index: usize, values: [R; PLANES]) {
        // SAFETY: no register starts after the last.
        let _ = each!(plane < PLANES => unsafe { self.address(plane, index).write_unaligned(values[plane]) });
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn store(&self, index: usize, values: [Pair<R>; PLANES]) {
        let _ =
            each!(i < 2 => self.store_one(index + i, each!(plane < PLANES => values[plane].0[i])));
    }
}
