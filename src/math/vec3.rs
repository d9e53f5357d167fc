//! Three [`Lanes`]: a vector or a colour for each of several vertices.

use core::ops::{Add, Mul, Neg, Sub};

use crate::simd::{Lanes, each};

/// Added to every squared length, so that a zero vector divides to zero and not to NaN. It rides
/// in the first multiply-add for free, and is lost in rounding for any length above 1e-14.
pub(crate) const TINY: f32 = 1e-36;

#[derive(Clone, Copy)]
pub(crate) struct Vec3<L>(pub(crate) [L; 3]);

impl<L: Lanes> Vec3<L> {
    /// The first three values.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn uniform<const N: usize>(parameter: &[L::Scalar; N]) -> Self {
        Self(each!(i < 3 => L::uniform(parameter[i])))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn dot(self, other: Self) -> L {
        L::dot(self.0, other.0, None)
    }

    /// Never below [`TINY`].
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn length_squared(self) -> L {
        L::dot(self.0, self.0, Some(L::splat(TINY)))
    }

    /// `self * factor + offset`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn mul_add(self, factor: L, offset: Self) -> Self {
        Self(each!(i < 3 => self.0[i].mul_add(factor, offset.0[i])))
    }

    /// `self * other + offset`, by component.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn times_add(self, other: Self, offset: Self) -> Self {
        Self(each!(i < 3 => self.0[i].mul_add(other.0[i], offset.0[i])))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn named(self, name: &'static str) -> Self {
        Self(L::named3(self.0, name))
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<L: Lanes> $operator for Vec3<L> {
            type Output = Self;
            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(each!(i < 3 => self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul);

impl<L: Lanes> Mul<L> for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn mul(self, factor: L) -> Self {
        self * Self([factor; 3])
    }
}

impl<L: Lanes> Neg for Vec3<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn neg(self) -> Self {
        Self(each!(i < 3 => -self.0[i]))
    }
}
