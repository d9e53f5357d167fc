//! `pow` as 2^(exponent · log₂ base), with no branch and no table.

use super::Register;

/// Results saturate at 2⁶⁴, which only long normals and negative exponents reach, and at 2⁻⁶⁰,
/// which keeps what they multiply clear of denormals.
pub(crate) const POWER_LOG2_RANGE: [f32; 2] = [-60.0, 64.0];

const MANTISSA_BITS: u32 = 23;

/// Minimax for the relative error of log₂(1 + u) / u on [−0.25, 0.5]: 7.6e-6.
const LOG2: [f32; 6] =
    [1.442_691_3, -0.721_170_9, 0.481_247_48, -0.369_523, 0.295_143_75, -0.152_247_38];

/// Minimax for the relative error of 2^f on [−0.5, 0.5], with 2⁰ held at 1.
const EXP2: [f32; 5] = [1.0, 0.693_124_2, 0.240_240_99, 0.055_906_426, 0.009_582_853];

/// For a normal positive `base` and a finite `exponent`, the relative error is at most
/// `4e-6 + 1.2e-5 · |ln result|` while the result lies in [2⁻⁶⁰, 2⁶⁴], outside which it saturates.
/// A result below 1 is therefore within 7e-6. `pow(1, e)` and `pow(b, 0)` are exactly 1.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn pow<R: Register>(base: R, exponent: R) -> R {
    let log = log2(base) * exponent;
    exp2(log.max(R::splat(POWER_LOG2_RANGE[0])).min(R::splat(POWER_LOG2_RANGE[1])))
}

/// The mantissa is taken in [0.75, 1.5), so that the error stays relative on both sides of 1,
/// where a large exponent magnifies it. Just below 0.75 the two parts partly cancel, and the
/// polynomial's error becomes 1.1e-5 of their sum.
#[cfg_attr(not(unoptimized), inline(always))]
fn log2<R: Register>(x: R) -> R {
    let exponent = x.int_sub(R::splat(0.75)).shift_right(MANTISSA_BITS);
    let u = x.int_sub(exponent.shift_left(MANTISSA_BITS)) - R::splat(1.0);
    u.mul_add(polynomial(u, &LOG2), exponent.int_to_float())
}

#[cfg_attr(not(unoptimized), inline(always))]
fn exp2<R: Register>(x: R) -> R {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits.
    let rounder = R::splat(12_582_912.0);
    let whole = x + rounder;
    polynomial(x - (whole - rounder), &EXP2).int_add(whole.shift_left(MANTISSA_BITS))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn polynomial<R: Register>(x: R, coefficients: &[f32]) -> R {
    let last = coefficients.len() - 1;
    let mut sum = R::splat(coefficients[last]);
    for &coefficient in coefficients[..last].iter().rev() {
        sum = sum.mul_add(x, R::splat(coefficient));
    }
    sum
}
