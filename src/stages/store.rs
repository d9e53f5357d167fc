//! From planes of floats to each format.

use super::run::Run;
use super::tile::{Plane, Slot, Tile};
use crate::simd::{Register, each};
use crate::stream::Stream;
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
pub(crate) fn floats<R: Register>(run: &Run<'_, R>, to: Stream, channels: usize, from: [Plane; 2]) {
    let to = run.output(to);
    match channels {
        _ if to.planes().is_some() => {
            for plane in 0..channels {
                words(run, to, plane, if plane == 3 { from[1] } else { from[0].plus(plane) });
            }
        }
        3 => entered!(write::<R, 12>(
            run,
            to,
            0,
            #[inline(always)]
            |slot| each!(i < 4 => channel(slot, from, i % 3))
        )),
        4 => entered!(write::<R, 16>(
            run,
            to,
            0,
            #[inline(always)]
            |slot| each!(i < 4 => channel(slot, from, i))
        )),
        _ => words(run, to, 0, from[0]),
    }
}

#[inline(never)]
fn words<R: Register>(run: &Run<'_, R>, to: &View<'_, Exclusive>, plane: usize, from: Plane) {
    entered!(write::<R, 4>(
        run,
        to,
        plane,
        #[inline(always)]
        |slot| [slot.get(from); 4]
    ))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn write<R: Register, const BYTES: usize>(
    run: &Run<'_, R>,
    to: &View<'_, Exclusive>,
    plane: usize,
    words: impl Fn(Slot<'_, R>) -> [R; 4],
) {
    let strip = to.strip(&run.range, plane);
    let _ = each!(is_full < 2 => if run.is_full() == (is_full == 1) {
        let mut writer = strip.writer::<R, BYTES>(is_full == 1);
        for slot in run.tile.all() {
            writer.write(words(slot));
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
pub(crate) fn bytes<R: Register>(run: &Run<'_, R>, to: Stream, from: Plane) {
    entered!(write::<R, 1>(
        run,
        run.output(to),
        0,
        #[inline(always)]
        |slot| [R::pack_unorm8([slot.get(from); 4], false); 4]
    ))
}
