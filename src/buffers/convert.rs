//! From each format to planes of floats, and back.

use super::format::Format;
use super::tile::{Planes, Scratch};
use super::view::{Storage, Strip, View};
use crate::backend::Task;
use crate::math::srgb;
use crate::simd::{Group, Lanes, Register, each};

type Floats<R> = Group<R, 1>;

/// The `count` vertices of a view from `start`, and the planes that stand in for them.
pub(super) struct Conversion<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) start: usize,
    pub(super) count: usize,
    pub(super) planes: Scratch<'a>,
}

pub(super) struct Decode<'a>(pub(super) Conversion<'a>);
pub(super) struct Encode<'a>(pub(super) Conversion<'a>);

/// Runs `$body` with `$at` at the first vertex of each register.
macro_rules! each_register {
    ($at:ident in $count:expr => $body:expr) => {{
        let mut $at = 0;
        while $at < $count {
            $body;
            $at += R::LANES;
        }
    }};
}

impl Task for Decode<'_> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let Conversion { view, start, count, planes } = self.0;
        match *view.storage() {
            Storage::Interleaved { .. } => {
                decode::<R>(view.strip(0, start, count), view.format(), count, planes);
            }
            Storage::Constant(value) => {
                for (channel, &value) in value[..view.format().channels()].iter().enumerate() {
                    let (plane, value) = (planes.channels::<1>(channel), Floats::<R>::splat(value));
                    each_register!(at in count => plane.store(at, [value]));
                }
            }
            _ => {
                for channel in 0..view.format().channels() {
                    let strip = view.strip(channel, start, count);
                    decode_floats::<R, 1, 4>(strip, count, planes, channel);
                }
            }
        }
        if view.handling.srgb {
            for channel in 0..3 {
                let plane = planes.channels::<1>(channel);
                each_register!(at in count => {
                    plane.store::<R, 1>(at, [srgb::to_linear(plane.load(at)[0])])
                });
            }
        }
    }
}

#[inline(always)]
fn decode<R: Register>(strip: Strip<'_>, format: Format, count: usize, planes: Scratch<'_>) {
    match format {
        Format::F32 => decode_floats::<R, 1, 4>(strip, count, planes, 0),
        Format::F32x3 => decode_floats::<R, 3, 12>(strip, count, planes, 0),
        Format::F32x4 => decode_floats::<R, 4, 16>(strip, count, planes, 0),
        Format::Rgba8 | Format::Bgra8 => {
            let planes = planes.in_byte_order::<4>(format);
            each_register!(at in count => {
                let [word, ..] = strip.gather::<R, 4>(at);
                planes.store(at, each!(byte < 4 => from_unorm8(word, byte)))
            });
        }
        Format::Snorm8x3 => {
            let planes = planes.channels::<3>(0);
            each_register!(at in count => {
                let [word, ..] = strip.gather::<R, 3>(at);
                planes.store(at, each!(axis < 3 => from_snorm(word, 8, axis)))
            });
        }
        Format::Snorm16x3 => {
            let planes = planes.channels::<3>(0);
            each_register!(at in count => {
                let words = strip.gather::<R, 6>(at);
                planes.store(at, each!(axis < 3 => from_snorm(words[axis / 2], 16, axis % 2)))
            });
        }
    }
}

#[inline(always)]
fn decode_floats<R: Register, const N: usize, const BYTES: usize>(
    strip: Strip<'_>,
    count: usize,
    planes: Scratch<'_>,
    first_channel: usize,
) {
    let planes = planes.channels::<N>(first_channel);
    match strip.packed::<BYTES>() {
        // This loop need not first prepare for any stride. Its last register overlaps, and is whole.
        Some(packed) if count >= R::LANES => each_register!(at in count => {
            decode_register::<R, N, BYTES>(packed, at.min(count - R::LANES), planes)
        }),
        _ => each_register!(at in count => decode_register::<R, N, BYTES>(strip, at, planes)),
    }
}

#[inline(always)]
fn decode_register<R: Register, const N: usize, const BYTES: usize>(
    strip: Strip<'_>,
    at: usize,
    planes: Planes<'_, N, true>,
) {
    let words = strip.gather::<R, BYTES>(at);
    planes.store(at, each!(i < N => Group([words[i]])));
}

/// A true division, so that a byte and its float give the same bits.
#[inline(always)]
fn from_unorm8<R: Register>(word: R, byte: usize) -> Floats<R> {
    let value = word.shift_right(8 * byte as u32).and(R::splat(f32::from_bits(0xFF)));
    Group([value.int_to_float()]) / Floats::splat(255.0)
}

/// The `index`th signed integer of `bits` bits in the word.
#[inline(always)]
fn from_snorm<R: Register>(word: R, bits: u32, index: usize) -> Floats<R> {
    let value = word.shift_left(32 - bits * (index as u32 + 1)).shift_right(32 - bits);
    let largest = Floats::splat(((1 << (bits - 1)) - 1) as f32);
    (Group([value.int_to_float()]) / largest).max(Floats::splat(-1.0))
}

impl Task for Encode<'_> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let Conversion { view, start, count, planes } = self.0;
        let (channels, add) = (view.channels_written(), view.handling.add);
        if view.handling.srgb {
            for channel in 0..3 {
                let plane = planes.channels::<1>(channel);
                each_register!(at in count => {
                    plane.store::<R, 1>(at, [srgb::from_linear(plane.load(at)[0])])
                });
            }
        }
        if let Storage::Planar(_) = view.storage() {
            for channel in 0..channels {
                let strip = view.strip(channel, start, count);
                encode_floats::<R, 1, 4>(strip, count, planes, channel, add);
            }
            return;
        }
        let (strip, format) = (view.strip(0, start, count), view.format());
        match (format, channels) {
            (Format::Rgba8 | Format::Bgra8, 3) => {
                let planes = planes.in_byte_order::<3>(format);
                each_register!(at in count => {
                    let alpha = strip.gather::<R, 4>(at)[0].shift_right(24).shift_left(24);
                    strip.scatter::<R, 4>(at, [to_unorm8(planes.load::<R, 1>(at)).xor(alpha); 4])
                });
            }
            (Format::Rgba8 | Format::Bgra8, _) => {
                let planes = planes.in_byte_order::<4>(format);
                each_register!(at in count => {
                    strip.scatter::<R, 4>(at, [to_unorm8(planes.load::<R, 1>(at)); 4])
                });
            }
            (_, 3) => encode_floats::<R, 3, 12>(strip, count, planes, 0, add),
            _ => encode_floats::<R, 4, 16>(strip, count, planes, 0, false),
        }
    }
}

#[inline(always)]
fn encode_floats<R: Register, const N: usize, const BYTES: usize>(
    strip: Strip<'_>,
    count: usize,
    planes: Scratch<'_>,
    first_channel: usize,
    add: bool,
) {
    let planes = planes.channels::<N>(first_channel);
    each_register!(at in count => {
        let mut values = planes.load::<R, 1>(at);
        if add {
            let before = strip.gather::<R, BYTES>(at);
            let (lowest, highest) = (Floats::splat(f32::MIN), Floats::splat(f32::MAX));
            // In this order a NaN that was already there stays one.
            values = each!(i < N => highest.min(lowest.max(values[i] + Group([before[i]]))));
        }
        strip.scatter::<R, BYTES>(at, each!(i < 4 => values[i % N].0[0]))
    });
}

/// Clamps, rounds to nearest, and packs channel `i` into byte `i`.
#[inline(always)]
pub(super) fn to_unorm8<R: Register, const N: usize>(channels: [Floats<R>; N]) -> R {
    // Adding 2²³ rounds to a whole number and leaves it in the low byte.
    let rounder = Floats::splat(8_388_608.0);
    let rounded: [R; N] = each!(i < N => {
        let clamped = channels[i].max(Floats::splat(0.0)).min(Floats::splat(1.0));
        clamped.mul_add(Floats::splat(255.0), rounder).0[0]
    });
    // Shifting drops the rounder's own bits; the first byte is not shifted, so it is cleared.
    let mut word = rounded[0].xor(rounder.0[0]);
    let _ = each!(byte < N => if byte > 0 { word = word.xor(rounded[byte].shift_left(8 * byte as u32)) });
    word
}
