//! From each format to planes of floats.

use super::run::{Planned, Run, unplanned};
use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::stream::Stream;
use crate::streams::Format;

/// Decodes the first `channels` of each element into the planes from `to`. An 8-bit colour stays
/// packed in one plane.
#[inline(never)]
pub(crate) fn fetch<R: Register>(run: &Run<'_, R>, from: Stream, to: Plane, channels: usize) {
    let view = run.streams.call().view(from).planned();
    if !view.is_interleaved() {
        return fetch_floats_apart(run, from, to, channels);
    }
    match view.format() {
        Format::F32x4 | Format::Homogeneous if channels == 4 => {
            floats::<R, 4, 16, 16>(run, from, 0, to)
        }
        Format::F32x3 | Format::F32x4 | Format::Homogeneous => {
            floats::<R, 3, 12, 16>(run, from, 0, to)
        }
        Format::F32 | Format::Rgba8 | Format::Bgra8 => words(run, from, 0, to),
        Format::Snorm8x3 => snorm8(run, from, to),
        Format::Snorm16x3 => int16::<R, true>(run, from, to),
        Format::Sint16x3 => int16::<R, false>(run, from, to),
        Format::U8 => unplanned(),
    }
}

/// From planes, or from a constant.
#[inline(never)]
fn fetch_floats_apart<R: Register>(run: &Run<'_, R>, from: Stream, to: Plane, channels: usize) {
    match run.streams.call().view(from).planned().constant_value() {
        Some(value) => super::channels::fill(&run.tile, to, &value[..channels]),
        None => (0..channels).for_each(|plane| words(run, from, plane, to.plus(plane))),
    }
}

#[inline(never)]
fn words<R: Register>(run: &Run<'_, R>, from: Stream, plane: usize, to: Plane) {
    floats::<R, 1, 4, 4>(run, from, plane, to);
}

#[inline(always)]
fn floats<R: Register, const N: usize, const BYTES: usize, const ROW: usize>(
    run: &Run<'_, R>,
    from: Stream,
    plane: usize,
    to: Plane,
) {
    entered!(run, from => {
        run.read::<BYTES, ROW>(
            from,
            plane,
            #[inline(always)]
            |slot, words| slot.store(to, each!(i < N => words[i])),
        );
    });
}

/// From a plane of 8-bit colours to four of floats, of which it is the first.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn unpack<R: Register>(tile: &Tile<'_, R>, plane: Plane, is_bgra: bool) {
    entered!({
        let order = ByteOrder::new(is_bgra);
        for slot in tile.all() {
            let word = slot.get(plane);
            let Vec3([r, g, b]) = order.rgb(word);
            // The top byte's high bit would be a sign where it is.
            slot.store(plane, [r, g, b, Byte::at(16).unorm(word.shift_right(8))]);
        }
    });
}

/// Where red, green and blue are in a word.
#[derive(Clone, Copy)]
pub(super) struct ByteOrder([Byte; 3]);

impl ByteOrder {
    #[inline(always)]
    pub(super) fn new(is_bgra: bool) -> Self {
        static ORDERS: [[Byte; 3]; 2] =
            [[Byte::at(0), Byte::at(8), Byte::at(16)], [Byte::at(16), Byte::at(8), Byte::at(0)]];
        Self(ORDERS[usize::from(is_bgra)])
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn rgb<R: Register>(&self, word: R) -> Vec3<R> {
        Vec3(each!(i < 3 => self.0[i].unorm(word)))
    }
}

/// One byte of a word.
#[derive(Clone, Copy)]
struct Byte {
    mask: u32,
    /// 3, over the value of its lowest bit.
    scale: f32,
}

impl Byte {
    const fn at(shift: u32) -> Self {
        Self { mask: 0xFF << shift, scale: 3.0 / (1 << shift) as f32 }
    }

    /// It has the same bits as the byte divided by 255. Three times a byte is exact, and so is its
    /// product with 1/765 once rounded, for all 256 of them.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unorm<R: Register>(&self, word: R) -> R {
        (word & R::splat_bits(self.mask)).int_to_float()
            * R::splat(self.scale)
            * R::splat(1.0 / 765.0)
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn snorm8<R: Register>(run: &Run<'_, R>, from: Stream, to: Plane) {
    entered!(run, from => {
        run.read::<3, 4>(
            from,
            0,
            #[inline(always)]
            |slot, [word, ..]| {
                slot.store(to, each!(axis < 3 => snorm::<R, 8>(at_top(word, 8, axis))));
            },
        );
    });
}

#[cfg_attr(not(unoptimized), inline(always))]
fn int16<R: Register, const IS_SNORM: bool>(run: &Run<'_, R>, from: Stream, to: Plane) {
    entered!(run, from => {
        run.read::<6, 8>(
            from,
            0,
            #[inline(always)]
            |slot, words| {
                let [x, y, z] = each!(axis < 3 => at_top(words[axis / 2], 16, axis % 2));
                slot.store(
                    to,
                    each!(axis < 3 => match [x, y, z][axis] {
                        top if IS_SNORM => snorm::<R, 16>(top),
                        top => top.shift_right(16).int_to_float(),
                    }),
                );
            },
        );
    });
}

/// The `index`th integer of `bits` bits in the word, moved to its top.
#[cfg_attr(not(unoptimized), inline(always))]
fn at_top<R: Register>(word: R, bits: u32, index: usize) -> R {
    word.shift_left(32 - bits * (index as u32 + 1)) & R::splat_bits(u32::MAX << (32 - bits))
}

/// Of the signed integer that is at the `top` of each lane. It has the same bits as that divided by the largest,
/// which is one less than `2ⁿ`. That quotient is `value / 2ⁿ`, which is exact, and a small correction.
#[cfg_attr(not(unoptimized), inline(always))]
fn snorm<R: Register, const BITS: u32>(top: R) -> R {
    let (value, largest) = (top.int_to_float(), ((1 << (BITS - 1)) - 1) as f32);
    let scale = 1.0 / (1_u32 << 31) as f32;
    value.mul_add(R::splat(scale), value * R::splat(scale / largest)).max(R::splat(-1.0))
}
