//! Arithmetic on whole planes.

use super::store::Channel;
use super::tile::{Plane, Tile};
use crate::math::srgb;
use crate::simd::Register;
use crate::terms::color::settle;

/// Sets planes to constants.
#[inline(never)]
pub(crate) fn fill<R: Register>(tile: &Tile<'_, R>, to: Plane, values: &[f32]) {
    entered!({
        for (channel, &value) in values.iter().enumerate() {
            tile.fill(to.plus(channel), [R::splat(value)]);
        }
    });
}

/// `to = value · factor`, in one plane. A product that is a result is settled within `limits`.
#[inline(always)]
pub(crate) fn multiply<R: Register>(
    tile: &Tile<'_, R>,
    to: Plane,
    value: Channel,
    factor: Plane,
    limits: Option<[f32; 2]>,
) {
    entered!({
        for slot in tile.all() {
            let product = value.of(slot) * slot.get(factor);
            slot.set(to, if let Some(limits) = limits { settle(product, limits) } else { product });
        }
    });
}

/// Encodes or decodes sRGB where it lies.
#[inline(always)]
pub(crate) fn srgb<R: Register>(tile: &Tile<'_, R>, first: Plane, channels: usize, encodes: bool) {
    entered!({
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
    entered!({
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
