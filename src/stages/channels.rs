//! Arithmetic on whole planes.

use super::store::Channel;
use super::tile::{Plane, Tile};
use crate::math::srgb;
use crate::simd::{Register, each};
use crate::terms::color::{limits, settle};

/// Sets one, three or four planes to constants.
#[inline(always)]
pub(crate) fn fill<R: Register>(tile: &Tile<'_, R>, to: Plane, channels: usize, value: &[f32; 4]) {
    stage!((channels, [3, 1, 4]), {
        let values = each!(i < 4 => R::splat(value[i]));
        for slot in tile.all() {
            match channels {
                1 => slot.set(to, values[0]),
                3 => slot.store(to, each!(i < 3 => values[i])),
                _ => slot.store(to, values),
            }
        }
    });
}

/// `to = value · factor`, in one plane. A product that is a result is settled, and may be clamped.
#[inline(always)]
pub(crate) fn multiply<R: Register>(
    tile: &Tile<'_, R>,
    to: Plane,
    value: Channel,
    factor: Plane,
    clamps: Option<bool>,
) {
    stage!({
        for slot in tile.all() {
            let product = value.of(slot) * slot.get(factor);
            slot.set(to, if let Some(clamps) = clamps { settle(product, limits(clamps)) } else { product });
        }
    });
}

/// Encodes or decodes sRGB where it lies.
#[inline(always)]
pub(crate) fn srgb<R: Register>(tile: &Tile<'_, R>, first: Plane, channels: usize, encodes: bool) {
    stage!((encodes, [false, true]), {
        for plane in (0..channels).map(|channel| first.plus(channel)) {
            for slot in tile.all() {
                let value = slot.get(plane);
                slot.set(
                    plane,
                    if encodes { srgb::from_linear(value) } else { srgb::to_linear(value) },
                );
            }
        }
    });
}

/// `sum += more`, stopping short of infinity.
#[inline(always)]
pub(crate) fn accumulate<R: Register>(
    tile: &Tile<'_, R>,
    sum: Plane,
    more: Plane,
    channels: usize,
) {
    stage!({
        for (sum, more) in (0..channels).map(|channel| (sum.plus(channel), more.plus(channel))) {
            for slot in tile.all() {
                // In this order a NaN that was already there stays one.
                slot.set(
                    sum,
                    R::splat(f32::MAX).min(R::splat(f32::MIN).max(slot.get(more) + slot.get(sum))),
                );
            }
        }
    });
}
