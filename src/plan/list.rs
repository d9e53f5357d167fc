//! A list of fixed room that costs nothing until it is used.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use crate::simd::each;

/// Unlike a vector that can grow, it lets the compiler build each item where it will stay.
#[derive(Clone, Copy)]
pub(super) struct List<T: Copy, const CAPACITY: usize> {
    len: usize,
    items: [MaybeUninit<T>; CAPACITY],
}

impl<T: Copy, const CAPACITY: usize> List<T, CAPACITY> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { len: 0, items: [const { MaybeUninit::uninit() }; CAPACITY] }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        self.items[self.len].write(item);
        self.len += 1;
    }

    /// Pushes `N` at a time, for as long as there is room.
    #[inline(always)]
    pub(super) fn extend<const N: usize>(&mut self, items: impl Iterator<Item = [T; N]>) {
        let mut len = self.len;
        for (slots, items) in self.items[len..].as_chunks_mut::<N>().0.iter_mut().zip(items) {
            *slots = each!(i < N => MaybeUninit::new(items[i]));
            len += N;
        }
        self.len = len;
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        // SAFETY: the first `len` items have been written.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}
