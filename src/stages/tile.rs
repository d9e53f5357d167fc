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

use crate::math::Vec3;
use crate::simd::{MAX_LANES, Register, each};

/// More than any plan uses.
const MOST_PLANES: usize = 96;

/// What the slots of a tile may take up. It leaves room in a 32 KB L1 cache for the streams.
const TILE_BYTES: usize = 18 << 10;

/// The index of a register in each slot. A vector or a colour is a plane and those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plane(pub(crate) u8);

impl Plane {
    pub(crate) const NORMAL: Self = Self(0);
    /// A homogeneous position's w follows it, until lighting begins.
    pub(crate) const POSITION: Self = Self(3);

    // These pass values from one stage of a light to the next.
    pub(crate) const DISTANCE_SQUARED: Self = Self(6);
    /// N·L times the distance.
    pub(crate) const ALONG_NORMAL: Self = Self(7);
    /// The attenuation times the cone.
    pub(crate) const FALLOFF: Self = Self(8);
    pub(crate) const TWICE_BASE: Self = Self(9);

    /// A plan hands out the planes from this one on.
    pub(crate) const FIRST_FREE: Self = Self(10);

    #[inline(always)]
    pub(crate) const fn plus(self, planes: u8) -> Self {
        Self(self.0 + planes)
    }
}

/// Room for a tile, and past it for the last slot to be as long as any.
#[repr(C, align(64))]
pub(crate) struct Scratch([MaybeUninit<f32>; TILE_BYTES / 4 + MOST_PLANES * MAX_LANES]);

impl Scratch {
    pub(crate) const UNINIT: Self = Self([MaybeUninit::uninit(); _]);
}

/// Some of the slots of a tile. Bit `i` is slot `i`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SlotSet(u64);

impl SlotSet {
    pub(crate) const EMPTY: Self = Self(0);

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
pub(crate) struct Tile<'a, R> {
    first: *const R,
    planes: usize,
    slots: usize,
    scratch: PhantomData<&'a Cell<R>>,
}

impl<'a, R: Register> Tile<'a, R> {
    /// With room for `vertices`, or for as many as fit, in slots of this many planes. A plane
    /// holds any floats at all until it is set.
    #[inline(always)]
    pub(crate) fn new(scratch: &'a mut Scratch, planes: u8, vertices: usize) -> Self {
        // An odd number of cache lines spreads each plane over all the sets of the cache.
        let per_line = MAX_LANES / R::LANES;
        let planes = (usize::from(planes).div_ceil(per_line) | 1) * per_line;
        let (room, wanted) = (TILE_BYTES / size_of::<R>(), vertices.div_ceil(R::LANES).clamp(1, 64));
        let slots = if wanted * planes <= room { wanted } else { room / planes };
        Self { first: initialized(scratch).cast(), planes, slots, scratch: PhantomData }
    }

    /// The most vertices that it holds.
    #[inline(always)]
    pub(crate) fn capacity(&self) -> usize {
        self.slots * R::LANES
    }

    /// The slots that this many vertices need.
    #[inline(always)]
    pub(crate) fn holding(&self, vertices: usize) -> Self {
        Self { slots: vertices.div_ceil(R::LANES).min(self.slots).max(1), ..*self }
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    #[inline(always)]
    pub(crate) fn every_slot(&self) -> SlotSet {
        SlotSet(u64::MAX >> (64 - self.slots))
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> impl Iterator<Item = Slot<'a, R>> + use<'a, R> {
        let (mut next, planes, mut bit) = (self.first, self.planes, 1_u64);
        let end = next.wrapping_add(self.slots * planes);
        core::iter::from_fn(#[inline(always)] move || {
            // SAFETY: it is the start of one of the slots.
            let slot = (next != end).then(|| unsafe { Slot::new(next, bit) });
            if slot.is_some() {
                (next, bit) = (next.wrapping_add(planes), bit << 1);
            }
            slot
        })
    }

    #[inline(always)]
    pub(crate) fn some(&self, set: SlotSet) -> impl Iterator<Item = Slot<'a, R>> + use<'a, R> {
        let (first, planes, SlotSet(mut left)) = (self.first, self.planes, set & self.every_slot());
        core::iter::from_fn(#[inline(always)] move || {
            (left != 0).then(|| {
                let (index, bit) = (left.trailing_zeros() as usize, left & left.wrapping_neg());
                left &= left - 1;
                // SAFETY: the set was cut down to the slots that there are.
                unsafe { Slot::new(first.add(index * planes), bit) }
            })
        })
    }
}

/// Gives the scratch values, without spending time on it where that can be had.
#[inline(always)]
fn initialized(scratch: &mut Scratch) -> *mut f32 {
    const HAS_ASM: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"));
    let first = scratch.0.as_mut_ptr().cast::<f32>();
    if cfg!(debug_assertions) || !HAS_ASM {
        // SAFETY: the scratch's own bytes. They make NaNs, which show a plane that was never set.
        unsafe { first.write_bytes(0xFF, scratch.0.len()) };
    }
    // SAFETY: it does nothing. The compiler must assume that it wrote floats through the pointer,
    // and no result depends on which.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        core::arch::asm!("/* {} */", in(reg) first, options(nostack, preserves_flags));
    }
    first
}

/// The planes of one register's worth of vertices.
pub(crate) struct Slot<'a, R> {
    /// Runs on into the slots that follow, so that no index needs a check in the loop.
    registers: &'a [Cell<R>; MOST_PLANES],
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
    unsafe fn new(first: *const R, bit: u64) -> Self {
        // SAFETY: the scratch has this many more registers, and is shared only as cells.
        Self { registers: unsafe { &*first.cast() }, bit }
    }

    #[inline(always)]
    fn cell(&self, plane: Plane, channel: usize) -> &Cell<R> {
        &self.registers[usize::from(plane.0).min(MOST_PLANES - 4) + channel]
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
