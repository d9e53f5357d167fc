//! A run of vertices on the stack, as the stages see it.
//!
//! A tile is a row of slots. A slot holds one register's worth of vertices, and has one register
//! for each plane: the x of their normals, say, or the red of a sum of light. So a loop reaches
//! all that it needs from one pointer.

#![allow(unsafe_code)]

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::BitAnd;
use core::ptr::NonNull;

use crate::math::Vec3;
use crate::simd::{MAX_LANES, Register, each};

/// More than any plan uses.
const MOST_PLANES: usize = 96;

/// The planes from one that a slot can be asked for at once.
const MOST_CHANNELS: usize = 5;

/// What the slots of a tile may take up. It leaves room in a 32 KB L1 cache for the streams.
const TILE_BYTES: usize = 18 << 10;

/// The index of a register in each slot. A vector or a colour is a plane and those after it.
///
/// It is below [`MOST_PLANES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plane(usize);

impl Plane {
    pub(crate) const NORMAL: Self = Self(0);
    /// An 8-bit vertex colour, as its four bytes. It follows the normal, as it does in most vertices.
    pub(crate) const PACKED_COLOR: Self = Self(3);
    /// A homogeneous position's w follows it, until lighting begins.
    pub(crate) const POSITION: Self = Self(4);

    // These pass values from one stage of a light to the next.
    pub(crate) const DISTANCE_SQUARED: Self = Self(7);
    /// N·L times the distance.
    pub(crate) const ALONG_NORMAL: Self = Self(8);
    /// The attenuation times the cone.
    pub(crate) const FALLOFF: Self = Self(9);
    pub(crate) const TWICE_BASE: Self = Self(10);

    /// A plan hands out the planes from this one on, or from the position's if it has no use for those.
    pub(crate) const FIRST_FREE: Self = Self(11);

    #[inline(always)]
    pub(crate) const fn plus(self, planes: usize) -> Self {
        assert!(planes < MOST_PLANES - self.0);
        Self(self.0 + planes)
    }
}

/// Room for a tile, and past it for the last slot to be as long as any.
#[repr(C, align(64))]
pub(crate) struct Scratch(
    [MaybeUninit<f32>; TILE_BYTES / 4 + (MOST_PLANES + MOST_CHANNELS) * MAX_LANES],
);

impl Scratch {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self([const { MaybeUninit::uninit() }; _])
    }
}

/// Some of the slots of a tile. Bit `i` is slot `i`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SlotSet(u64);

impl SlotSet {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline(always)]
    fn first(slots: usize) -> Self {
        Self(u64::MAX >> (64 - slots))
    }

    /// Without a branch: which slots a light reaches is not predictable.
    #[inline(always)]
    pub(crate) fn insert_if<R>(&mut self, slot: Slot<'_, R>, wanted: bool) {
        self.0 |= slot.bit & u64::from(wanted).wrapping_neg();
    }
}

impl BitAnd for SlotSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// `slots` is from 1 to 64, and `slots * planes` registers take at most [`TILE_BYTES`].
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, R> {
    first: NonNull<R>,
    planes: usize,
    slots: usize,
    every_slot: SlotSet,
    scratch: PhantomData<&'a Cell<R>>,
}

impl<'a, R: Register> Tile<'a, R> {
    /// With room for `vertices`, or for as many as fit, in slots of the planes before `end`. A plane
    /// holds any floats at all until it is set.
    #[inline(always)]
    pub(crate) fn new(scratch: &'a mut Scratch, end: Plane, vertices: usize) -> Self {
        // An odd number spreads each plane over all the sets of the cache.
        let planes = end.0 | 1;
        let (room, wanted) =
            (TILE_BYTES / size_of::<R>(), (vertices.wrapping_sub(1) / R::LANES).min(63) + 1);
        let slots = if wanted * planes <= room { wanted } else { room / planes };
        Self {
            first: initialized(scratch).cast(),
            planes,
            slots,
            every_slot: SlotSet::first(slots),
            scratch: PhantomData,
        }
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
        Self { slots, every_slot: SlotSet::first(slots), ..*self }
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub(crate) fn every_slot(&self) -> SlotSet {
        self.every_slot
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> impl Iterator<Item = Slot<'a, R>> + use<'a, R> {
        let (first, planes, slots) = (self.first, self.planes, self.slots);
        // SAFETY: see the type.
        unsafe { core::hint::assert_unchecked((1..=64).contains(&slots)) };
        // SAFETY: it is the start of one of the slots.
        (0..slots).map(
            #[inline(always)]
            move |index| unsafe { Slot::new(first.add(index * planes), 1 << index) },
        )
    }

    #[inline(always)]
    pub(crate) fn some(&self, set: SlotSet) -> impl Iterator<Item = Slot<'a, R>> + use<'a, R> {
        let (first, planes, SlotSet(mut left)) = (self.first, self.planes, set & self.every_slot());
        core::iter::from_fn(
            #[inline(always)]
            move || {
                (left != 0).then(|| {
                    let (index, bit) = (left.trailing_zeros() as usize, left & left.wrapping_neg());
                    left &= left - 1;
                    // SAFETY: the set was cut down to the slots that there are.
                    unsafe { Slot::new(first.add(index * planes), bit) }
                })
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
    bit: u64,
}

impl<R> Clone for Slot<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Slot<'_, R> {}

impl<R: Register> Slot<'_, R> {
    /// # Safety
    /// `first` is a register within the first [`TILE_BYTES`] of an initialised scratch.
    #[inline(always)]
    unsafe fn new(first: NonNull<R>, bit: u64) -> Self {
        // SAFETY: the scratch has this many more registers, and is shared only as cells.
        Self { registers: unsafe { first.cast().as_ref() }, bit }
    }

    #[inline(always)]
    fn cell(&self, plane: Plane, channel: usize) -> &Cell<R> {
        assert!(channel < MOST_CHANNELS);
        // SAFETY: a plane is below `MOST_PLANES`.
        unsafe { self.registers.get_unchecked(plane.0 + channel) }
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
    pub(crate) fn set_channel(&self, first: Plane, channel: usize, value: R) {
        self.cell(first, channel).set(value);
    }

    #[inline(always)]
    pub(crate) fn vector(&self, plane: Plane) -> Vec3<R> {
        Vec3(self.load(plane))
    }

    /// Adds `color · weight` to a sum of light.
    #[inline(always)]
    pub(crate) fn add(&self, sum: Plane, color: Vec3<R>, weight: R) {
        self.store(sum, color.mul_add(weight, self.vector(sum)).0);
    }
}
