//! A pointer, a count, a stride and a format: all that touches the caller's elements.
//!
//! Raw pointers are what let one borrow be both read and written, let interleaved fields go to
//! different threads, and let C's pointers overlap. In return this file keeps one rule: a view
//! that is not flawed has `len` valid elements for `'a`, and no other byte is ever touched.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::{self, null_mut};

use super::format::{Field, Format, Handling};
use super::tile::Strided;
use crate::error::Flaw;
use crate::simd::{MAX_REGISTER_LANES, Register, each};

#[derive(Clone, Copy, Debug)]
pub(super) enum Storage {
    /// Null past the last channel.
    Planar([*mut f32; 4]),
    /// `room` is the bytes from `first` to the end of the buffer.
    Interleaved { first: *mut u8, stride: usize, room: usize },
    /// One value for every vertex.
    Constant([f32; 4]),
    /// Kept until the call, which knows the stream's name.
    Flawed(Flaw),
}

/// Only [`Output`](super::Output) writes through a view, and it holds only writable ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    storage: Storage,
    len: usize,
    pub(super) handling: Handling,
    format: Format,
    /// It came as raw pointers, so it may overlap another.
    raw: bool,
    memory: PhantomData<&'a [u8]>,
}

// SAFETY: a view stands for a borrow of plain numbers. The types that write through one are not
// `Clone`, and split only into disjoint elements.
unsafe impl Send for View<'_> {}
// SAFETY: nothing is written through a shared public handle.
unsafe impl Sync for View<'_> {}

impl<'a> View<'a> {
    #[inline]
    fn new(storage: Storage, len: usize, format: Format, handling: Handling) -> Self {
        Self { storage, len, handling, format, raw: false, memory: PhantomData }
    }

    #[inline]
    pub(super) fn constant<const N: usize>(value: [f32; N]) -> Self {
        let padded = core::array::from_fn(|i| value.get(i).copied().unwrap_or(0.0));
        Self::new(Storage::Constant(padded), 0, Format::floats::<N>(), Handling::PLAIN)
    }

    #[inline]
    pub(super) fn planar<const N: usize>(planes: [&'a [f32]; N]) -> Self {
        Self::from_planes(
            each!(i < N => planes[i].as_ptr().cast_mut()),
            each!(i < N => planes[i].len()),
        )
    }

    #[inline]
    pub(super) fn planar_mut<const N: usize>(planes: [&'a mut [f32]; N]) -> Self {
        Self::from_planes(each!(i < N => planes[i].as_mut_ptr()), each!(i < N => planes[i].len()))
    }

    #[inline(always)]
    fn from_planes<const N: usize>(planes: [*mut f32; N], lengths: [usize; N]) -> Self {
        let first = lengths[0];
        let storage = match lengths.into_iter().find(|&len| len != first) {
            Some(other) => Storage::Flawed(Flaw::UnequalPlanes { first, other }),
            None => Storage::Planar(each!(i < 4 => planes.get(i).copied().unwrap_or(null_mut()))),
        };
        Self::new(storage, first, Format::floats::<N>(), Handling::PLAIN)
    }

    /// # Safety
    /// Each plane is aligned and valid for `len` floats during `'a`.
    #[inline]
    pub(super) unsafe fn from_raw_planes<const N: usize>(
        planes: [*mut f32; N],
        len: usize,
    ) -> Self {
        Self { raw: true, ..Self::from_planes(planes, [len; N]) }
    }

    #[inline]
    pub(super) fn storage(&self) -> &Storage {
        &self.storage
    }

    /// `None` for a constant, which fits any length.
    #[inline]
    pub(crate) fn len(&self) -> Option<usize> {
        (!matches!(self.storage, Storage::Constant(..))).then_some(self.len)
    }

    /// For planes and constants, the format of as many floats.
    #[inline]
    pub(super) fn format(&self) -> Format {
        self.format
    }

    #[inline]
    pub(super) fn is_raw(&self) -> bool {
        self.raw
    }

    /// The channels of an output, less an alpha that it keeps.
    #[inline]
    pub(super) fn channels_written(&self) -> usize {
        if self.handling.keep_alpha || self.handling.add { 3 } else { self.format.channels() }
    }

    /// An interleaved view's elements, from `index`.
    #[inline]
    pub(super) fn interleaved_at(&self, index: usize) -> Option<Strided> {
        let Storage::Interleaved { first, stride, .. } = self.storage else { return None };
        Some(Strided { first: first.wrapping_add(index * stride), stride })
    }

    /// Whether each element is three floats that `next`'s three follow, all within this buffer.
    #[inline]
    pub(super) fn runs_into(&self, next: &View<'_>) -> bool {
        let (Storage::Interleaved { first, stride, room }, Some(other)) =
            (self.storage, next.interleaved_at(0))
        else {
            return false;
        };
        (self.format, next.format, other.stride) == (Format::F32x3, Format::F32x3, stride)
            && other.first == first.wrapping_add(12)
            && stride >= 24
            && self.len.saturating_sub(1) * stride + 24 <= room
    }

    /// Whether a plane of this view, or its packed words, is also a plane of `input`. An output
    /// may overlap only its own vertex's inputs, so planes that overlap at all begin together.
    #[inline]
    pub(super) fn shares_a_plane(&self, input: &View<'_>) -> bool {
        let Storage::Planar([x, y, z, w]) = input.storage else { return false };
        let is_read = |plane: *mut f32| plane == x || plane == y || plane == z || plane == w;
        match self.storage {
            Storage::Planar([r, g, b, a]) => {
                is_read(r) || is_read(g) || is_read(b) || !a.is_null() && is_read(a)
            }
            Storage::Interleaved { first, .. } => is_read(first.cast()),
            _ => false,
        }
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    #[inline]
    pub(super) fn split_at(self, index: usize) -> (Self, Self) {
        let index = index.min(self.len);
        // Wrapping, since the end of the last vertex may lie past a tight buffer.
        let storage = match self.storage {
            Storage::Planar(planes) => Storage::Planar(
                planes.map(|plane| if plane.is_null() { plane } else { plane.wrapping_add(index) }),
            ),
            Storage::Interleaved { first, stride, room } => {
                let skipped = index.saturating_mul(stride).min(room);
                Storage::Interleaved {
                    first: first.wrapping_add(skipped),
                    stride,
                    room: room - skipped,
                }
            }
            unsplit => unsplit,
        };
        (Self { len: index, ..self }, Self { storage, len: self.len - index, ..self })
    }

    pub(super) fn split_all<const N: usize>(
        views: [Option<Self>; N],
        index: usize,
    ) -> ([Option<Self>; N], [Option<Self>; N]) {
        let halves = views.map(|view| view.map(|view| view.split_at(index)).unzip());
        (halves.map(|half| half.0), halves.map(|half| half.1))
    }

    /// The elements of `count` vertices from `start`: for a planar view, those of one channel.
    #[inline(always)]
    pub(super) fn strip(&self, channel: usize, start: usize, count: usize) -> Strip<'_> {
        assert!(start <= self.len && count <= self.len - start);
        let (first, stride, size) = match self.storage {
            Storage::Interleaved { first, stride, .. } => (first, stride, self.format.size()),
            Storage::Planar(planes) if !planes[channel].is_null() => (planes[channel].cast(), 4, 4),
            _ => unreachable!("this view has no such elements"),
        };
        Strip { first: first.wrapping_add(start * stride), stride, size, count, view: PhantomData }
    }
}

/// Interleaved vertices, whose fields have yet to be named.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory<'a> {
    base: *mut u8,
    size: usize,
    stride: usize,
    count: usize,
    memory: PhantomData<&'a [u8]>,
}

// SAFETY: as for `View`.
unsafe impl Send for Memory<'_> {}
// SAFETY: as for `View`.
unsafe impl Sync for Memory<'_> {}

impl<'a> Memory<'a> {
    #[inline]
    pub(super) fn shared(bytes: &'a [u8], stride: usize, count: usize) -> Self {
        let base = bytes.as_ptr().cast_mut();
        Self { base, size: bytes.len(), stride, count, memory: PhantomData }
    }

    #[inline]
    pub(super) fn exclusive(bytes: &'a mut [u8], stride: usize, count: usize) -> Self {
        Self { base: bytes.as_mut_ptr(), size: bytes.len(), stride, count, memory: PhantomData }
    }

    /// # Safety
    /// Every field that is later named is valid in each of the `count` vertices during `'a`.
    #[inline]
    pub(super) unsafe fn from_raw(base: *mut u8, stride: usize, count: usize) -> Self {
        Self { base, size: isize::MAX as usize, stride, count, memory: PhantomData }
    }

    /// A field whose elements may lie anywhere in the buffer, and overlap.
    #[inline(always)]
    pub(super) fn view(self, field: Field) -> View<'a> {
        let Self { base, size, stride, count, .. } = self;
        let end = count.saturating_sub(1).saturating_mul(stride).saturating_add(field.end());
        let storage = if count > 0 && end > size {
            Storage::Flawed(Flaw::PastEnd { end, len: size })
        } else {
            let first = base.wrapping_add(field.offset);
            Storage::Interleaved { first, stride, room: size.saturating_sub(field.offset) }
        };
        View::new(storage, count, field.format, field.handling)
    }

    /// A field that must end within `stride` bytes of `origin`, so that vertices share no byte.
    #[inline(always)]
    pub(super) fn confined_view(self, field: Field, origin: usize) -> View<'a> {
        let (end, stride) = (field.end() - origin, self.stride);
        if end <= stride {
            return self.view(field);
        }
        View::new(
            Storage::Flawed(Flaw::PastStride { end, stride }),
            self.count,
            field.format,
            field.handling,
        )
    }

    /// As [`View::split_at`].
    #[inline]
    pub(super) fn split_at(self, index: usize) -> (Self, Self) {
        let index = index.min(self.count);
        let skipped = index.saturating_mul(self.stride).min(self.size);
        let (base, size) = (self.base.wrapping_add(skipped), self.size - skipped);
        (Self { count: index, ..self }, Self { base, size, count: self.count - index, ..self })
    }
}

/// A run of valid elements, moved a register at a time. The last register may be part full.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    first: *mut u8,
    stride: usize,
    size: usize,
    count: usize,
    view: PhantomData<&'a ()>,
}

/// A register's worth of the largest elements, packed.
type Block = [u8; 16 * MAX_REGISTER_LANES];

impl Strip<'_> {
    /// The same strip with its stride known to the compiler, if that is `BYTES`.
    #[inline(always)]
    pub(super) fn packed<const BYTES: usize>(self) -> Option<Self> {
        if self.stride == BYTES { Some(Self { stride: BYTES, ..self }) } else { None }
    }

    /// The first `BYTES` of each element from `at`, as words. Lanes past the end are zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn gather<R: Register, const BYTES: usize>(self, at: usize) -> [R; 4] {
        assert!(BYTES <= self.size && at < self.count);
        let (mut from, mut stride) = (self.first.wrapping_add(at * self.stride), self.stride);
        let mut block: Block;
        if self.count - at < R::LANES {
            block = [0; _];
            // SAFETY: the elements from `at` are valid, and fewer than the block holds.
            unsafe {
                copy_elements::<BYTES>(from, stride, block.as_mut_ptr(), BYTES, self.count - at)
            };
            (from, stride) = (block.as_mut_ptr(), BYTES);
        }
        // SAFETY: the strip, or else the block, has a whole register of elements.
        unsafe { R::gather::<BYTES>(from, stride) }
    }

    /// The inverse of [`gather`](Self::gather). Lanes past the end are dropped.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn scatter<R: Register, const BYTES: usize>(self, at: usize, words: [R; 4]) {
        assert!(BYTES <= self.size && at < self.count);
        let (to, left) = (self.first.wrapping_add(at * self.stride), self.count - at);
        let mut block = core::mem::MaybeUninit::<Block>::uninit();
        let block = block.as_mut_ptr().cast::<u8>();
        let (first, stride) = if left < R::LANES { (block, BYTES) } else { (to, self.stride) };
        // SAFETY: the strip is an output's. It, or else the block, has a whole register of
        // elements, and what is copied from the block was just written there.
        unsafe {
            R::scatter::<BYTES>(words, first, stride);
            if left < R::LANES {
                copy_elements::<BYTES>(block, BYTES, to, self.stride, left);
            }
        }
    }
}

/// # Safety
/// Both sides have `count` elements, and they do not overlap.
#[cold]
unsafe fn copy_elements<const BYTES: usize>(
    from: *const u8,
    from_stride: usize,
    to: *mut u8,
    to_stride: usize,
    count: usize,
) {
    for i in 0..count {
        // SAFETY: the caller vouches for element `i` of each.
        unsafe {
            ptr::copy_nonoverlapping(from.add(i * from_stride), to.add(i * to_stride), BYTES)
        };
    }
}

impl super::Input<'_> {
    /// `count` elements, `stride` bytes apart, in memory that Rust does not own. Stride 0
    /// repeats one element.
    ///
    /// # Safety
    /// The field of each vertex is readable while the input lives. Nothing writes it meanwhile,
    /// except the same call's output for the same vertex.
    #[inline]
    pub unsafe fn from_raw_parts(
        base: *const u8,
        stride: usize,
        count: usize,
        field: Field,
    ) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { Memory::from_raw(base.cast_mut(), stride, count) }.view(field))
    }

    /// One, three or four planes of `count` floats, in memory that Rust does not own.
    ///
    /// # Safety
    /// As [`from_raw_parts`](Self::from_raw_parts), and each pointer is aligned and not null.
    #[inline]
    pub unsafe fn from_raw_planes<const N: usize>(planes: [*const f32; N], count: usize) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { View::from_raw_planes(each!(i < N => planes[i].cast_mut()), count) })
    }
}

impl super::Output<'_> {
    /// `count` elements, `stride` bytes apart, in memory that Rust does not own.
    ///
    /// # Safety
    /// The field of each vertex is writable while the output lives, and initialised if it is added
    /// to or keeps its alpha. Nothing else uses it meanwhile, except the same call's inputs for
    /// the same vertex.
    #[inline]
    pub unsafe fn from_raw_parts(base: *mut u8, stride: usize, count: usize, field: Field) -> Self {
        // SAFETY: passed on from the caller.
        let memory = unsafe { Memory::from_raw(base, stride, count) };
        Self(View { raw: true, ..memory.confined_view(field, field.offset) })
    }

    /// Three or four planes of `count` floats, in memory that Rust does not own.
    ///
    /// # Safety
    /// As [`from_raw_parts`](Self::from_raw_parts), and each pointer is aligned and not null.
    #[inline]
    pub unsafe fn from_raw_planes<const N: usize>(planes: [*mut f32; N], count: usize) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { View::from_raw_planes(planes, count) })
    }
}
