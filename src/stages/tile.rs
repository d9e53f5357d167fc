//! A run of vertices on the stack, as the stages see it.
//!
//! A tile is a row of slots. A slot holds one register's worth of vertices, and has one register
//! for each plane: the x of their normals, say, or the red of a sum of light. So a loop reaches
//! all that it needs from one pointer.

#![allow(unsafe_code)]

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crate::math::Vec3;
use crate::simd::{Register, each};

/// More than any plan uses.
const MOST_PLANES: usize = 72;

/// The planes from one that a slot can be asked for at once.
const MOST_CHANNELS: usize = 4;

/// It leaves room in a 32 KB L1 cache for the streams, and in 32 KB of stack for the plan.
const SCRATCH_BYTES: usize = 17 << 10;

/// The planes of each of the two [spare](Tile::spare) slots.
pub(crate) const SPARE_PLANES: usize = 14;

/// The index of a register in each slot. A vector or a colour is a plane and those after it.
///
/// It is below [`MOST_PLANES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plane(u8);

impl Plane {
    pub(crate) const FIRST: Self = Self(0);

    #[inline(always)]
    const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) const fn plus(self, planes: usize) -> Self {
        assert!(planes < MOST_PLANES - self.index());
        Self(self.0 + planes as u8)
    }
}

/// Room for a tile.
#[repr(C, align(64))]
pub(crate) struct Scratch([MaybeUninit<f32>; SCRATCH_BYTES / 4]);

impl Scratch {
    /// A constant, since an unoptimised build would copy a function's result several times.
    pub(crate) const UNSET: Self = Self([MaybeUninit::uninit(); _]);
}

/// It has at least one slot, after the spare ones, and its scratch has room for the last to be as long
/// as any can be.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, R> {
    first: NonNull<R>,
    planes: usize,
    slots: usize,
    scratch: PhantomData<&'a Cell<R>>,
}

impl<'a, R: Register> Tile<'a, R> {
    /// With room for `vertices`, or for as many as fit, in slots of the planes before `end`. A plane
    /// holds any floats at all until it is set. With no planes, there is room for any number.
    #[inline(always)]
    pub(crate) fn new(scratch: &'a mut Scratch, end: Plane, vertices: usize) -> Self {
        // An odd number spreads each plane over all the sets of the cache.
        let planes = if end == Plane::FIRST { 0 } else { end.index() | 1 };
        let (room, after_first) = (
            SCRATCH_BYTES / size_of::<R>() - 2 * SPARE_PLANES - MOST_PLANES - MOST_CHANNELS,
            vertices.saturating_sub(1) / R::LANES,
        );
        // The light loop takes slots in pairs.
        let slots = if after_first.saturating_mul(planes) <= room {
            after_first + 1
        } else {
            (room / planes + 1) & !1
        };
        // SAFETY: the scratch is longer than the spare slots.
        let first = unsafe { initialized(scratch).cast::<R>().add(2 * SPARE_PLANES) };
        Self { first, planes, slots, scratch: PhantomData }
    }

    /// The most vertices that it holds.
    #[inline(always)]
    pub(crate) fn capacity(&self) -> usize {
        self.slots * R::LANES
    }

    /// The slots that this many vertices need.
    #[inline(always)]
    pub(crate) fn holding(&self, vertices: usize) -> Self {
        let slots = vertices.div_ceil(R::LANES).min(self.slots).max(1);
        Self { slots, ..*self }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> impl Iterator<Item = Slot<'a, R>> + use<'a, R> {
        let (first, planes, slots) = (self.first, self.planes, self.slots);
        // SAFETY: see the type.
        unsafe { core::hint::assert_unchecked(slots > 0) };
        // SAFETY: it is the start of one of the slots.
        (0..slots).map(
            #[inline(always)]
            move |index| unsafe { Slot::new(first.add(index * planes)) },
        )
    }

    /// Two more slots, for what the light loop has no registers for.
    #[inline(always)]
    pub(crate) fn spare(&self) -> [Slot<'a, R>; 2] {
        // SAFETY: see the type.
        each!(i < 2 => unsafe { Slot::new(self.first.sub((i + 1) * SPARE_PLANES)) })
    }

    #[inline(always)]
    pub(crate) fn has_odd_slots(&self) -> bool {
        self.slots % 2 == 1
    }

    /// Each slot with the next. If their number is odd, the first is paired with itself.
    #[inline(always)]
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [Slot<'a, R>; 2]> + use<'a, R> {
        let (first, planes, pairs) = (self.first.as_ptr(), self.planes, self.slots.div_ceil(2));
        let mut next =
            [first, if self.has_odd_slots() { first } else { first.wrapping_add(planes) }];
        // SAFETY: see the type.
        unsafe { core::hint::assert_unchecked(pairs > 0) };
        (0..pairs).map(
            #[inline(always)]
            move |_| {
                let pair = next;
                next = each!(i < 2 => pair[1].wrapping_add((i + 1) * planes));
                // SAFETY: each is the start of one of the slots, and the last pair ends with the last.
                each!(i < 2 => unsafe { Slot::new(NonNull::new_unchecked(pair[i])) })
            },
        )
    }
}

/// Gives the scratch values, without spending time on it where that can be had.
#[inline(always)]
fn initialized(scratch: &mut Scratch) -> NonNull<f32> {
    const HAS_ASM: bool =
        cfg!(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"));
    let first = NonNull::from(&mut scratch.0).cast::<f32>();
    if cfg!(debug_assertions) || !HAS_ASM {
        // SAFETY: the scratch's own bytes. They make NaNs, which show a plane that was never set.
        unsafe { first.write_bytes(0xFF, size_of::<Scratch>() / 4) };
    }
    // SAFETY: it does nothing. The compiler must assume that it wrote floats through the pointer,
    // and no result depends on which.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        core::arch::asm!("/* {} */", in(reg) first.as_ptr(), options(nostack, preserves_flags));
    }
    first
}

/// The planes of one register's worth of vertices.
pub(crate) struct Slot<'a, R> {
    /// Runs on into the slots that follow, so that no index needs a check in the loop.
    registers: &'a [Cell<R>; MOST_PLANES + MOST_CHANNELS],
}

impl<R> Clone for Slot<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Slot<'_, R> {}

impl<R: Register> Slot<'_, R> {
    /// # Safety
    /// `first` starts one of a tile's slots.
    #[inline(always)]
    unsafe fn new(first: NonNull<R>) -> Self {
        // SAFETY: the scratch has this many more registers, and is shared only as cells.
        Self { registers: unsafe { first.cast().as_ref() } }
    }

    #[inline(always)]
    fn cell(&self, plane: Plane, channel: usize) -> &Cell<R> {
        assert!(channel < MOST_CHANNELS);
        // SAFETY: a plane is below `MOST_PLANES`.
        unsafe { self.registers.get_unchecked(plane.index() + channel) }
    }

    /// `N` planes from this one.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(&self, plane: Plane) -> [R; N] {
        each!(i < N => self.cell(plane, i).get())
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(&self, plane: Plane, values: [R; N]) {
        let _ = each!(i < N => self.cell(plane, i).set(values[i]));
    }

    #[inline(always)]
    pub(crate) fn get(&self, plane: Plane) -> R {
        self.cell(plane, 0).get()
    }

    #[inline(always)]
    pub(crate) fn set(&self, plane: Plane, value: R) {
        self.cell(plane, 0).set(value);
    }

    /// The plane that is `channel` after `first`.
    #[inline(always)]
    pub(crate) fn channel(&self, first: Plane, channel: usize) -> R {
        self.cell(first, channel).get()
    }

    #[inline(always)]
    pub(crate) fn vector(&self, plane: Plane) -> Vec3<R> {
        Vec3(self.load(plane))
    }
}
