//! What the lighting maths is written against.

use core::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

/// Floats that are computed side by side. No lane ever affects another.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A parameter that all lanes share, such as a light's red.
    type Scalar: Copy;
    /// One truth value per lane.
    type Mask: Copy + BitAnd<Output = Self::Mask>;

    /// A literal of the equation.
    fn splat(literal: f32) -> Self;
    fn uniform(parameter: Self::Scalar) -> Self;

    /// `self * a + b`, fused where the hardware can.
    fn mul_add(self, a: Self, b: Self) -> Self;
    /// `b - self * a`, fused where the hardware can.
    fn neg_mul_add(self, a: Self, b: Self) -> Self;
    /// `if self < other { self } else { other }`: a NaN in `self` gives `other`.
    fn min(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`: a NaN in `self` gives `other`.
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// `self ^ exponent` for a normal positive base, saturating at 2⁶⁴.
    fn pow(self, exponent: Self) -> Self;

    /// `1 / √self` within a relative 2e-7, for any normal positive float.
    #[inline(always)]
    fn rsqrt(self) -> Self {
        Self::splat(1.0) / self.sqrt()
    }

    /// As [`rsqrt`](Self::rsqrt), within 4e-7.
    #[inline(always)]
    fn rsqrt_quick(self) -> Self {
        self.rsqrt()
    }

    /// As [`rsqrt`](Self::rsqrt), within 2⁻¹⁴.
    #[inline(always)]
    fn rsqrt_estimate(self) -> Self {
        self.rsqrt_quick()
    }

    /// As [`rsqrt`](Self::rsqrt), within 4e-4.
    #[inline(always)]
    fn rsqrt_rough(self) -> Self {
        self.rsqrt_estimate()
    }

    /// `1 / self` within a relative 2⁻¹⁴, for any positive float whose inverse is normal.
    #[inline(always)]
    fn recip_estimate(self) -> Self {
        Self::splat(1.0) / self
    }

    /// False where either side is NaN.
    fn gt(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
    /// `self` where the mask is set, and +0 elsewhere.
    fn keep(self, mask: Self::Mask) -> Self;

    /// `a · b + offset`.
    #[inline(always)]
    fn dot(a: [Self; 3], b: [Self; 3], offset: Option<Self>) -> Self {
        let first = match offset {
            Some(offset) => a[0].mul_add(b[0], offset),
            None => a[0] * b[0],
        };
        a[2].mul_add(b[2], a[1].mul_add(b[1], first))
    }

    /// Gives a value its name in generated source. Does nothing on the CPU.
    #[inline(always)]
    fn named(self, _name: &'static str) -> Self {
        self
    }

    /// [`named`](Self::named), for a vector.
    #[inline(always)]
    fn named3(vector: [Self; 3], _name: &'static str) -> [Self; 3] {
        vector
    }
}
