//! Four lanes on whatever `wide` was built for: SSE2, NEON, wasm simd128 or plain floats.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::{Register, each, element};

#[derive(Clone, Copy)]
pub(crate) struct Portable(f32x4);

impl Portable {
    #[inline(always)]
    fn ints(self) -> i32x4 {
        cast(self.0)
    }

    /// `wide` leaves NaN to chance in its fast `min` and `max`, and its careful ones cost more
    /// than the comparison that we want. Compilers turn this into `minps` or `maxps`.
    #[inline(always)]
    fn choose(self, other: Self, keep_self: impl Fn(f32, f32) -> bool) -> Self {
        let (a, b) = (self.0.to_array(), other.0.to_array());
        Self(f32x4::from_array(each!(i < 4 => if keep_self(a[i], b[i]) { a[i] } else { b[i] })))
    }
}

impl Register for Portable {
    const LANES: usize = 4;
    type Mask = f32x4;

    methods! {
        fn splat(value: f32) -> Self { Self(f32x4::splat(value)) }
        fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        fn mul(self, other: Self) -> Self { Self(self.0 * other.0) }
        fn div(self, other: Self) -> Self { Self(self.0 / other.0) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(self.0.mul_add(a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(self.0.mul_neg_add(a.0, b.0)) }
        fn min(self, other: Self) -> Self { self.choose(other, |a, b| a < b) }
        fn max(self, other: Self) -> Self { self.choose(other, |a, b| a > b) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }

        fn gt(self, other: Self) -> f32x4 { self.0.simd_gt(other.0) }
        fn select(mask: f32x4, yes: Self, no: Self) -> Self { Self(mask.select(yes.0, no.0)) }
        fn keep(self, mask: f32x4) -> Self { Self(self.0 & mask) }
        fn both(a: f32x4, b: f32x4) -> f32x4 { a & b }
        fn either(a: f32x4, b: f32x4) -> f32x4 { a | b }
        fn bitmask(mask: f32x4) -> u32 { mask.to_bitmask() }

        fn and(self, other: Self) -> Self { Self(self.0 & other.0) }
        fn xor(self, other: Self) -> Self { Self(self.0 ^ other.0) }
        fn int_add(self, other: Self) -> Self { Self(cast(self.ints() + other.ints())) }
        fn int_sub(self, other: Self) -> Self { Self(cast(self.ints() - other.ints())) }
        fn shift_left(self, bits: u32) -> Self { Self(cast(self.ints() << bits)) }
        fn shift_right(self, bits: u32) -> Self { Self(cast(self.ints() >> bits)) }
        fn int_to_float(self) -> Self { Self(self.ints().round_float()) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for four floats.
        Self(unsafe { from.cast::<f32x4>().read_unaligned() })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for four floats.
        unsafe { to.cast::<f32x4>().write_unaligned(self.0) }
    }

    #[inline(always)]
    unsafe fn gather<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4] {
        // SAFETY: the caller vouches for each lane's element; at stride 4 they are four floats.
        unsafe {
            if BYTES == 4 && stride == 4 {
                return [Self::load(first.cast()); 4];
            }
            let elements = each!(lane < 4 => element::read::<BYTES>(first.add(lane * stride)));
            f32x4::transpose(elements).map(Self)
        }
    }

    #[inline(always)]
    unsafe fn scatter<const BYTES: usize>(words: [Self; 4], first: *mut u8, stride: usize) {
        // SAFETY: the caller vouches for each lane's element; at stride 4 they are four floats.
        unsafe {
            match (BYTES, stride) {
                (4, 4) => words[0].store(first.cast()),
                (4, _) => element::write_words::<4>(cast(words[0].0), first, stride),
                _ => {
                    let elements = f32x4::transpose(words.map(|word| word.0));
                    for (lane, element) in elements.into_iter().enumerate() {
                        element::write::<BYTES>(element, first.add(lane * stride));
                    }
                }
            }
        }
    }
}
