//! A list on the stack that costs nothing until it is used.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

/// Unlike a vector that can grow, it lets the compiler build each item where it will stay.
pub(super) struct List<T, const CAPACITY: usize> {
    len: usize,
    items: [MaybeUninit<T>; CAPACITY],
}

impl<T: Copy, const CAPACITY: usize> List<T, CAPACITY> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { len: 0, items: [const { MaybeUninit::uninit() }; CAPACITY] }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) -> &mut T {
        let slot = &mut self.items[self.len];
        self.len += 1;
        slot.write(item)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        // SAFETY: `push` has written the first `len` items.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}
