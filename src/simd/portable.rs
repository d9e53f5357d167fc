//! Four lanes on whatever `wide` was built for: SSE2, NEON, wasm simd128 or plain floats.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};
use wide::i32x4;

use super::{Lanes, Quad, Register, each, pow};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Portable(Quad);

// SAFETY: it is four floats and nothing else.
unsafe impl Zeroable for Portable {}
// SAFETY: likewise.
unsafe impl Pod for Portable {}

operators!(Portable, methods:
    Add::add = Add::add, Sub::sub = Sub::sub, Mul::mul = Mul::mul, Div::div = Div::div,
    BitAnd::bitand = BitAnd::bitand, BitOr::bitor = BitOr::bitor, BitXor::bitxor = BitXor::bitxor
);

impl Portable {
    methods! {
        fn ints(self) -> i32x4 { cast(self.0) }
    }

    /// `wide` leaves NaN to chance in its fast `min` and `max`, and its careful ones cost more
    /// than the comparison that we want. Compilers turn this into `minps` or `maxps`.
    #[inline(always)]
    fn choose(self, other: Self, keep_self: impl Fn(f32, f32) -> bool) -> Self {
        let (a, b) = (self.0.to_array(), other.0.to_array());
        Self(Quad::from_array(each!(i < 4 => if keep_self(a[i], b[i]) { a[i] } else { b[i] })))
    }
}

#[inline(never)]
fn call_pow(base: Portable, exponent: Portable) -> Portable {
    pow::pow(base, exponent)
}

impl Lanes for Portable {
    type Scalar = f32;
    type Mask = Quad;

    methods! {
        fn splat(value: f32) -> Self { Self(Quad::splat(value)) }
        fn uniform(parameter: f32) -> Self { Self::splat(parameter) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(self.0.mul_add(a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(self.0.mul_neg_add(a.0, b.0)) }
        fn min(self, other: Self) -> Self { self.choose(other, |a, b| a < b) }
        fn max(self, other: Self) -> Self { self.choose(other, |a, b| a > b) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn pow(self, exponent: Self) -> Self {
            if Self::IS_FALLBACK { call_pow(self, exponent) } else { pow::pow(self, exponent) }
        }
        fn gt(self, other: Self) -> Quad { self.0.simd_gt(other.0) }
        fn select(mask: Quad, yes: Self, no: Self) -> Self { Self(mask.select(yes.0, no.0)) }
        fn keep(self, mask: Quad) -> Self { Self(self.0 & mask) }
    }
}

impl Register for Portable {
    const LANES: usize = 4;
    const IS_FALLBACK: bool =
        cfg!(all(any(target_arch = "x86", target_arch = "x86_64"), feature = "std"));

    #[inline(never)]
    fn enter<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
        body(a, b)
    }

    methods! {
        fn bitmask(mask: Quad) -> u32 { mask.to_bitmask() }
        fn int_add(self, other: Self) -> Self { Self(cast(self.ints() + other.ints())) }
        fn int_sub(self, other: Self) -> Self { Self(cast(self.ints() - other.ints())) }
        fn shift_left(self, bits: u32) -> Self { Self(cast(self.ints() << bits)) }
        fn shift_right(self, bits: u32) -> Self { Self(cast(self.ints() >> bits)) }
        fn int_to_float(self) -> Self { Self(self.ints().round_float()) }
        fn from_quads(quads: [Quad; 4]) -> Self { Self(quads[0]) }
        fn quad(self, _index: usize) -> Quad { self.0 }
        fn transpose(rows: [Self; 4]) -> [Self; 4] { cast(Quad::transpose(cast(rows))) }
    }
}
