//! From planes of floats to each format.

use core::ops::Range;

use super::tile::{Plane, Slot, Tile};
use crate::simd::{Register, each};
use crate::streams::{Exclusive, View};

/// One channel: a plane, or the same value for every vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Channel {
    Plane(Plane),
    Constant(f32),
}

impl Channel {
    #[inline(always)]
    pub(super) fn of<R: Register>(self, slot: Slot<'_, R>) -> R {
        match self {
            Self::Plane(plane) => slot.get(plane),
            Self::Constant(value) => R::splat(value),
        }
    }
}

/// Writes `channels` floats of each element: from the planes at `from`, and the fourth from its own.
#[inline(always)]
pub(crate) fn floats<R: Register>(
    tile: &Tile<'_, R>,
    to: &View<'_, Exclusive>,
    range: &Range<usize>,
    channels: usize,
    from: [Plane; 2],
) {
    match channels {
        _ if to.planes().is_some() => {
            for plane in 0..channels {
                words(
                    tile,
                    to,
                    range,
                    plane,
                    if plane == 3 { from[1] } else { from[0].plus(plane) },
                );
            }
        }
        3 => some_floats::<R, 3, 12>(tile, to, range, 0, from),
        4 => some_floats::<R, 4, 16>(tile, to, range, 0, from),
        _ => words(tile, to, range, 0, from[0]),
    }
}

#[inline(never)]
fn words<R: Register>(
    tile: &Tile<'_, R>,
    to: &View<'_, Exclusive>,
    range: &Range<usize>,
    plane: usize,
    from: Plane,
) {
    some_floats::<R, 1, 4>(tile, to, range, plane, [from; 2]);
}

#[inline(always)]
fn some_floats<R: Register, const N: usize, const BYTES: usize>(
    tile: &Tile<'_, R>,
    to: &View<'_, Exclusive>,
    range: &Range<usize>,
    plane: usize,
    from: [Plane; 2],
) {
    entered!({
        let writer = to.strip(range, plane).writer::<R, BYTES>();
        for (index, slot) in tile.all().enumerate() {
            writer.write(index, each!(i < 4 => channel(slot, from, i % N)));
        }
    });
}

#[inline(always)]
fn channel<R: Register>(slot: Slot<'_, R>, [first, fourth]: [Plane; 2], index: usize) -> R {
    if index == 3 { slot.get(fourth) } else { slot.channel(first, index) }
}

/// Packs three planes and an alpha into the first of those planes.
#[inline(always)]
pub(crate) fn pack<R: Register>(tile: &Tile<'_, R>, color: Plane, alpha: Channel, is_bgra: bool) {
    entered!({
        for slot in tile.all() {
            let [r, g, b] = slot.load(color);
            slot.set(color, R::pack_unorm8([r, g, b, alpha.of(slot)], is_bgra));
        }
    });
}

/// Writes a plane as bytes, with 255 for 1.
#[inline(always)]
pub(crate) fn bytes<R: Register>(
    tile: &Tile<'_, R>,
    to: &View<'_, Exclusive>,
    range: &Range<usize>,
    from: Plane,
) {
    entered!({
        let writer = to.strip(range, 0).writer::<R, 1>();
        for (index, slot) in tile.all().enumerate() {
            writer.write(index, [R::pack_unorm8([slot.get(from); 4], false); 4]);
        }
    });
}
