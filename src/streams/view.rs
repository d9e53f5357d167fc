//! A pointer, a count, a stride and a format: the description of one stream's elements.
//!
//! Raw pointers are what let one borrow be both read and written, let interleaved fields go to
//! different threads, and let C's pointers overlap. In return this file keeps one rule: a view
//! that has no [flaw](View::flaw) has `len` valid elements for `'a`, and they are writable if it is
//! [`Exclusive`].

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::null_mut;

use super::format::{Field, Format, Handling};
use crate::error::Flaw;
use crate::simd::each;

/// The size that is assumed of memory that Rust does not own.
const LARGEST_BUFFER: usize = isize::MAX as usize;

/// Marks memory that may only be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shared;

/// Marks memory that may be written too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exclusive;

#[derive(Clone, Copy, Debug)]
pub(super) enum Storage {
    /// Null past the last channel.
    Planar([*mut f32; 4]),
    Interleaved {
        first: *mut u8,
        stride: usize,
        /// Where the last element ends in the buffer. It is a flaw if that is past `size`.
        end: usize,
        size: usize,
    },
    /// One value for every vertex.
    Constant([f32; 4]),
    /// Kept until the call, which knows the stream's name.
    Flawed(Flaw),
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct View<'a, Access> {
    storage: Storage,
    len: usize,
    format: Format,
    pub(crate) handling: Handling,
    memory: PhantomData<(&'a [u8], Access)>,
}

// SAFETY: a view stands for a borrow of plain numbers. The public types that write through one
// are not `Clone`, and split only into disjoint elements.
unsafe impl<Access> Send for View<'_, Access> {}
// SAFETY: nothing is written through a shared public handle.
unsafe impl<Access> Sync for View<'_, Access> {}

impl<'a> View<'a, Shared> {
    #[inline]
    pub(super) fn constant<const N: usize>(value: [f32; N]) -> Self {
        let padded = each!(i < 4 => value.get(i).copied().unwrap_or(0.0));
        Self::new(Storage::Constant(padded), 0, Format::floats::<N>().at(0))
    }

    #[inline]
    pub(super) fn planar<const N: usize>(planes: [&'a [f32]; N]) -> Self {
        Self::from_planes(
            each!(i < N => planes[i].as_ptr().cast_mut()),
            each!(i < N => planes[i].len()),
        )
    }
}

impl<'a> View<'a, Exclusive> {
    #[inline]
    pub(super) fn planar_mut<const N: usize>(planes: [&'a mut [f32]; N]) -> Self {
        Self::from_planes(each!(i < N => planes[i].as_mut_ptr()), each!(i < N => planes[i].len()))
    }

    /// The same elements, to read.
    #[inline]
    pub(crate) fn as_shared(&self) -> &View<'a, Shared> {
        // SAFETY: the two differ only in a marker, and `repr(C)` gives them one layout.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

impl<Access: Copy> View<'_, Access> {
    #[inline(always)]
    fn new(storage: Storage, len: usize, Field { format, handling, .. }: Field) -> Self {
        Self { storage, len, format, handling, memory: PhantomData }
    }

    #[inline(always)]
    pub(super) fn flawed(flaw: Flaw, len: usize, field: Field) -> Self {
        Self::new(Storage::Flawed(flaw), len, field)
    }

    #[inline(always)]
    fn from_planes<const N: usize>(planes: [*mut f32; N], lengths: [usize; N]) -> Self {
        let first = lengths[0];
        let storage = match lengths.into_iter().find(|&len| len != first) {
            Some(other) => Storage::Flawed(Flaw::UnequalPlanes { first, other }),
            None => Storage::Planar(each!(i < 4 => planes.get(i).copied().unwrap_or(null_mut()))),
        };
        Self::new(storage, first, Format::floats::<N>().at(0))
    }

    /// # Safety
    /// Each plane is aligned, and valid for `len` floats and this access during the view's life.
    #[inline]
    pub(super) unsafe fn from_raw_planes<const N: usize>(
        planes: [*mut f32; N],
        len: usize,
    ) -> Self {
        match len.saturating_mul(4) {
            end if end > LARGEST_BUFFER => Self::flawed(
                Flaw::PastEnd { end, len: LARGEST_BUFFER },
                len,
                Format::floats::<N>().at(0),
            ),
            _ => Self::from_planes(planes, [len; N]),
        }
    }

    #[inline(always)]
    pub(super) fn storage(&self) -> &Storage {
        &self.storage
    }

    #[inline(always)]
    pub(super) fn flaw(&self) -> Option<Flaw> {
        match self.storage {
            Storage::Interleaved { end, size, .. } if end > size => {
                Some(Flaw::PastEnd { end, len: size })
            }
            Storage::Flawed(flaw) => Some(flaw),
            _ => None,
        }
    }

    /// `None` for a constant, which fits any length.
    #[inline(always)]
    pub(super) fn len(&self) -> Option<usize> {
        (!matches!(self.storage, Storage::Constant(..))).then_some(self.len)
    }

    /// Null unless it is interleaved.
    #[inline(always)]
    pub(super) fn first(&self) -> *const u8 {
        if let Storage::Interleaved { first, .. } = self.storage { first } else { null_mut() }
    }

    /// Whether each of its elements starts `offset` bytes after one of `other`'s.
    #[inline(always)]
    pub(super) fn follows(&self, other: &Self, offset: usize) -> bool {
        match (self.storage, other.storage) {
            (
                Storage::Interleaved { first, stride, .. },
                Storage::Interleaved { first: before, stride: same, .. },
            ) => (first, stride) == (before.wrapping_add(offset), same),
            _ => false,
        }
    }

    /// For planes and constants, the format of as many floats.
    #[inline(always)]
    pub(crate) fn format(&self) -> Format {
        self.format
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
            Storage::Interleaved { first, stride, end, size } => Storage::Interleaved {
                end,
                size,
                first: first.wrapping_add(index.wrapping_mul(stride)),
                stride,
            },
            unsplit => unsplit,
        };
        (Self { len: index, ..self }, Self { storage, len: self.len - index, ..self })
    }
}

/// Interleaved vertices, whose fields have yet to be named.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory<'a, Access> {
    base: *mut u8,
    size: usize,
    stride: usize,
    count: usize,
    memory: PhantomData<(&'a [u8], Access)>,
}

// SAFETY: as for `View`.
unsafe impl<Access> Send for Memory<'_, Access> {}
// SAFETY: as for `View`.
unsafe impl<Access> Sync for Memory<'_, Access> {}

impl<'a> Memory<'a, Shared> {
    #[inline]
    pub(super) fn shared(bytes: &'a [u8], stride: usize, count: usize) -> Self {
        let base = bytes.as_ptr().cast_mut();
        Self { base, size: bytes.len(), stride, count, memory: PhantomData }
    }
}

impl<'a> Memory<'a, Exclusive> {
    #[inline]
    pub(super) fn exclusive(bytes: &'a mut [u8], stride: usize, count: usize) -> Self {
        Self { base: bytes.as_mut_ptr(), size: bytes.len(), stride, count, memory: PhantomData }
    }
}

impl<'a, Access: Copy> Memory<'a, Access> {
    /// # Safety
    /// Every field that is later named is valid for this access in each of the `count` vertices
    /// during `'a`.
    #[inline]
    pub(super) unsafe fn from_raw(base: *mut u8, stride: usize, count: usize) -> Self {
        Self { base, size: LARGEST_BUFFER, stride, count, memory: PhantomData }
    }

    /// A field whose elements may lie anywhere in the buffer, and overlap.
    #[inline(always)]
    pub(super) fn view(self, field: Field) -> View<'a, Access> {
        let Self { base, size, stride, count, .. } = self;
        let last = count.saturating_sub(1).saturating_mul(stride);
        let end = if count == 0 { 0 } else { last.saturating_add(field.end()) };
        View::new(
            Storage::Interleaved { first: base.wrapping_add(field.offset), stride, end, size },
            count,
            field,
        )
    }

    /// A field that must end within `stride` bytes of `origin`, so that vertices share no byte.
    #[inline(always)]
    pub(super) fn confined_view(self, field: Field, origin: usize) -> View<'a, Access> {
        let (end, stride) = (field.end() - origin, self.stride);
        if end > stride {
            return View::flawed(Flaw::PastStride { end, stride }, self.count, field);
        }
        self.view(field)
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
