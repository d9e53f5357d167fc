//! A run of vertices on the stack, as the stages see it.
//!
//! A plane holds one number of every vertex: the x of their normals, say, or the red of a sum of
//! light. A slot is one register of each plane. Planes have a fixed length, so a loop reaches all that it
//! needs at constant offsets from its slot.

#![allow(unsafe_code)]

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use super::slots::{self, Slots};
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::streams::Group;

/// The vertices in a whole tile.
const VERTICES: usize = PLANE_BYTES / 4;
const PLANE_BYTES: usize = slots::SPAN;

/// Enough for the usual plans. With the rest of a call they fit in 32 KB of stack.
const WHOLE_PLANES: usize = 42;

/// The planes from one that a slot can be asked for at once.
const MOST_CHANNELS: usize = 4;

/// A plan that needs more has shorter tiles, and takes the second half of each plane, and then the second
/// quarter. These are where those parts start.
const PARTS: [usize; 3] = [0, PLANE_BYTES / 2, PLANE_BYTES / 4];

/// Where a plane starts in the scratch, in bytes. A vector or a colour is a plane and those after it.
///
/// It is within the whole planes, and aligned for any register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Plane(u16);

impl Plane {
    pub(crate) const FIRST: Self = Self(0);

    /// Among the whole planes.
    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0 as usize / PLANE_BYTES
    }

    #[inline(always)]
    pub(crate) const fn plus(self, planes: usize) -> Self {
        assert!(self.index() + planes < WHOLE_PLANES);
        Self(self.0 + (planes * PLANE_BYTES) as u16)
    }
}

/// The planes that a plan has been given.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// An index of [`PARTS`], and how many of its planes are taken.
    part: u8,
    taken: u8,
    vertices: u8,
}

impl Room {
    pub(crate) const EMPTY: Self = Self { part: 0, taken: 0, vertices: VERTICES as u8 };

    /// Hands out consecutive planes.
    pub(crate) fn take(&mut self, planes: usize) -> Plane {
        if usize::from(self.taken) + planes > WHOLE_PLANES {
            let part = self.part + 1;
            *self = Self { part, taken: 0, vertices: VERTICES as u8 >> part };
        }
        let first = Plane(PARTS[usize::from(self.part)] as u16).plus(self.taken.into());
        self.taken += planes as u8;
        first
    }

    /// The most vertices in a tile.
    #[inline(always)]
    pub(crate) fn vertices(self) -> usize {
        self.vertices.into()
    }
}

/// The memory of a tile. Any channel of any plane is within it, in any slot.
#[repr(C, align(64))]
pub(crate) struct Scratch([MaybeUninit<[f32; VERTICES]>; WHOLE_PLANES + MOST_CHANNELS]);

impl Scratch {
    /// A constant, since an unoptimised build would copy a function's result several times.
    pub(crate) const UNSET: Self = Self([MaybeUninit::uninit(); _]);
}

#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, R> {
    first: NonNull<R>,
    /// It has at least the first.
    every: Slots<R>,
    scratch: PhantomData<&'a Cell<R>>,
}

impl<'a, R: Register> Tile<'a, R> {
    /// For so many vertices. Only a plan that uses no tile has more than [`VERTICES`]. A plane holds any floats
    /// at all until it is set.
    #[inline(always)]
    pub(crate) fn new(scratch: &'a mut Scratch, vertices: usize) -> Self {
        let slots = vertices.wrapping_sub(1) % VERTICES / R::LANES + 1;
        Self {
            first: initialized(scratch).cast(),
            every: Slots::first(slots),
            scratch: PhantomData,
        }
    }

    /// # Safety
    /// The vertex starts a register, and is less than [`VERTICES`].
    #[inline(always)]
    unsafe fn slot(self, vertex: usize) -> Slot<'a, R> {
        // SAFETY: passed on from the caller.
        let first = unsafe { self.first.byte_add(vertex * size_of::<f32>()) };
        Slot { first, scratch: PhantomData }
    }

    /// The slot that holds a group.
    #[inline(always)]
    pub(crate) fn holding(self, group: Group<R>) -> Slot<'a, R> {
        assert!(group.last_offset() < VERTICES);
        // SAFETY: its offset is that of a register, and no more than the last's.
        unsafe { self.slot(group.offset()) }
    }

    /// Of its first plane.
    #[inline(always)]
    pub(crate) fn address(self) -> *const u8 {
        self.first.as_ptr().cast()
    }

    #[inline(always)]
    pub(crate) fn all(self) -> impl Iterator<Item = Slot<'a, R>> {
        self.all_numbered().map(
            #[inline(always)]
            |(slot, _)| slot,
        )
    }

    /// Each slot, with the set that has it alone. The compiler cannot count the turns of this loop, and so does
    /// not unroll it.
    #[inline(always)]
    pub(crate) fn all_numbered(self) -> impl Iterator<Item = (Slot<'a, R>, Slots<R>)> {
        let (mut vertex, mut this) = (0, Slots::first(1));
        // SAFETY: see the type.
        unsafe { core::hint::assert_unchecked(!(this & self.every).is_empty()) };
        core::iter::from_fn(
            #[inline(always)]
            move || {
                if (this & self.every).is_empty() {
                    return None;
                }
                // SAFETY: a set spans one plane, and this one has the slot.
                let item = (unsafe { self.slot(vertex) }, this);
                (vertex, this) = (vertex + R::LANES, this.next());
                Some(item)
            },
        )
    }

    /// [`all`](Self::all), as a set.
    #[inline(always)]
    pub(crate) fn every(self) -> Slots<R> {
        self.every
    }

    /// Sets `N` planes to constants.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn fill<const N: usize>(self, to: Plane, values: [R; N]) {
        for slot in self.all() {
            slot.store(to, values);
        }
    }

    /// Each of these slots.
    #[inline(always)]
    pub(crate) fn among(self, slots: Slots<R>) -> impl Iterator<Item = Slot<'a, R>> {
        self.numbered(slots).map(
            #[inline(always)]
            |(slot, _)| slot,
        )
    }

    /// Each of these slots, with the set that has it alone.
    #[inline(always)]
    pub(crate) fn numbered(
        self,
        mut slots: Slots<R>,
    ) -> impl Iterator<Item = (Slot<'a, R>, Slots<R>)> {
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let (offset, alone) = slots.pop()?;
                // SAFETY: a set spans one plane, and each of its offsets is that of a register.
                Some((unsafe { self.slot(offset / size_of::<f32>()) }, alone))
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

/// One register's worth of vertices.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a, R> {
    /// Its register in the first plane.
    first: NonNull<R>,
    scratch: PhantomData<&'a Cell<R>>,
}

impl<'a, R: Register> Slot<'a, R> {
    #[inline(always)]
    fn cell(self, plane: Plane, channel: usize) -> &'a Cell<R> {
        assert!(channel < MOST_CHANNELS);
        // SAFETY: see `Scratch`, which is shared only as cells.
        unsafe { self.first.byte_add(usize::from(plane.0) + channel * PLANE_BYTES).cast().as_ref() }
    }

    /// `N` planes from this one.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(self, plane: Plane) -> [R; N] {
        each!(i < N => self.cell(plane, i).get())
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(self, plane: Plane, values: [R; N]) {
        let _ = each!(i < N => self.cell(plane, i).set(values[i]));
    }

    #[inline(always)]
    pub(crate) fn get(self, plane: Plane) -> R {
        self.cell(plane, 0).get()
    }

    #[inline(always)]
    pub(crate) fn set(self, plane: Plane, value: R) {
        self.cell(plane, 0).set(value);
    }

    /// The plane that is `channel` after `first`.
    #[inline(always)]
    pub(crate) fn channel(self, first: Plane, channel: usize) -> R {
        self.cell(first, channel).get()
    }

    #[inline(always)]
    pub(crate) fn vector(self, plane: Plane) -> Vec3<R> {
        Vec3(self.load(plane))
    }

    #[inline(always)]
    pub(crate) fn vector_if(self, plane: Option<Plane>) -> Option<Vec3<R>> {
        Some(self.vector(plane?))
    }

    /// `sum += color · weight`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn add(self, sum: Plane, color: Vec3<R>, weight: R) {
        self.store(sum, color.mul_add(weight, self.vector(sum)).0);
    }
}
