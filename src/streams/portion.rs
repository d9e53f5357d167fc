//! Some vertices of a call, and the streams that a lighting loop can use as they lie.

#![allow(unsafe_code)]

use core::hint::cold_path;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::from_ref;

use bytemuck::cast;

use super::call::Call;
use super::group::{Group, Groups};
use super::signature::{Nibbles, Route};
use super::upcoming::prefetch;
use super::view::{Exclusive, Shared, Storage, View};
use super::words::{Addresses, load};
use crate::simd::{Quad, Register, each};
use crate::stream::Stream;

/// The planes of a call with no more vertices than this are likely to be in a cache.
const CACHED_VERTICES: usize = 1 << 14;

/// How many vertices ahead larger planes are asked for.
const LEAD: usize = 256;

/// Likewise for rows, in bytes.
const ROWS_LEAD: usize = 4096;

/// Consecutive vertices of a call, and at least one. A stream is reached only if the call fills a register.
#[derive(Clone, Copy)]
pub(crate) struct Portion<'a, R> {
    pub(super) call: &'a Call<'a>,
    pub(super) groups: Groups<R>,
    /// Those in the call's signature, or none.
    routes: Nibbles,
}

impl<'a, R: Register> Portion<'a, R> {
    #[inline(always)]
    pub(crate) fn new(call: &'a Call<'a>, range: Range<usize>) -> Self {
        let routes =
            if call.len() < R::LANES { Nibbles::default() } else { call.signature().routes() };
        Self { call, groups: Groups::new(range.start..range.end.min(call.len())), routes }
    }

    #[inline(always)]
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group<R>> + use<R> {
        self.groups.iter()
    }

    #[inline(always)]
    pub(crate) fn call(&self) -> &'a Call<'a> {
        self.call
    }

    /// An input's planes, if it is reached as those.
    #[inline(always)]
    pub(crate) fn planes(&self, input: Stream) -> Option<Arrays<'a, R, Shared, 3>> {
        self.arrays(self.reached_input(input, Route::Planes)?)
    }

    /// An output's packed words (1) or planes (3), if it is reached as those.
    #[inline(always)]
    pub(crate) fn output_arrays<const N: usize>(
        &self,
        output: Stream,
    ) -> Option<Arrays<'a, R, Exclusive, N>> {
        let is_reached = self.routes.has(output, if N == 1 { Route::Words } else { Route::Planes });
        // SAFETY: a stream that has a route is in the call.
        self.arrays(
            (is_reached && output.is_output())
                .then(|| unsafe { self.call.outputs.views.get_unchecked(output) })?,
        )
    }

    #[inline(always)]
    fn reached_input(&self, input: Stream, route: Route) -> Option<&'a View<'a, Shared>> {
        // SAFETY: a stream that has a route is in the call.
        (self.routes.has(input, route) && !input.is_output())
            .then(|| unsafe { self.call.vertices.0.get_unchecked(input) })
    }

    /// The view's route is that of so many arrays.
    #[inline(always)]
    fn arrays<Access: Copy, const N: usize>(
        &self,
        view: &View<'a, Access>,
    ) -> Option<Arrays<'a, R, Access, N>> {
        let arrays = match *view.storage() {
            Storage::Interleaved { first, .. } if N == 1 => [first.cast(); N],
            Storage::Planar(planes) if N == 3 => each!(i < N => planes[i]),
            _ => return None,
        };
        let is_large = N > 1 && self.call.len() > CACHED_VERTICES;
        Some(Arrays { arrays, is_large, groups: self.groups, memory: PhantomData })
    }

    /// A stream of vectors, if it is reached as rows. Nothing may follow the last vector, so that is copied
    /// to `last_row`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn rows<'r>(&self, stream: Stream, last_row: &'r mut Quad) -> Option<Rows<'r, R>>
    where
        'a: 'r,
    {
        let Storage::Interleaved { first, stride, .. } =
            *self.reached_input(stream, Route::Rows)?.storage()
        else {
            return None;
        };
        let fourth = if stream == Stream::Normals { self.call.fourth } else { first };
        let last = (self.groups.last() + R::LANES - 1) * stride;
        // SAFETY: the stream has that vertex, and `fourth` leads to a word of it.
        let ([x, y, z, _], [word, ..]) =
            unsafe { (load::<12>(first.add(last)), load::<4>(fourth.add(last))) };
        *last_row = cast([x, y, z, word]);
        Some(Rows { first, stride, last_row, groups: self.groups })
    }
}

/// `N` arrays, each with a word for each vertex.
pub(crate) struct Arrays<'a, R, Access, const N: usize> {
    arrays: [*mut f32; N],
    is_large: bool,
    groups: Groups<R>,
    memory: PhantomData<&'a Access>,
}

impl<R: Register, Access, const N: usize> Arrays<'_, R, Access, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn start_of(&self, group: Group<R>) -> usize {
        let start = self.groups.start_of(group);
        if self.is_large {
            let _ = each!(i < N => R::prefetch(self.arrays[i].wrapping_add(start + LEAD).cast()));
        }
        start
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read(&self, group: Group<R>) -> [R; N] {
        let at = self.start_of(group);
        // SAFETY: no group starts after the last.
        each!(i < N => unsafe { self.arrays[i].add(at).cast::<R>().read_unaligned() })
    }
}

impl<R: Register, const N: usize> Arrays<'_, R, Exclusive, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write(&self, group: Group<R>, values: [R; N]) {
        let at = self.start_of(group);
        // SAFETY: no group starts after the last.
        let _ = each!(i < N => unsafe { self.arrays[i].add(at).cast::<R>().write_unaligned(values[i]) });
    }
}

/// Vectors of floats, each with a word after it.
pub(crate) struct Rows<'a, R> {
    first: *mut u8,
    stride: usize,
    last_row: &'a Quad,
    groups: Groups<R>,
}

impl<R: Register> Rows<'_, R> {
    #[inline(always)]
    fn address(&self, group: Group<R>) -> *mut u8 {
        self.first.wrapping_add(self.groups.start_of(group) * self.stride)
    }

    /// Asks for the memory a little after a group's: all of it if the stride is 32 or less.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn ask_ahead(&self, group: Group<R>) {
        prefetch::<R>(prefetch::<R>(self.address(group).wrapping_add(ROWS_LEAD), 2), 2);
    }

    /// The x, y and z of a group's vectors, and the words.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read(&self, group: Group<R>) -> [R; 4] {
        let rows = Addresses::new(self.address(group), self.stride);
        let mut last = rows.last::<R>();
        if group.is_last() {
            cold_path();
            last = from_ref(self.last_row).cast();
        }
        // SAFETY: each row is the copy, or a vector that another of the stream's follows.
        unsafe { rows.gather_ending_at::<R, 16, 16>(last) }
    }
}
