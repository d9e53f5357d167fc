//! Arithmetic on whole planes of colour.

use super::tile::{Plane, Tile};
use crate::math::{Vec3, srgb};
use crate::simd::{Register, each};
use crate::terms::color::settle;

/// Three planes, or the same colour for every vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Color {
    Planes(Plane),
    /// The fourth value is unused.
    Constant([f32; 4]),
}

impl Color {
    /// Whether it varies, its planes if so, and its value if not.
    #[inline(always)]
    pub(super) fn parts(&self) -> (bool, Plane, [f32; 4]) {
        match *self {
            Self::Planes(planes) => (true, planes, [0.0; 4]),
            Self::Constant(constant) => (false, Plane::NORMAL, constant),
        }
    }
}

/// What multiplies a colour: a plane for each channel, or one for all three.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Factor {
    Rgb(Plane),
    Scalar(Plane),
}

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

/// `color = color · factor + addend`.
#[inline(always)]
pub(crate) fn mul_add<R: Register>(
    tile: &Tile<'_, R>,
    color: Plane,
    factor: Factor,
    addend: &Color,
) {
    let (addend_varies, addend_planes, constant) = addend.parts();
    stage!((addend_varies, [false, true]), {
        let factors = each!(i < 3 => match factor {
            Factor::Rgb(planes) => planes.plus(i),
            Factor::Scalar(plane) => plane,
        });
        for slot in tile.all() {
            let addend =
                if addend_varies { slot.vector(addend_planes) } else { Vec3::uniform(&constant) };
            let before = slot.vector(color);
            slot.store(
                color,
                each!(i < 3 => before.0[i].mul_add(slot.get(factors[i]), addend.0[i])),
            );
        }
    });
}

/// `to = a · b`, in one plane.
#[inline(always)]
pub(crate) fn multiply<R: Register>(tile: &Tile<'_, R>, to: Plane, [a, b]: [Plane; 2]) {
    stage!({
        for slot in tile.all() {
            slot.set(to, slot.get(a) * slot.get(b));
        }
    });
}

/// What can be done to a channel where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    ToLinear,
    FromLinear,
    Finite,
    Clamp,
}

#[inline(always)]
pub(crate) fn apply<R: Register>(tile: &Tile<'_, R>, first: Plane, channels: usize, curve: Curve) {
    stage!((curve, [Curve::ToLinear, Curve::FromLinear, Curve::Finite, Curve::Clamp]), {
        for plane in (0..channels).map(|channel| first.plus(channel)) {
            for slot in tile.all() {
                let value = slot.get(plane);
                slot.set(
                    plane,
                    match curve {
                        Curve::ToLinear => srgb::to_linear(value),
                        Curve::FromLinear => srgb::from_linear(value),
                        Curve::Finite | Curve::Clamp => settle(value, curve == Curve::Clamp),
                    },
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
