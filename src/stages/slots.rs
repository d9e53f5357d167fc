//! Sets of a tile's slots, by which one loop tells the next what to visit.

use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::num::NonZeroU64;
use core::ops::{BitAnd, BitOr, BitOrAssign};

use crate::simd::Register;

/// The bytes of a plane that each bit stands for.
const BYTES_PER_BIT: usize = 8;

/// The bytes that a set spans.
pub(super) const SPAN: usize = u64::BITS as usize * BYTES_PER_BIT;

/// The bits span a plane, and a slot's bit is at its start, so that finding a bit finds an address. No other
/// bit is ever set.
#[derive(Clone, Copy)]
pub(crate) struct Slots<R>(u64, PhantomData<R>);

impl<R: Register> Slots<R> {
    pub(super) const NONE: Self = Self(0, PhantomData);
    const SPACING: usize = size_of::<R>() / BYTES_PER_BIT;

    /// The first so many, which are at least one and no more than it spans.
    #[inline(always)]
    pub(super) fn first(count: usize) -> Self {
        let all = u64::MAX / ((1 << Self::SPACING) - 1);
        Self(all >> (u64::BITS as usize - count * Self::SPACING), PhantomData)
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The slots that follow each of these.
    #[inline(always)]
    pub(super) fn next(self) -> Self {
        Self(self.0 << Self::SPACING, PhantomData)
    }

    /// Removes its first slot. It returns that slot's offset in bytes, and the set that has it alone.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(usize, Self)> {
        let before = NonZeroU64::new(self.0)?;
        self.0 &= self.0 - 1;
        Some((
            before.trailing_zeros() as usize * BYTES_PER_BIT,
            Self(before.get() ^ self.0, PhantomData),
        ))
    }

    /// These if any lane of the mask is set, and otherwise none. It does not branch.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn if_any(self, mask: R::Mask) -> Self {
        Self(select_unpredictable(R::bitmask(mask) != 0, self.0, 0), PhantomData)
    }
}

impl<R> BitOr for Slots<R> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }
}

impl<R> BitAnd for Slots<R> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, PhantomData)
    }
}

impl<R> BitOrAssign for Slots<R> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
