//! The caller's memory, where the light loop can use it as it lies.

#![allow(unsafe_code)]

use core::hint::cold_path;
use core::hint::unreachable_unchecked;
use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::{cast, cast_slice};

use super::call::Call;
use super::input::Vertices;
use super::outputs::Outputs;
use super::signature::{Nibbles, Route};
use super::view::{Shared, Storage, View};
use super::words::load;
use crate::simd::{Pair, Register, each};
use crate::stream::Stream;

/// A call, and those of its streams that the light loop reaches without a tile.
#[derive(Clone, Copy)]
pub(crate) struct Unstaged<'a> {
    vertices: &'a Vertices<'a>,
    outputs: &'a Outputs<'a>,
    fourth: *const u8,
    len: usize,
    /// Some of those in the call's signature.
    routes: Nibbles,
}

impl<'a> Unstaged<'a> {
    #[inline(always)]
    pub(crate) fn new(call: &Call<'a>, reached: Nibbles) -> Self {
        let &Call { vertices, outputs, fourth, .. } = call;
        Self {
            vertices,
            outputs,
            fourth,
            len: call.len(),
            routes: call.signature().routes().within(reached),
        }
    }

    /// Returns a function that gives each span of `range` in turn. A register that would pass its end
    /// steps back, and ends there. If the first is `lone`, both its registers are the same.
    ///
    /// # Panics
    /// If it reaches a stream, and the call does not fill a register or ends before the range.
    #[inline(always)]
    pub(crate) fn spans<'s, R: Register>(
        &'s self,
        range: &Range<usize>,
        lone: bool,
    ) -> impl FnMut() -> Span<'s, R> + use<'s, 'a, R> {
        let end = range.end.max(R::LANES);
        assert!(end <= self.len || self.routes == Nibbles::default());
        let (last, mut next) =
            (end - R::LANES, [range.start, range.start + if lone { 0 } else { R::LANES }]);
        #[inline(always)]
        move || {
            let starts = each!(i < 2 => next[i].min(last));
            next = [starts[1] + R::LANES, starts[1] + 2 * R::LANES];
            Span { streams: self, starts, lanes: PhantomData }
        }
    }

    /// # Safety
    /// The call has the stream.
    #[inline(always)]
    unsafe fn view(&self, stream: Stream) -> &View<'a, Shared> {
        // SAFETY: passed on from the caller.
        unsafe {
            match stream.is_output() {
                true => self.outputs.views.get_unchecked(stream).as_shared(),
                false => self.vertices.0.get_unchecked(stream),
            }
        }
    }

    /// The first element and the stride.
    ///
    /// # Safety
    /// The call has the stream, and it is interleaved.
    #[inline(always)]
    unsafe fn interleaved(&self, stream: Stream) -> (*mut u8, usize) {
        // SAFETY: passed on from the caller.
        unsafe {
            let Storage::Interleaved { first, stride, .. } = *self.view(stream).storage() else {
                unreachable_unchecked()
            };
            (first, stride)
        }
    }

    /// The `N` arrays of words that a stream is, if it is reached as packed words (1) or planes (3).
    #[inline(always)]
    fn arrays<const N: usize>(&self, stream: Stream) -> Option<[*mut f32; N]> {
        if !self.routes.has(stream, if N == 1 { Route::Packed } else { Route::Planes }) {
            return None;
        }
        // SAFETY: its route says how it lies.
        Some(unsafe {
            match *self.view(stream).storage() {
                Storage::Interleaved { first, .. } if N == 1 => [first.cast(); N],
                Storage::Planar(planes) if N == 3 => each!(i < N => planes[i]),
                _ => unreachable_unchecked(),
            }
        })
    }
}

/// The vertices in a pair of registers. Each stream that is reached has all of them.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a, R> {
    streams: &'a Unstaged<'a>,
    starts: [usize; 2],
    lanes: PhantomData<R>,
}

impl<R: Register> Span<'_, R> {
    /// A stream's packed words (1) or planes (3), if it is reached as those.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn load<const N: usize>(&self, stream: Stream) -> Option<[Pair<R>; N]> {
        let arrays = self.streams.arrays::<N>(stream)?;
        Some(each!(array < N => Pair(each!(i < 2 => {
            // SAFETY: see the type.
            unsafe { arrays[array].add(self.starts[i]).cast::<R>().read_unaligned() }
        }))))
    }

    /// The inverse of [`load`](Self::load), which also takes strided words. Returns whether the
    /// stream is reached.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn store<const N: usize>(&self, stream: Stream, values: [Pair<R>; N]) -> bool {
        assert!(stream.is_output());
        if let Some(arrays) = self.streams.arrays::<N>(stream) {
            let _ = each!(array < N => each!(i < 2 => {
                // SAFETY: see the type. An output may be written.
                unsafe { arrays[array].add(self.starts[i]).cast::<R>().write_unaligned(values[array].0[i]) }
            }));
        } else if N == 1 && self.streams.routes.has(stream, Route::Strided) {
            cold_path();
            // SAFETY: likewise.
            unsafe {
                let (first, stride) = self.streams.interleaved(stream);
                let _ = each!(i < 2 => scatter(values[0].0[i], first.add(self.starts[i] * stride), stride));
            }
        } else {
            return false;
        }
        true
    }

    /// The x, y and z of each vector and the word that follows it, if the stream is reached as rows.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn rows(&self, stream: Stream) -> Option<[Pair<R>; 4]> {
        if !self.streams.routes.has(stream, Route::Rows) {
            return None;
        }
        // SAFETY: rows are interleaved.
        let (first, stride) = unsafe { self.streams.interleaved(stream) };
        let fourth = if stream == Stream::Normals { self.streams.fourth } else { first };
        let [a, b] = each!(i < 2 => {
            let start = first.wrapping_add(self.starts[i] * stride);
            let next = |quad: *mut u8| quad.wrapping_add(4 * stride);
            let quads = [start, next(start), next(next(start)), next(next(next(start)))];
            R::transpose(each!(row < 4 => R::from_quads(each!(quad < 4 => {
                let from = quads[quad].wrapping_add(row * stride);
                // SAFETY: see the type. Only a register's last vertex can be the last of all.
                cast(unsafe {
                    match 4 * quad + row + 1 {
                        next if next < R::LANES => load::<16>(from),
                        next if next == R::LANES => {
                            let fourth = fourth.add(from.addr() - first.addr());
                            let ([x, y, z, _], [w, ..]) = (load::<12>(from), load::<4>(fourth));
                            [x, y, z, w]
                        }
                        _ => [0; 4],
                    }
                })
            }))))
        });
        Some(each!(word < 4 => Pair([a[word], b[word]])))
    }
}

/// Writes each lane as a word.
///
/// # Safety
/// A register's worth of words are writable from `to`.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn scatter<R: Register>(register: R, mut to: *mut u8, stride: usize) {
    for words in cast_slice::<R, [u32; 4]>(&[register]) {
        let _ = each!(i < 4 => {
            // SAFETY: passed on from the caller.
            unsafe { to.add(i * stride).cast::<u32>().write_unaligned(words[i]) }
        });
        to = to.wrapping_add(4 * stride);
    }
}
