//! From each format to planes of floats.

use super::run::{PLANNED, Run};
use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::stream::Stream;
use crate::streams::Format;

/// Decodes the first `channels` of each element into the planes from `to`. An 8-bit colour stays
/// packed in one plane.
#[inline(never)]
pub(crate) fn fetch<R: Register>(run: &Run<'_, R>, from: Stream, to: Plane, channels: usize) {
    let view = run.streams.call().view(from).expect(PLANNED);
    if let Some(value) = view.constant_value() {
        return super::channels::fill(&run.tile, to, &value[..channels]);
    } else if view.planes().is_some() {
        return (0..channels).for_each(|plane| words(run, from, plane, to.plus(plane)));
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
        Format::U8 => unreachable!("it is for outputs only"),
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
    entered!({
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
    entered!({
        run.read::<3, 4>(
            from,
            0,
            #[inline(always)]
            |slot, [word, ..]| {
                slot.store(to, each!(axis < 3 => snorm::<R, 8>(signed(word, 8, axis))));
            },
        );
    });
}

#[cfg_attr(not(unoptimized), inline(always))]
fn int16<R: Register, const IS_SNORM: bool>(run: &Run<'_, R>, from: Stream, to: Plane) {
    entered!({
        run.read::<6, 8>(
            from,
            0,
            #[inline(always)]
            |slot, words| {
                let values = each!(axis < 3 => signed(words[axis / 2], 16, axis % 2));
                slot.store(
                    to,
                    if IS_SNORM { each!(axis < 3 => snorm::<R, 16>(values[axis])) } else { values },
                );
            },
        );
    });
}

/// The `index`th signed integer of `bits` bits in the word.
#[cfg_attr(not(unoptimized), inline(always))]
fn signed<R: Register>(word: R, bits: u32, index: usize) -> R {
    word.shift_left(32 - bits * (index as u32 + 1)).shift_right(32 - bits).int_to_float()
}

/// It has the same bits as the integer divided by the largest, which is one less than `2ⁿ`. That
/// quotient is `value / 2ⁿ`, which is exact, and a small correction.
#[cfg_attr(not(unoptimized), inline(always))]
fn snorm<R: Register, const BITS: u32>(value: R) -> R {
    let power = (1 << (BITS - 1)) as f32;
    let correction = value * R::splat(1.0 / (power * (power - 1.0)));
    value.mul_add(R::splat(1.0 / power), correction).max(R::splat(-1.0))
}
