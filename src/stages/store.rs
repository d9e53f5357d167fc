//! From planes of floats to each format.

use super::fetch::unorm8;
use super::mix::Color;
use super::tile::{Plane, Slot, Tile};
use crate::simd::{Register, each};
use crate::streams::{Elements, Exclusive, Format, Strip};
use crate::terms::color::settle;

/// One channel: a plane, or the same value for every vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Channel {
    Plane(Plane),
    Constant(f32),
}

/// What is done to floats as they are written. Bytes are always clamped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    None,
    Finite,
    Clamp,
}

/// Writes `channels` floats of each element: from the planes at `from`, and the fourth from its own.
#[inline(always)]
pub(crate) fn floats<R: Register>(
    tile: &Tile<'_, R>,
    elements: Elements<'_, Exclusive>,
    channels: usize,
    from: [Plane; 2],
    limit: Limit,
) {
    match channels {
        3 => some_floats::<R, 3, 12>(tile, elements, from, limit),
        4 => some_floats::<R, 4, 16>(tile, elements, from, limit),
        _ => some_floats::<R, 1, 4>(tile, elements, from, limit),
    }
}

#[inline(always)]
fn some_floats<R: Register, const N: usize, const BYTES: usize>(
    tile: &Tile<'_, R>,
    elements: Elements<'_, Exclusive>,
    from: [Plane; 2],
    limit: Limit,
) {
    match elements {
        Elements::Planes(planes) => stage!((limit, [Limit::None, Limit::Finite, Limit::Clamp]), {
            planes.write::<R, N, _>(
                tile.all(),
                #[inline(always)]
                |slot| each!(i < N => limited(slot, from, i, limit)),
            );
        }),
        Elements::Strip(strip) => stage!((limit, [Limit::None, Limit::Finite, Limit::Clamp]), {
            strip.write::<R, BYTES, _>(
                tile.all(),
                #[inline(always)]
                |slot| each!(i < 4 => limited(slot, from, i % N, limit)),
            );
        }),
        Elements::Constant(_) => unreachable!("no output is a constant"),
    }
}

#[inline(always)]
fn limited<R: Register>(
    slot: Slot<'_, R>,
    [first, fourth]: [Plane; 2],
    channel: usize,
    limit: Limit,
) -> R {
    let value = if channel == 3 { slot.get(fourth) } else { slot.load::<3>(first)[channel] };
    if limit == Limit::None { value } else { settle(value, limit == Limit::Clamp) }
}

/// Writes RGBA8 or BGRA8.
#[inline(always)]
pub(crate) fn colors<R: Register>(
    tile: &Tile<'_, R>,
    strip: Strip<'_, Exclusive>,
    format: Format,
    from: Plane,
    alpha: Channel,
) {
    let (alpha_varies, alpha_plane, constant) = match alpha {
        Channel::Plane(plane) => (true, plane, 0.0),
        Channel::Constant(value) => (false, from, value),
    };
    stage!((alpha_varies, [false, true]), {
        let (first, third) =
            if format == Format::Bgra8 { (from.plus(2), from) } else { (from, from.plus(2)) };
        strip.write::<R, 4, _>(
            tile.all(),
            #[inline(always)]
            |slot| {
                let alpha = if alpha_varies { slot.get(alpha_plane) } else { R::splat(constant) };
                [R::pack_unorm8([slot.get(first), slot.channel(from, 1), slot.get(third), alpha]);
                    4]
            },
        );
    });
}

/// Writes `sum · tint + addend` with the tint's alpha, where the tint is the packed vertex colour and
/// has the output's format. It is three stages in one, for the commonest use of vertex colours.
#[inline(always)]
pub(crate) fn tinted_colors<R: Register>(
    tile: &Tile<'_, R>,
    strip: Strip<'_, Exclusive>,
    format: Format,
    sum: Plane,
    addend: &Color,
) {
    let ((addend_varies, addend, constant), is_bgra) = (addend.parts(), format == Format::Bgra8);
    stage!((addend_varies, [false, true]), (is_bgra, [false, true]), {
        strip.write::<R, 4, _>(tile.all(), #[inline(always)] |slot| {
            let tint = slot.get(Plane::PACKED_COLOR);
            let [a, b, c] = each!(byte < 3 => {
                let channel = if is_bgra { 2 - byte } else { byte };
                let addend = if addend_varies { slot.channel(addend, channel) } else { R::splat(constant[channel]) };
                slot.channel(sum, channel).mul_add(unorm8(tint, byte), addend)
            });
            [R::pack_unorm8([a, b, c, R::splat(0.0)]) | (tint & R::splat_bits(0xFF << 24)); 4]
        });
    });
}

/// Writes one byte: a float with 255 for 1, or else the low byte of an integer.
#[inline(always)]
pub(crate) fn bytes<R: Register>(
    tile: &Tile<'_, R>,
    strip: Strip<'_, Exclusive>,
    from: Plane,
    is_float: bool,
) {
    stage!((is_float, [false, true]), {
        strip.write::<R, 1, _>(
            tile.all(),
            #[inline(always)]
            |slot| {
                let value = slot.get(from);
                [if is_float { R::pack_unorm8([value; 4]) } else { value }; 4]
            },
        );
    });
}
