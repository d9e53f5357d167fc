//! Streams in memory that Rust does not own.

#![allow(unsafe_code)]

use super::format::Field;
use super::input::Input;
use super::output::Output;
use super::view::{Memory, View};
use crate::simd::each;

impl Input<'_> {
    /// `count` elements, `stride` bytes apart, in memory that Rust does not own. Stride 0
    /// repeats one element.
    ///
    /// # Safety
    /// The field of each vertex is readable while the input lives. Nothing writes it meanwhile,
    /// except the same call's output for the same vertex. With a stride of 64 or less, the same
    /// holds for the bytes between two elements, which may be read and are then ignored.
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

impl Output<'_> {
    /// `count` elements, `stride` bytes apart, in memory that Rust does not own.
    ///
    /// # Safety
    /// The field of each vertex is writable while the output lives, and initialised if it is added
    /// to or keeps its alpha. Nothing else uses it meanwhile, except the same call's streams for
    /// the same vertex.
    #[inline]
    pub unsafe fn from_raw_parts(base: *mut u8, stride: usize, count: usize, field: Field) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { Memory::from_raw(base, stride, count) }.confined_view(field, field.offset))
    }

    /// One, three or four planes of `count` floats, in memory that Rust does not own.
    ///
    /// # Safety
    /// As [`from_raw_parts`](Self::from_raw_parts), and each pointer is aligned and not null.
    #[inline]
    pub unsafe fn from_raw_planes<const N: usize>(planes: [*mut f32; N], count: usize) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { View::from_raw_planes(planes, count) })
    }
}
