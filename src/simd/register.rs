//! What an instruction set must supply.

use core::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;

use super::{Lanes, each};

/// The lanes of the widest register.
pub(crate) const MAX_LANES: usize = 16;

/// Four lanes: one vertex's row, or one vector of the state.
pub(crate) type Quad = wide::f32x4;

/// One machine vector of 32-bit lanes. A method that has a body works everywhere, and an
/// instruction set replaces it where it has a better way.
pub(crate) trait Register:
    Lanes<Scalar = f32> + Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const LANES: usize;

    /// Whether nearly every CPU has a better one, so that it should be small before it is fast.
    const IS_FALLBACK: bool = false;

    /// Calls `body` in a function that is compiled for this instruction set. The closure, and all
    /// that it calls with a register, must be `#[inline(always)]`. An optimised build may merge that
    /// function into a caller that has entered too.
    ///
    /// A closure that captures more than two words is passed in memory. `a` and `b` are passed apart from it.
    fn enter<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T;

    /// Bit `i` is lane `i` of the mask.
    fn bitmask(mask: Self::Mask) -> u32;

    // These read each lane's bits as an integer.
    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// Copies the sign bit.
    fn shift_right(self, bits: u32) -> Self;
    fn int_to_float(self) -> Self;

    /// The first `LANES / 4` quads, side by side.
    fn from_quads(quads: [Quad; 4]) -> Self;
    /// Lanes `4 * index` to `4 * index + 3`.
    fn quad(self, index: usize) -> Quad;
    /// Transposes the 4×4 matrix at each position of a quad.
    fn transpose(rows: [Self; 4]) -> [Self; 4];

    /// Whether [`split_triples`](Self::split_triples) exists.
    const SPLITS_TRIPLES: bool = false;

    /// The x, y and z of `LANES` packed vectors.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn split_triples(_packed: [Self; 3]) -> [Self; 3] {
        unreachable!("this instruction set reads triples as rows")
    }

    /// A hint that `address`, which need not be valid, will soon be used.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn prefetch(_address: *const u8) {}

    #[cfg_attr(not(unoptimized), inline(always))]
    fn splat_bits(bits: u32) -> Self {
        Self::splat(f32::from_bits(bits))
    }

    /// An infinity or a NaN becomes one of the two largest floats.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn finite(self) -> Self {
        self.max(Self::splat(f32::MIN)).min(Self::splat(f32::MAX))
    }

    /// One Newton step, which squares the error of an `estimate` of `1 / √self`.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[cfg_attr(not(unoptimized), inline(always))]
    fn refine_rsqrt(self, estimate: Self) -> Self {
        // Taking one from the exponent halves it, and leaves the multipliers free.
        let halved = estimate.int_sub(Self::splat(f32::MIN_POSITIVE));
        estimate.mul_add((self * estimate).neg_mul_add(halved, Self::splat(0.5)), estimate)
    }

    /// Clamps each channel to [0, 1], rounds it to nearest of 255, and packs channel `i` into byte
    /// `i`, or for `is_bgra` swaps the first and the third. A NaN becomes 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn pack_unorm8(channels: [Self; 4], is_bgra: bool) -> Self {
        // Adding 2²³ rounds to a whole number and leaves it in the low byte.
        let rounder = Self::splat(8_388_608.0);
        let [r, g, b, a] = each!(i < 4 => {
            let clamped = channels[i].max(Self::splat(0.0)).min(Self::splat(1.0));
            clamped.mul_add(Self::splat(255.0), rounder)
        });
        let (first, third) = if is_bgra { (b, r) } else { (r, b) };
        (first ^ rounder) | g.shift_left(8) | third.shift_left(16) | a.shift_left(24)
    }

    /// The low byte of each lane. What follows them is unspecified.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn low_bytes(self) -> [u8; MAX_LANES] {
        let mut bytes = [0; MAX_LANES];
        for (byte, word) in bytes.iter_mut().zip(bytemuck::cast_slice::<_, u32>(&[self])) {
            *byte = *word as u8;
        }
        bytes
    }
}
