//! A list of fixed room that costs nothing until it is used.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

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

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        // SAFETY: the first `len` items have been written.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}
