//! The caller's memory, where the lighting stages can use it as it lies.

#![allow(unsafe_code)]

use core::hint::{select_unpredictable, unreachable_unchecked};
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::from_ref;

use bytemuck::{cast, cast_slice};

use super::call::Call;
use super::signature::{Nibbles, Route};
use super::view::Storage;
use super::words::{Cursor, load};
use crate::simd::{Quad, Register, each};
use crate::stream::Stream;

/// The planes of a call with no more vertices than this are likely to be in a cache.
const CACHED_VERTICES: usize = 1 << 14;

/// How many vertices ahead larger planes are asked for.
const LEAD: usize = 256;

/// Some vertices of a call, and those of its streams that are reached without being fetched.
#[derive(Clone, Copy)]
pub(crate) struct Unstaged<'a, R> {
    call: &'a Call<'a>,
    /// Those in the call's signature, or none.
    routes: Nibbles,
    /// The first vertex of the first register, and of the last. A stream that is reached has all of both.
    starts: [usize; 2],
    lanes: PhantomData<R>,
}

impl<'a, R: Register> Unstaged<'a, R> {
    /// A range that does not fill a register reaches nothing.
    #[inline(always)]
    pub(crate) fn new(call: &'a Call<'a>, range: &Range<usize>) -> Self {
        let (last, is_short) = range.end.min(call.len()).overflowing_sub(R::LANES);
        let routes = if is_short { Nibbles::default() } else { call.signature().routes() };
        Self { call, routes, starts: [range.start, last], lanes: PhantomData }
    }

    #[inline(always)]
    fn storage(&self, stream: Stream, route: Route) -> Option<&'a Storage> {
        // SAFETY: a stream that has a route is in the call.
        let view = || unsafe { self.call.view_unchecked(stream) };
        self.routes.has(stream, route).then(|| view().storage())
    }

    /// The first element and the stride, for any route but that of planes.
    #[inline(always)]
    fn interleaved(&self, stream: Stream, route: Route) -> Option<(*mut u8, usize)> {
        match *self.storage(stream, route)? {
            Storage::Interleaved { first, stride, .. } => Some((first, stride)),
            // SAFETY: its route says how it lies.
            _ => unsafe { unreachable_unchecked() },
        }
    }

    /// A stream's packed words (1) or planes (3), if it is reached as those.
    #[inline(always)]
    pub(crate) fn arrays<const N: usize>(&self, stream: Stream) -> Option<Arrays<'a, R, N>> {
        let arrays =
            match *self.storage(stream, if N == 1 { Route::Packed } else { Route::Planes })? {
                Storage::Interleaved { first, .. } if N == 1 => [first.cast(); N],
                Storage::Planar(planes) if N == 3 => each!(i < N => planes[i]),
                // SAFETY: its route says how it lies.
                _ => unsafe { unreachable_unchecked() },
            };
        Some(Arrays {
            arrays,
            is_large: N > 1 && self.call.len() > CACHED_VERTICES,
            is_output: stream.is_output(),
            at: Cursor::new(self.starts, 1),
        })
    }

    /// A stream of vectors, if it is reached as rows. Nothing may follow the last vector, so that is copied
    /// to `last_row`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn rows<'r>(&self, stream: Stream, last_row: &'r mut Quad) -> Option<Rows<'r, R>>
    where
        'a: 'r,
    {
        let (first, stride) = self.interleaved(stream, Route::Rows)?;
        let fourth = if stream == Stream::Normals { self.call.fourth } else { first };
        let last = (self.starts[1] + R::LANES - 1) * stride;
        // SAFETY: the stream has that vertex, and `fourth` leads to a word of it.
        let ([x, y, z, _], [word, ..]) =
            unsafe { (load::<12>(first.add(last)), load::<4>(fourth.add(last))) };
        *last_row = cast([x, y, z, word]);
        Some(Rows { first, stride, last_row, at: Cursor::new(self.starts, stride) })
    }

    /// An output of 8-bit colours, if it is reached.
    #[inline(always)]
    pub(crate) fn words(&self, stream: Stream) -> Option<Words<'a, R>> {
        assert!(stream.is_output());
        let (first, stride) = self
            .interleaved(stream, Route::Packed)
            .or_else(|| self.interleaved(stream, Route::Strided))?;
        Some(Words { first, stride, at: Cursor::new(self.starts, stride) })
    }
}

/// `N` arrays, each with a word for each vertex.
pub(crate) struct Arrays<'a, R, const N: usize> {
    arrays: [*mut f32; N],
    is_output: bool,
    is_large: bool,
    at: Cursor<'a, R>,
}

impl<R: Register, const N: usize> Arrays<'_, R, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn advance(&mut self) -> usize {
        let at = self.at.advance();
        if self.is_large {
            let _ = each!(i < N => R::prefetch(self.arrays[i].wrapping_add(at + LEAD).cast()));
        }
        at
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read(&mut self) -> [R; N] {
        let at = self.advance();
        // SAFETY: the cursor stays within them.
        each!(i < N => unsafe { self.arrays[i].add(at).cast::<R>().read_unaligned() })
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write(&mut self, values: [R; N]) {
        assert!(self.is_output);
        let at = self.advance();
        // SAFETY: the cursor stays within them, and an output may be written.
        let _ = each!(i < N => unsafe { self.arrays[i].add(at).cast::<R>().write_unaligned(values[i]) });
    }
}

/// Vectors of floats, each with a word after it.
pub(crate) struct Rows<'a, R> {
    first: *const u8,
    stride: usize,
    last_row: &'a Quad,
    at: Cursor<'a, R>,
}

impl<R: Register> Rows<'_, R> {
    /// The x, y and z of the next register's vectors, and the words.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read(&mut self) -> [R; 4] {
        let (stride, is_last) = (self.stride, self.at.is_at_last());
        let next = |quad: *const u8| quad.wrapping_add(4 * stride);
        let start = self.first.wrapping_add(self.at.advance());
        let quads = [start, next(start), next(next(start)), next(next(next(start)))];
        R::transpose(each!(row < 4 => R::from_quads(each!(quad < 4 => {
            let from = quads[quad].wrapping_add(row * stride);
            let from = match 4 * quad + row + 1 {
                lanes if lanes < R::LANES => from,
                lanes if lanes == R::LANES => select_unpredictable(is_last, from_ref(self.last_row).cast(), from),
                _ => from_ref(self.last_row).cast(),
            };
            // SAFETY: it is the copy, or a vector that another of the stream's follows.
            cast(unsafe { load::<16>(from) })
        }))))
    }
}

/// An output with a word for each vertex.
pub(crate) struct Words<'a, R> {
    first: *mut u8,
    stride: usize,
    at: Cursor<'a, R>,
}

impl<R: Register> Words<'_, R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write(&mut self, register: R) {
        let (mut to, stride) = (self.first.wrapping_add(self.at.advance()), self.stride);
        if stride == 4 {
            // SAFETY: the cursor stays within the stream, which is an output.
            return unsafe { to.cast::<R>().write_unaligned(register) };
        }
        for words in cast_slice::<R, [u32; 4]>(&[register]) {
            // SAFETY: likewise.
            let _ = each!(i < 4 => unsafe { to.add(i * stride).cast::<u32>().write_unaligned(words[i]) });
            to = to.wrapping_add(4 * stride);
        }
    }
}
