//! Several registers that move in step, so that one's latency is spent on the others.

use core::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

use super::{Lanes, Mask, Register, each, pow};

#[derive(Clone, Copy)]
pub(crate) struct Group<R, const N: usize>(pub(crate) [R; N]);

#[derive(Clone, Copy)]
pub(crate) struct GroupMask<R: Register, const N: usize>([R::Mask; N]);

impl<R: Register, const N: usize> Group<R, N> {
    pub(crate) const LANES: usize = R::LANES * N;
}

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<R: Register, const N: usize> $operator for Group<R, N> {
            type Output = Self;
            methods! {
                fn $method(self, other: Self) -> Self {
                    Self(each!(i < N => self.0[i].$method(other.0[i])))
                }
            }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul, Div::div);

impl<R: Register, const N: usize> Neg for Group<R, N> {
    type Output = Self;
    methods! {
        fn neg(self) -> Self { Self(each!(i < N => self.0[i].xor(R::splat(-0.0)))) }
    }
}

impl<R: Register, const N: usize> Lanes for Group<R, N> {
    type Scalar = f32;
    type Mask = GroupMask<R, N>;

    methods! {
        fn splat(literal: f32) -> Self { Self([R::splat(literal); N]) }
        fn uniform(parameter: f32) -> Self { Self::splat(parameter) }
        fn mul_add(self, a: Self, b: Self) -> Self {
            Self(each!(i < N => self.0[i].mul_add(a.0[i], b.0[i])))
        }
        fn neg_mul_add(self, a: Self, b: Self) -> Self {
            Self(each!(i < N => self.0[i].neg_mul_add(a.0[i], b.0[i])))
        }
        fn min(self, other: Self) -> Self { Self(each!(i < N => self.0[i].min(other.0[i]))) }
        fn max(self, other: Self) -> Self { Self(each!(i < N => self.0[i].max(other.0[i]))) }
        fn sqrt(self) -> Self { Self(each!(i < N => self.0[i].sqrt())) }
        fn rsqrt(self) -> Self { Self(each!(i < N => self.0[i].rsqrt())) }
        fn rsqrt_estimate(self) -> Self { Self(each!(i < N => self.0[i].rsqrt_estimate())) }
        fn rsqrt_rough(self) -> Self { Self(each!(i < N => self.0[i].rsqrt_rough())) }
        fn recip_estimate(self) -> Self { Self(each!(i < N => self.0[i].recip_estimate())) }
        fn pow(self, exponent: Self) -> Self {
            Self(each!(i < N => pow::pow(self.0[i], exponent.0[i])))
        }
        fn gt(self, other: Self) -> Self::Mask { GroupMask(each!(i < N => self.0[i].gt(other.0[i]))) }
        fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
            Self(each!(i < N => R::select(mask.0[i], yes.0[i], no.0[i])))
        }
        fn keep(self, mask: Self::Mask) -> Self { Self(each!(i < N => self.0[i].keep(mask.0[i]))) }
    }
}

impl<R: Register, const N: usize> BitAnd for GroupMask<R, N> {
    type Output = Self;
    methods! {
        fn bitand(self, other: Self) -> Self { Self(each!(i < N => R::both(self.0[i], other.0[i]))) }
    }
}

impl<R: Register, const N: usize> Mask for GroupMask<R, N> {
    #[inline(always)]
    fn none(self) -> bool {
        let mut any = self.0[0];
        let _ = each!(i < N => if i > 0 { any = R::either(any, self.0[i]) });
        R::bitmask(any) == 0
    }
}
