//! Two registers that move in step.

use core::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

use super::{Lanes, Register, each};

/// One register has a long chain of dependent steps to wait for, and two fill each other's gaps.
/// They also share each branch, and each load of a light's constants.
#[derive(Clone, Copy)]
pub(crate) struct Pair<T>(pub(crate) [T; 2]);

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<T: Copy + $operator<Output = T>> $operator for Pair<T> {
            type Output = Self;
            methods! { fn $method(self, other: Self) -> Self { Self(each!(i < 2 => self.0[i].$method(other.0[i]))) } }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand);

impl<R: Register> Neg for Pair<R> {
    type Output = Self;
    methods! { fn neg(self) -> Self { Self(each!(i < 2 => -self.0[i])) } }
}

/// Methods that each register does for itself.
macro_rules! forwarded {
    ($($method:ident($($argument:ident),*)),*) => {
        methods! { $(fn $method(self $(, $argument: Self)*) -> Self { Self(each!(i < 2 => self.0[i].$method($($argument.0[i]),*))) })* }
    };
}

impl<R: Register> Lanes for Pair<R> {
    type Scalar = f32;
    type Mask = Pair<R::Mask>;

    forwarded!(mul_add(a, b), neg_mul_add(a, b), min(other), max(other), sqrt(), pow(exponent));
    forwarded!(rsqrt(), rsqrt_quick(), rsqrt_estimate(), rsqrt_rough(), recip_estimate());

    methods! {
        fn splat(literal: f32) -> Self { Self([R::splat(literal); 2]) }
        fn uniform(parameter: f32) -> Self { Self::splat(parameter) }
        fn gt(self, other: Self) -> Self::Mask { Pair(each!(i < 2 => self.0[i].gt(other.0[i]))) }
        fn keep(self, mask: Self::Mask) -> Self { Self(each!(i < 2 => self.0[i].keep(mask.0[i]))) }
        fn select(mask: Self::Mask, yes: Self, no: Self) -> Self { Self(each!(i < 2 => R::select(mask.0[i], yes.0[i], no.0[i]))) }
    }
}

impl<R: Register> Pair<R> {
    #[inline(always)]
    pub(crate) fn any(mask: Pair<R::Mask>) -> bool {
        R::any(mask.0)
    }

    /// Negated in the lanes where `other` has its sign bit.
    #[inline(always)]
    pub(crate) fn times_sign_of(self, other: Self) -> Self {
        Self(each!(i < 2 => self.0[i] ^ (other.0[i] & R::splat(-0.0))))
    }
}
