//! From planes of floats to each format.

use super::run::Run;
use super::tile::{Plane, Slot};
use crate::simd::{Register, each};
use crate::stream::Stream;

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
    let is_planar = run.streams.call().view(to).is_some_and(|view| view.planes().is_some());
    match channels {
        _ if is_planar => {
            for plane in 0..channels {
                words(run, to, plane, if plane == 3 { from[1] } else { from[0].plus(plane) });
            }
        }
        3 => entered!(run.write::<12>(
            to,
            0,
            0,
            #[inline(always)]
            |slot| each!(i < 4 => channel(slot, from, i % 3))
        )),
        4 => entered!(run.write::<16>(
            to,
            0,
            0,
            #[inline(always)]
            |slot| each!(i < 4 => channel(slot, from, i))
        )),
        _ => words(run, to, 0, from[0]),
    }
}

#[inline(never)]
fn words<R: Register>(run: &Run<'_, R>, to: Stream, plane: usize, from: Plane) {
    entered!(run.write::<4>(
        to,
        plane,
        0,
        #[inline(always)]
        |slot| [slot.get(from); 4]
    ))
}

#[inline(always)]
fn channel<R: Register>(slot: Slot<'_, R>, [first, fourth]: [Plane; 2], index: usize) -> R {
    if index == 3 { slot.get(fourth) } else { slot.channel(first, index) }
}

/// Writes a plane as bytes, with 255 for 1.
#[inline(always)]
pub(crate) fn bytes<R: Register>(run: &Run<'_, R>, to: Stream, from: Plane) {
    entered!(run.write::<1>(
        to,
        0,
        0,
        #[inline(always)]
        |slot| [R::pack_unorm8([slot.get(from); 4], false); 4]
    ))
}
