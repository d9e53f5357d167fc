//! Runs of vertices as planes of floats: the only layout that a kernel knows.
//!
//! Planar streams are borrowed. Any other is decoded to the stack before the kernel runs, or
//! encoded from there after it, so layouts and lighting do not multiply.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::null_mut;

use super::convert::{Conversion, Decode, Encode};
use super::format::Format;
use super::view::{Storage, View};
use super::{INPUTS, Outputs, STREAMS, Vertices};
use crate::backend::Backend;
use crate::error::Stream;
use crate::simd::{Group, Register, each};

/// The most vertices in a tile that passes through the stack. Its planes stay in the L1 cache.
const TILE: usize = 256;

/// Room for every channel of every stream at half a tile, and for most calls at a whole one.
const SCRATCH_FLOATS: usize = 4 * STREAMS.len() * TILE / 2;

#[repr(C, align(64))]
struct Stack(MaybeUninit<[f32; SCRATCH_FLOATS]>);

/// What a kernel asks of its tiles.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// The vertices that it works on at once, a power of two up to 64. No tile is shorter.
    pub(crate) group: usize,
    /// Whether it passes over a tile more than once, so that tiles must stay in the cache.
    pub(crate) revisits: bool,
}

/// Each pointer is null, or valid for `len` floats: readable for an input, writable for an
/// output. No output plane overlaps an input plane.
pub(crate) struct Tile {
    planes: [[*mut f32; 4]; STREAMS.len()],
    len: usize,
}

impl Tile {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// `N` channels of an input from `first`, if the call has them.
    #[inline(always)]
    pub(crate) fn input<const N: usize>(
        &self,
        stream: Stream,
        first: usize,
    ) -> Option<Planes<'_, N, false>> {
        assert!((stream as usize) < INPUTS);
        Planes::new(&self.planes[stream as usize], first, self.len)
    }

    /// `N` channels of an output from `first`, if the call has them.
    #[inline(always)]
    pub(crate) fn output<const N: usize>(
        &self,
        stream: Stream,
        first: usize,
    ) -> Option<Planes<'_, N, true>> {
        assert!(stream as usize >= INPUTS);
        Planes::new(&self.planes[stream as usize], first, self.len)
    }

    /// Where each group of `lanes` vertices starts.
    ///
    /// Groups overlap at the end so that none is partial, and at the start of a long tile so that
    /// the rest store whole cache lines. A vertex that is lit twice gets the same bits twice.
    #[inline(always)]
    pub(crate) fn groups(&self, lanes: usize) -> Groups {
        let past_line = self.planes[Stream::Output as usize][0].addr() % 64 / 4;
        let skew = if self.len > TILE { past_line % lanes } else { 0 };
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
        if self.at >= self.last + self.lanes {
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
        let pointers: [_; N] = each!(i < N => channels[first + i]);
        (!pointers[N - 1].is_null()).then_some(Self { pointers, len, tile: PhantomData })
    }

    /// Asks for the lines of the group that is a tile ahead of the one at `at`.
    #[inline(always)]
    pub(crate) fn prefetch<R: Register, const K: usize>(self, at: usize) {
        let ahead = at + TILE;
        let _ = each!(plane < N => each!(k < K => if k * R::LANES % 16 == 0 {
            R::prefetch(self.pointers[plane].wrapping_add(ahead + k * R::LANES).cast());
        }));
    }

    #[inline(always)]
    pub(crate) fn load<R: Register, const K: usize>(self, at: usize) -> [Group<R, K>; N] {
        assert!(self.len >= K * R::LANES && at <= self.len - K * R::LANES);
        // SAFETY: each plane has `len` floats, and these lie within them.
        each!(plane < N => Group(each!(k < K => unsafe { R::load(self.pointers[plane].add(at + k * R::LANES)) })))
    }
}

impl<const N: usize> Planes<'_, N, true> {
    #[inline(always)]
    pub(crate) fn store<R: Register, const K: usize>(self, at: usize, values: [Group<R, K>; N]) {
        assert!(self.len >= K * R::LANES && at <= self.len - K * R::LANES);
        let _ = each!(plane < N => each!(k < K => {
                // SAFETY: each plane has `len` writable floats, and these lie within them.
                unsafe { values[plane].0[k].store(self.pointers[plane].add(at + k * R::LANES)) }; }));
    }
}

/// One stream's planes on the stack.
#[derive(Clone, Copy)]
pub(super) struct Scratch<'a> {
    channels: &'a [*mut f32; 4],
    len: usize,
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

/// A stream of the call, and how a tile comes by it.
#[derive(Clone, Copy)]
struct Route<'a> {
    view: &'a View<'a>,
    index: usize,
    channels: usize,
    /// The caller's planes, where the kernel can use them as they are.
    borrowed: Option<&'a [*mut f32; 4]>,
}

/// Runs `kernel` over every vertex.
///
/// # Panics
/// If the streams have not passed [`check_stream`](super::check_stream).
pub(crate) fn for_each_tile(
    backend: Backend,
    vertices: &Vertices<'_>,
    outputs: &Outputs<'_>,
    tiling: Tiling,
    kernel: &mut dyn FnMut(&Tile),
) {
    let (len, group) = (outputs.len(), tiling.group);
    let mut routes = smallvec::SmallVec::<[Route<'_>; STREAMS.len()]>::new();
    let mut staged_planes = 0;
    for (index, view) in vertices.0.iter().chain(&outputs.0).enumerate() {
        let Some(view) = view else { continue };
        assert!(view.len().is_none_or(|count| count == len));
        let is_output = index >= INPUTS;
        let channels = if is_output { view.channels_written() } else { view.channels() };
        let as_it_is = len >= group && !view.handling.srgb && !view.handling.add;
        let overlaps = || vertices.0.iter().flatten().any(|input| view.planes_overlap(input));
        let borrowed = match view.storage() {
            Storage::Planar(planes) if as_it_is && !(is_output && overlaps()) => Some(planes),
            _ => None,
        };
        staged_planes += if borrowed.is_none() { channels } else { 0 };
        routes.push(Route { view, index, channels, borrowed });
    }

    let longest = match staged_planes {
        0 if !tiling.revisits => len,
        planes if planes * TILE <= SCRATCH_FLOATS => TILE,
        _ => TILE / 2,
    };
    let pitch = longest.min(len.next_multiple_of(group));
    let mut stack = Stack(MaybeUninit::uninit());
    let mut free = stack.0.as_mut_ptr().cast::<f32>();
    assert!(staged_planes * pitch <= SCRATCH_FLOATS);
    // SAFETY: just checked to fit. Zeroed, the planes are valid to read, padding and all.
    unsafe { free.write_bytes(0, staged_planes * pitch) };

    let mut tile = Tile { planes: [[null_mut(); 4]; STREAMS.len()], len: 0 };
    for route in routes.iter().filter(|route| route.borrowed.is_none()) {
        for plane in &mut tile.planes[route.index][..route.channels] {
            *plane = free;
            free = free.wrapping_add(pitch);
        }
    }

    let mut start = 0;
    while start < len {
        // A tile gives up a group rather than leave the last one less than that.
        let left = len - start;
        let count = match left.checked_sub(longest) {
            None | Some(0) => left,
            Some(rest) if rest < group => longest - group,
            Some(_) => longest,
        };
        tile.len = count.max(group);
        let conversion = |route: &Route<'_>, tile: &Tile, decode: bool| {
            let planes = Scratch { channels: &tile.planes[route.index], len: pitch };
            let conversion = Conversion { view: route.view, start, count, planes };
            if decode { backend.run(Decode(conversion)) } else { backend.run(Encode(conversion)) }
        };

        for route in &routes {
            match route.borrowed {
                Some(planes) => {
                    for (to, plane) in
                        tile.planes[route.index][..route.channels].iter_mut().zip(planes)
                    {
                        *to = plane.wrapping_add(start);
                    }
                }
                None if route.index < INPUTS => conversion(route, &tile, true),
                None => {}
            }
        }
        kernel(&tile);
        for route in routes.iter().filter(|route| route.index >= INPUTS && route.borrowed.is_none())
        {
            conversion(route, &tile, false);
        }
        start += count;
    }
}
