//! The caller's memory, where the light loop can use it as it lies.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use bytemuck::cast;

use super::format::Format;
use super::view::{Exclusive, Shared, Storage, View};
use super::words::{WIDEST_ROW_STRIDE, load};
use crate::simd::{MAX_LANES, Pair, Register, each};

/// The vertices in a pair of registers.
#[derive(Clone, Copy)]
pub(crate) struct Span<R> {
    /// Of each register. Neither passes `end`.
    starts: [usize; 2],
    end: usize,
    lanes: PhantomData<R>,
}

impl<R: Register> Span<R> {
    /// From this vertex on. A register that would pass `end` steps back, and ends there.
    #[inline(always)]
    pub(crate) fn new(first: usize, end: usize) -> Self {
        let end = end.max(R::LANES);
        let last = end - R::LANES;
        Self { starts: [first.min(last), (first + R::LANES).min(last)], end, lanes: PhantomData }
    }
}

/// `N` arrays of `len` words, or nothing.
#[derive(Clone, Copy)]
pub(crate) struct Arrays<'a, Access, const N: usize> {
    firsts: [*mut f32; N],
    len: usize,
    memory: PhantomData<&'a Access>,
}

/// `len` vectors of three floats, or nothing. Each but the last is followed by
/// a word that may be read.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    first: *const u8,
    /// With the same stride, it leads to a valid word for each vertex, the last included.
    fourth: *const u8,
    stride: usize,
    len: usize,
    memory: PhantomData<&'a [u8]>,
}

impl<'a, Access: Copy> View<'a, Access> {
    /// Its first three planes. This and the next two give nothing for a stream that is shorter than
    /// a register.
    #[inline(always)]
    pub(crate) fn planes(&self) -> Option<Arrays<'a, Access, 3>> {
        match *self.storage() {
            Storage::Planar([x, y, z, _]) if !z.is_null() => self.arrays([x, y, z]),
            _ => None,
        }
    }

    /// Its elements, if they are packed words.
    #[inline(always)]
    pub(crate) fn words(&self) -> Option<Arrays<'a, Access, 1>> {
        match *self.storage() {
            Storage::Interleaved { first, stride: 4 } if self.format().size() == 4 => {
                self.arrays([first.cast()])
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn arrays<const N: usize>(&self, firsts: [*mut f32; N]) -> Option<Arrays<'a, Access, N>> {
        let len = self.len()?;
        (len >= MAX_LANES).then_some(Arrays { firsts, len, memory: PhantomData })
    }
}

impl<'a> View<'a, Shared> {
    #[inline(always)]
    pub(crate) fn rows(&self) -> Option<Rows<'a>> {
        let Storage::Interleaved { first, stride } = *self.storage() else { return None };
        let len = self.len().filter(|&len| len >= MAX_LANES)?;
        let suits = matches!(self.format(), Format::F32x3 | Format::F32x4)
            && (12..=WIDEST_ROW_STRIDE).contains(&stride);
        suits.then_some(Rows { first, fourth: first, stride, len, memory: PhantomData })
    }
}

impl<Access, const N: usize> Arrays<'_, Access, N> {
    pub(crate) const EMPTY: Self = Self { firsts: [null_mut(); N], len: 0, memory: PhantomData };

    /// `None` unless it has the span's vertices.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn load<R: Register>(&self, span: &Span<R>) -> Option<[Pair<R>; N]> {
        if span.end > self.len {
            return None;
        }
        Some(each!(array < N => Pair(each!(i < 2 => {
            // SAFETY: no register of the span passes `len`.
            unsafe { self.firsts[array].add(span.starts[i]).cast::<R>().read_unaligned() }
        }))))
    }

    /// Whether one of its arrays is also one of the other's.
    #[inline(always)]
    pub(crate) fn meets<Other, const M: usize>(&self, other: &Arrays<'_, Other, M>) -> bool {
        self.len != 0 && self.firsts.iter().any(|first| other.firsts.contains(first))
    }
}

impl<const N: usize> Arrays<'_, Exclusive, N> {
    /// Returns whether it has the span's vertices.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn store<R: Register>(&self, span: &Span<R>, values: [Pair<R>; N]) -> bool {
        if span.end > self.len {
            return false;
        }
        let _ = each!(array < N => {
            let first = self.firsts[array];
            // SAFETY: no register of the span passes `len`.
            each!(i < 2 => unsafe { first.add(span.starts[i]).cast::<R>().write_unaligned(values[array].0[i]) })
        });
        true
    }
}

impl<'a> Rows<'a> {
    pub(crate) const EMPTY: Self =
        Self { first: null(), fourth: null(), stride: 0, len: 0, memory: PhantomData };

    /// As [`View::address`].
    #[inline]
    pub(crate) fn address(&self, vertex: usize) -> Option<(*const u8, usize)> {
        (self.len != 0).then(|| (self.first.wrapping_add(vertex * self.stride), self.stride))
    }

    /// Takes the elements of `next` for its fourth words, if those are what follows its vectors.
    #[inline(always)]
    pub(crate) fn join(&mut self, next: &View<'a, Shared>) -> bool {
        let Storage::Interleaved { first, stride } = *next.storage() else { return false };
        let follows = first.cast_const() == self.first.wrapping_add(12)
            && (stride, next.len(), next.format().size()) == (self.stride, Some(self.len), 4);
        if follows {
            self.fourth = first;
        }
        follows
    }

    /// The x, y and z of each vector. The fourth words mean something only if they were
    /// [joined](Self::join). `None` unless it has the span's vertices.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn load<R: Register>(&self, span: &Span<R>) -> Option<[Pair<R>; 4]> {
        if span.end > self.len {
            return None;
        }
        let [a, b] = each!(i < 2 => {
            let first = self.first.wrapping_add(span.starts[i] * self.stride);
            let next = |quad: *const u8| quad.wrapping_add(4 * self.stride);
            let quads = [first, next(first), next(next(first)), next(next(next(first)))];
            R::transpose(each!(row < 4 => R::from_quads(each!(quad < 4 => {
                let from = quads[quad].wrapping_add(row * self.stride);
                // SAFETY: no register of the span passes `len`, and only its last vertex can be
                // the last of all.
                cast(unsafe {
                    match 4 * quad + row + 1 {
                        next if next < R::LANES => load::<16>(from),
                        next if next == R::LANES => {
                            let fourth = self.fourth.wrapping_add(from.addr() - self.first.addr());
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
