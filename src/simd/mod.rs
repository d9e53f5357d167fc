//! Vectors of floats, in two layers.
//!
//! A [`Register`] is one machine vector, with one thin implementation per instruction set.
//! [`Lanes`] is what the lighting maths is written against: a [`Group`] of registers on the CPU,
//! and a recorded expression when WGSL is generated.
//!
//! Only `backend.rs` names the x86 registers, and only once it knows that the CPU has them. That
//! is what makes their methods safe to call.

#![allow(unsafe_code)]

/// Marks each method `#[inline(always)]`, so that a table of one-liners stays a table.
macro_rules! methods {
    ($(fn $name:ident $arguments:tt -> $result:ty $body:block)*) => {
        $(#[inline(always)] fn $name $arguments -> $result $body)*
    };
}

/// [`methods!`] whose bodies are value-only intrinsics.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsics {
    ($(fn $name:ident $arguments:tt -> $result:ty $body:block)*) => {
        // SAFETY: they touch no memory, and the register type is in use only on a CPU that has it.
        $(#[inline(always)] fn $name $arguments -> $result { unsafe { $body } })*
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod element;
mod group;
pub(crate) mod portable;
mod pow;

use core::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

pub(crate) use group::Group;
#[cfg(feature = "wgsl")]
pub(crate) use pow::POWER_LOG2_RANGE;

/// The lanes of the widest register.
pub(crate) const MAX_REGISTER_LANES: usize = 16;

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
    type Mask: Mask;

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
    /// `1 / √self` within a relative 2e-7, for any normal positive float.
    fn rsqrt(self) -> Self;
    /// `1 / √self` within a relative 2⁻¹⁴, for any normal positive float.
    fn rsqrt_estimate(self) -> Self;
    /// `1 / √self` within a relative 4e-4, for any normal positive float.
    fn rsqrt_rough(self) -> Self;
    /// `1 / self` within a relative 2⁻¹⁴, for any positive float whose inverse is normal.
    fn recip_estimate(self) -> Self;
    /// `self ^ exponent` for a normal positive base, saturating at 2⁶⁴.
    fn pow(self, exponent: Self) -> Self;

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

/// One truth value per lane.
pub(crate) trait Mask: Copy + BitAnd<Output = Self> {
    /// Whether work that the mask guards can be skipped. Answering `false` is always right.
    fn none(self) -> bool;
}

/// One machine vector of 32-bit lanes. Methods that [`Lanes`] also has mean the same here.
pub(crate) trait Register: Copy {
    const LANES: usize;
    type Mask: Copy;

    fn splat(value: f32) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn mul_add(self, a: Self, b: Self) -> Self;
    fn neg_mul_add(self, a: Self, b: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;

    #[inline(always)]
    fn rsqrt(self) -> Self {
        Self::splat(1.0).div(self.sqrt())
    }

    // An instruction set that has estimates, with a documented error, replaces these.
    methods! {
        fn rsqrt_estimate(self) -> Self { self.rsqrt() }
        fn rsqrt_rough(self) -> Self { self.rsqrt_estimate() }
        fn recip_estimate(self) -> Self { Self::splat(1.0).div(self) }
    }

    /// One Newton step, which squares the error of an `estimate` of `1 / √self`.
    #[inline(always)]
    fn refine_rsqrt(self, estimate: Self) -> Self {
        let half = Self::splat(0.5);
        estimate.mul_add(self.mul(estimate).neg_mul_add(estimate.mul(half), half), estimate)
    }

    fn gt(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
    fn keep(self, mask: Self::Mask) -> Self;
    fn both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn either(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// Bit `i` is lane `i` of the mask.
    fn bitmask(mask: Self::Mask) -> u32;

    // These read each lane's bits as an integer.
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// Copies the sign bit.
    fn shift_right(self, bits: u32) -> Self;
    fn int_to_float(self) -> Self;

    /// # Safety
    /// `LANES` floats at `from` are readable. They need no alignment.
    unsafe fn load(from: *const f32) -> Self;

    /// # Safety
    /// `LANES` floats at `to` are writable. They need no alignment.
    unsafe fn store(self, to: *mut f32);

    /// The first `LANES` floats.
    #[inline(always)]
    fn from_slice(floats: &[f32]) -> Self {
        // SAFETY: the slice is first cut to `LANES` floats.
        unsafe { Self::load(floats[..Self::LANES].as_ptr()) }
    }

    /// The lanes, then zeros.
    #[inline(always)]
    fn to_array(self) -> [f32; MAX_REGISTER_LANES] {
        let mut floats = [0.0; MAX_REGISTER_LANES];
        // SAFETY: the array is first cut to `LANES` floats.
        unsafe { self.store(floats[..Self::LANES].as_mut_ptr()) };
        floats
    }

    /// Reads `LANES` elements of `BYTES` bytes, and no byte between them. Register `w` of the
    /// result holds each element's 32-bit word `w`; what lies past `BYTES` is unspecified.
    ///
    /// # Safety
    /// `BYTES` bytes are readable at `first + i * stride` for each lane `i`.
    unsafe fn gather<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4];

    /// [`gather`](Self::gather) for six floats.
    ///
    /// # Safety
    /// 24 bytes are readable at `first + i * stride` for each lane `i`.
    #[inline(always)]
    unsafe fn gather_six(first: *const u8, stride: usize) -> [Self; 6] {
        // SAFETY: bytes 0..16 and 8..24 of each element.
        let (head, tail) = unsafe {
            (Self::gather::<16>(first, stride), Self::gather::<16>(first.add(8), stride))
        };
        [head[0], head[1], head[2], head[3], tail[2], tail[3]]
    }

    /// The inverse of [`gather`](Self::gather), for 4, 12 or 16 bytes.
    ///
    /// # Safety
    /// `BYTES` bytes are writable at `first + i * stride` for each lane `i`.
    unsafe fn scatter<const BYTES: usize>(words: [Self; 4], first: *mut u8, stride: usize);

    /// A hint that `address`, which need not be valid, will soon be used.
    #[inline(always)]
    fn prefetch(_address: *const u8) {}
}

/// `each!(i < N => expression)` is the array of `expression` for each `i`, for `N` from 1 to 4.
///
/// It is straight-line code. A closure would not inherit its caller's instruction set, and
/// thousands of tiny loops would double the time that the crate takes to compile.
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
