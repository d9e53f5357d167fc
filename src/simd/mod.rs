//! Vectors of floats, in two layers.
//!
//! [`Lanes`] is what the lighting maths is written against. A [`Register`] is one machine vector
//! that implements it, and so is the expression that records WGSL.
//!
//! The x86 registers are private to this module. Other code meets them only as the type parameter
//! of a [`Task`], which a [`Backend`] runs once it has seen that the CPU has them.

#![allow(unsafe_code)]

/// Marks each method `#[inline(always)]`, so that a table of one-liners stays a table.
macro_rules! methods {
    ($(fn $name:ident $arguments:tt -> $result:ty $body:block)*) => {
        $(#[cfg_attr(not(unoptimized), inline(always))] fn $name $arguments -> $result $body)*
    };
}

/// [`methods!`] whose bodies are value-only intrinsics.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
macro_rules! intrinsics {
    ($(fn $name:ident $arguments:tt -> $result:ty $body:block)*) => {
        // SAFETY: they touch no memory, and the register type is in use only on a CPU that has it.
        $(#[cfg_attr(not(unoptimized), inline(always))] fn $name $arguments -> $result { unsafe { $body } })*
    };
}

/// Implements a register's operators with the functions named.
macro_rules! operators {
    ($register:ident, $define:ident: $($operator:ident::$method:ident = $function:path),*) => {
        $(impl core::ops::$operator for $register {
            type Output = Self;
            $define! { fn $method(self, other: Self) -> Self { Self($function(self.0, other.0)) } }
        })*

        impl core::ops::Neg for $register {
            type Output = Self;
            methods! { fn neg(self) -> Self { self ^ Self::splat(-0.0) } }
        }
    };
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx512;
mod backend;
mod lanes;
mod portable;
mod pow;
mod register;

pub use backend::Backend;
pub(crate) use backend::Task;
pub(crate) use lanes::Lanes;
pub(crate) use portable::Portable;
#[cfg(feature = "wgsl")]
pub(crate) use pow::POWER_LOG2_RANGE;
pub(crate) use register::{MAX_LANES, Quad, Register};

/// `each!(i < 2 => expression)` is the array of `expression` for each `i`, for `N` from 1 to 4.
///
/// It is straight-line code. `array::map` may stay a call, which would not have its caller's
/// instruction set.
macro_rules! each {
    ($index:ident < $count:tt => $element:expr) => {{
        const { assert!($count <= 4) };
        let $index = 0_usize;
        let mut array = [$element; $count];
        each!(@set array, $count, $index, $element, 1, 2, 3);
        array
    }};
    (@set $array:ident, $count:tt, $index:ident, $element:expr, $($at:literal),*) => {$(
        if const { $at < $count } {
            let $index: usize = $at % $count;
            $array[$index] = $element;
        }
    )*};
}
pub(crate) use each;
