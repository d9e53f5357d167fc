//! A run of vertices as a kernel sees it.
//!
//! Nearly everything is planes of floats, the caller's own or on the stack. The two layouts that
//! most engines use are read and written where they lie, so that their shuffles hide behind the
//! arithmetic: a position followed by its normal, and packed 8-bit colours.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use super::convert::to_unorm8;
use super::format::Format;
use super::{INPUTS, STREAMS};
use crate::error::Stream;
use crate::math::Vec3;
use crate::simd::{Group, Register, each};

/// The most vertices in a tile that passes through the stack. Its planes stay in the L1 cache.
pub(super) const TILE: usize = 256;

const CACHE_LINE: usize = 64;

/// Each pointer is null, or valid for `len` vertices: readable for an input, writable for an
/// output. No output overlaps an input. `tiling.rs` makes every tile, and sees to that.
pub(crate) struct Tile {
    pub(super) len: usize,
    pub(super) planes: [[*mut f32; 4]; STREAMS.len()],
    /// In place of the planes of positions and normals: six floats per vertex.
    pub(super) geometry: Strided,
    /// In place of the main output's planes: four bytes per vertex, in this format.
    pub(super) bytes: (*mut f32, Format),
    /// Memory that will be converted for the next tile.
    pub(super) upcoming: [Strided; 3],
    pub(super) upcoming_count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Strided {
    pub(super) first: *const u8,
    pub(super) stride: usize,
}

impl Strided {
    pub(super) const NONE: Self = Self { first: null(), stride: 0 };

    #[inline(always)]
    fn prefetch<R: Register>(self, at: usize, lanes: usize) {
        let mut offset = at * self.stride;
        while offset < (at + lanes) * self.stride {
            R::prefetch(self.first.wrapping_add(offset));
            offset += CACHE_LINE.max(self.stride);
        }
    }
}

impl Tile {
    pub(super) const EMPTY: Self = Self {
        len: 0,
        planes: [[null_mut(); 4]; STREAMS.len()],
        geometry: Strided::NONE,
        bytes: (null_mut(), Format::Rgba8),
        upcoming: [Strided::NONE; 3],
        upcoming_count: 0,
    };

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// `N` channels of an input from `first`, if the tile has them as planes.
    #[inline(always)]
    pub(crate) fn input<const N: usize>(
        &self,
        stream: Stream,
        first: usize,
    ) -> Option<Planes<'_, N, false>> {
        assert!((stream as usize) < INPUTS);
        Planes::new(&self.planes[stream as usize], first, self.len)
    }

    /// `N` channels of an output from `first`, if the tile has them as planes.
    #[inline(always)]
    pub(crate) fn output<const N: usize>(
        &self,
        stream: Stream,
        first: usize,
    ) -> Option<Planes<'_, N, true>> {
        assert!(stream as usize >= INPUTS);
        Planes::new(&self.planes[stream as usize], first, self.len)
    }

    /// A group's positions and normals, where the tile has no planes for them.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn geometry<R: Register, const K: usize>(
        &self,
        at: usize,
    ) -> [Vec3<Group<R, K>>; 2] {
        let Strided { first, stride } = self.geometry;
        assert!(!first.is_null());
        assert!(self.len >= K * R::LANES && at <= self.len - K * R::LANES);
        // SAFETY: `len` vertices have six floats each, and these lie within them.
        let floats = each!(k < K => unsafe { R::gather_six(first.add((at + k * R::LANES) * stride), stride) });
        each!(vector < 2 => Vec3(each!(axis < 3 => Group(each!(k < K => floats[k][3 * vector + axis])))))
    }

    /// One vertex's normal.
    pub(crate) fn normal(&self, index: usize) -> [f32; 3] {
        assert!(index < self.len);
        let Strided { first, stride } = self.geometry;
        // SAFETY: the vertex is one of `len`, in whichever of the two layouts the tile has.
        unsafe {
            match self.input::<3>(Stream::Normals, 0) {
                Some(planes) => each!(axis < 3 => planes.pointers[axis].add(index).read()),
                None => {
                    assert!(!first.is_null());
                    first.add(index * stride + 12).cast::<[f32; 3]>().read_unaligned()
                }
            }
        }
    }

    /// Whether `output` is three planes, and there is nothing to [`prefetch`](Self::prefetch).
    #[inline(always)]
    pub(crate) fn is_plain(&self, output: Stream) -> bool {
        let [.., blue, alpha] = self.planes[output as usize];
        !blue.is_null()
            && alpha.is_null()
            && self.geometry.first.is_null()
            && self.upcoming_count == 0
    }

    /// Whether the main output is written by [`store_bytes`](Self::store_bytes).
    #[inline(always)]
    pub(crate) fn has_bytes(&self) -> bool {
        !self.bytes.0.is_null()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn store_bytes<R: Register, const K: usize>(
        &self,
        at: usize,
        color: Vec3<Group<R, K>>,
        alpha: Group<R, K>,
    ) {
        let ((words, format), [r, g, b]) = (self.bytes, color.0);
        let [first, third] = if format == Format::Bgra8 { [b, r] } else { [r, b] };
        let packed = each!(k < K => to_unorm8(each!(byte < 4 => Group([[first, g, third, alpha][byte].0[k]]))));
        let plane = Planes::<1, true>::new(&[words; 4], 0, self.len).expect("the tile has bytes");
        plane.store(at, [Group(packed)]);
    }

    /// Asks for the caller's interleaved memory a tile ahead of the group at `at`. Done from the
    /// lighting loop, its latency hides behind the arithmetic.
    #[inline(always)]
    pub(crate) fn prefetch<R: Register>(&self, at: usize, lanes: usize) {
        self.geometry.prefetch::<R>(at + TILE, lanes);
        for upcoming in &self.upcoming[..self.upcoming_count] {
            upcoming.prefetch::<R>(at, lanes);
        }
    }

    /// Where each group of `lanes` vertices starts.
    ///
    /// Groups overlap at the end so that none is partial, and at the start of a long tile so that
    /// the rest store whole cache lines. A vertex that is lit twice gets the same bits twice.
    #[inline(always)]
    pub(crate) fn groups(&self, lanes: usize) -> Groups {
        let output = self.planes[Stream::Output as usize][0].addr() | self.bytes.0.addr();
        let skew = if self.len > 4 * TILE { output % CACHE_LINE / 4 % lanes } else { 0 };
        Groups { at: 0, following: lanes - skew, lanes, last: self.len - lanes }
    }
}

pub(crate) struct Groups {
    at: usize,
    following: usize,
    lanes: usize,
    last: usize,
}

impl Iterator for Groups {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.at == usize::MAX {
            return None;
        }
        let at = self.at.min(self.last);
        self.at = if at == self.last { usize::MAX } else { self.following };
        self.following += self.lanes;
        Some(at)
    }
}

/// `N` planes of one length.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a, const N: usize, const WRITABLE: bool> {
    pointers: [*mut f32; N],
    len: usize,
    tile: PhantomData<&'a Tile>,
}

impl<const N: usize, const WRITABLE: bool> Planes<'_, N, WRITABLE> {
    #[inline(always)]
    fn new(channels: &[*mut f32; 4], first: usize, len: usize) -> Option<Self> {
        // Channels are filled from the first, so the last answers for all.
        let pointers = each!(i < N => channels[first + i]);
        if pointers[N - 1].is_null() {
            None
        } else {
            Some(Self { pointers, len, tile: PhantomData })
        }
    }

    #[inline(always)]
    pub(crate) fn load<R: Register, const K: usize>(self, at: usize) -> [Group<R, K>; N] {
        assert!(self.len >= K * R::LANES && at <= self.len - K * R::LANES);
        each!(plane < N => Group(each!(k < K => {
            // SAFETY: each plane has `len` floats, and these lie within them.
            unsafe { R::load(self.pointers[plane].add(at + k * R::LANES)) }
        })))
    }
}

impl<const N: usize> Planes<'_, N, true> {
    #[inline(always)]
    pub(crate) fn store<R: Register, const K: usize>(self, at: usize, values: [Group<R, K>; N]) {
        assert!(self.len >= K * R::LANES && at <= self.len - K * R::LANES);
        let _ = each!(plane < N => each!(k < K => {
            // SAFETY: each plane has `len` writable floats, and these lie within them.
            unsafe { values[plane].0[k].store(self.pointers[plane].add(at + k * R::LANES)) }
        }));
    }
}

/// One stream's planes on the stack, padded to whole registers.
#[derive(Clone, Copy)]
pub(super) struct Scratch<'a> {
    pub(super) channels: &'a [*mut f32; 4],
    pub(super) len: usize,
}

impl<'a> Scratch<'a> {
    #[inline(always)]
    pub(super) fn channels<const N: usize>(self, first: usize) -> Planes<'a, N, true> {
        Planes::new(self.channels, first, self.len).expect("each channel in use has a plane")
    }

    /// The colour planes, in the order of an 8-bit format's bytes.
    #[inline(always)]
    pub(super) fn in_byte_order<const N: usize>(self, format: Format) -> Planes<'a, N, true> {
        let mut planes = self.channels::<N>(0);
        if format == Format::Bgra8 {
            planes.pointers.swap(0, 2);
        }
        planes
    }
}
