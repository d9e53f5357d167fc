//! Cutting a call into tiles.
//!
//! A stream that a [`Tile`] can point into is borrowed. Any other is decoded to the stack before
//! the kernel runs, or encoded from there after it, so layouts and lighting do not multiply.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ptr::null_mut;

use super::convert::{Conversion, Decode, Encode};
use super::format::{Format, Handling};
use super::tile::{Scratch, Strided, TILE, Tile};
use super::view::{Storage, View};
use super::{INPUTS, STREAMS, StreamSet, Streams};
use crate::backend::Backend;
use crate::error::Stream;
use crate::simd::each;

/// Room for every channel of every stream at half a tile, and for most calls at a whole one.
const SCRATCH_FLOATS: usize = 4 * STREAMS.len() * TILE / 2;

#[repr(C, align(64))]
struct Stack(MaybeUninit<[f32; SCRATCH_FLOATS]>);

/// What a kernel asks of its tiles.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// The vertices that it works on at once, a power of two up to 64. No tile is shorter.
    pub(crate) group: usize,
    /// The most vertices in a tile, for a kernel that passes over each more than once.
    pub(crate) revisited: Option<usize>,
    /// Whether it uses [`Tile::geometry`] and [`Tile::store_bytes`], and not just planes.
    pub(crate) takes_interleaved: bool,
}

/// How a tile comes by each stream of the call.
#[derive(Default)]
struct Routes {
    planes: StreamSet,
    geometry: bool,
    bytes: bool,
    staged: StreamSet,
}

impl Routes {
    #[inline]
    fn new(streams: &Streams<'_>, tiling: Tiling) -> Self {
        let mut routes = Self { staged: streams.present, ..Self::default() };
        if streams.len < tiling.group {
            return routes;
        }
        for index in streams.present {
            let view = streams.view(index);
            let Handling { srgb, keep_alpha, add } = view.handling;
            if srgb || add || index >= INPUTS && streams.overlaps_input_plane(view) {
                continue;
            }
            match view.storage() {
                Storage::Planar(_) => routes.planes.insert(index),
                Storage::Interleaved { stride: 4, .. }
                    if tiling.takes_interleaved
                        && index == Stream::Output as usize
                        && !keep_alpha =>
                {
                    routes.bytes = matches!(view.format(), Format::Rgba8 | Format::Bgra8);
                    if !routes.bytes {
                        continue;
                    }
                }
                _ => continue,
            }
            routes.staged.remove(index);
        }

        let (positions, normals) = (Stream::Positions as usize, Stream::Normals as usize);
        if tiling.takes_interleaved
            && streams.present.contains(positions)
            && streams.view(positions).runs_into(streams.view(normals))
        {
            routes.geometry = true;
            routes.staged.remove(positions);
            routes.staged.remove(normals);
        }
        routes
    }
}

/// Runs `kernel` over every vertex.
pub(crate) fn for_each_tile(
    backend: Backend,
    streams: &Streams<'_>,
    tiling: Tiling,
    kernel: &mut dyn FnMut(&Tile),
) {
    let (len, group, routes) = (streams.len, tiling.group, Routes::new(streams, tiling));
    let channels = |index: usize| {
        let view = streams.view(index);
        if index < INPUTS { view.format().channels() } else { view.channels_written() }
    };
    let staged_planes: usize = routes.staged.map(channels).sum();
    let longest = match staged_planes {
        0 => len,
        planes if planes * TILE <= SCRATCH_FLOATS => TILE,
        _ => TILE / 2,
    };
    let longest = longest.min(tiling.revisited.unwrap_or(len).max(2 * group));
    let pitch = (longest.min(len) + group - 1) & !(group - 1);

    let (mut stack, mut tile) = (Stack(MaybeUninit::uninit()), Tile::EMPTY);
    let mut free = stack.0.as_mut_ptr().cast::<f32>();
    if staged_planes > 0 {
        assert!(staged_planes * pitch <= SCRATCH_FLOATS);
        // SAFETY: just checked to fit. Zeroed, the planes are valid to read, padding and all.
        unsafe { free.write_bytes(0, staged_planes * pitch) };
    }
    for index in routes.staged {
        let used = channels(index);
        tile.planes[index] =
            each!(i < 4 => if i < used { free.wrapping_add(i * pitch) } else { null_mut() });
        free = free.wrapping_add(used * pitch);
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
        borrow(&mut tile, streams, &routes, start);
        if count < len {
            look_ahead(&mut tile, routes.staged.map(|index| streams.view(index)), start + count);
        }

        let conversion = |index: usize| {
            let planes = Scratch { channels: &tile.planes[index], len: pitch };
            Conversion { view: streams.view(index), start, count, planes }
        };
        routes.staged.inputs().for_each(|index| backend.run(Decode(conversion(index))));
        kernel(&tile);
        routes.staged.outputs().for_each(|index| backend.run(Encode(conversion(index))));
        start += count;
    }
}

/// Points the tile into the caller's memory, from the vertex `start`.
#[inline]
fn borrow(tile: &mut Tile, streams: &Streams<'_>, routes: &Routes, start: usize) {
    for index in routes.planes {
        let view = streams.view(index);
        if let Storage::Planar(planes) = view.storage() {
            let has_alpha = index < INPUTS || view.channels_written() == 4;
            let moved =
                |plane: *mut f32| if plane.is_null() { plane } else { plane.wrapping_add(start) };
            let alpha = if has_alpha { moved(planes[3]) } else { null_mut() };
            tile.planes[index] = [moved(planes[0]), moved(planes[1]), moved(planes[2]), alpha];
        }
    }
    if routes.geometry
        && let Some(vertices) = streams.view(Stream::Positions as usize).interleaved_at(start)
    {
        tile.geometry = vertices;
    }
    let output = streams.view(Stream::Output as usize);
    if routes.bytes
        && let Some(colors) = output.interleaved_at(start)
    {
        tile.bytes = (colors.first.cast_mut().cast(), output.format());
    }
}

fn look_ahead<'a>(tile: &mut Tile, staged: impl Iterator<Item = &'a View<'a>>, next: usize) {
    let mut known = 0;
    for stream in staged.filter_map(|view| view.interleaved_at(next)) {
        // Fields of the same vertices share their cache lines.
        let shares =
            |other: &Strided| other.first.addr().abs_diff(stream.first.addr()) < stream.stride;
        if known < tile.upcoming.len()
            && !shares(&tile.geometry)
            && !tile.upcoming[..known].iter().any(shares)
        {
            tile.upcoming[known] = stream;
            known += 1;
        }
    }
    tile.upcoming_count = known;
}
