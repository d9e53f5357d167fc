//! Eight lanes on AVX2 and FMA.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{Lanes, MAX_LANES, Quad, Register, each, pow};

/// Shuffles four reds, greens, blues and alphas into four RGBA colours, or four BGRA ones.
pub(super) static BYTE_ORDERS: [[u32; 4]; 2] = [
    [0x0C08_0400, 0x0D09_0501, 0x0E0A_0602, 0x0F0B_0703],
    [0x0C00_0408, 0x0D01_0509, 0x0E02_060A, 0x0F03_070B],
];

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx2(__m256);

// SAFETY: it is eight floats and nothing else.
unsafe impl Zeroable for Avx2 {}
// SAFETY: likewise.
unsafe impl Pod for Avx2 {}

operators!(Avx2, intrinsics:
    Add::add = _mm256_add_ps, Sub::sub = _mm256_sub_ps, Mul::mul = _mm256_mul_ps, Div::div = _mm256_div_ps,
    BitAnd::bitand = _mm256_and_ps, BitOr::bitor = _mm256_or_ps, BitXor::bitxor = _mm256_xor_ps
);

impl Avx2 {
    intrinsics! {
        fn ints(self) -> __m256i { _mm256_castps_si256(self.0) }
        fn from_ints(ints: __m256i) -> Self { Self(_mm256_castsi256_ps(ints)) }
    }
}

impl Lanes for Avx2 {
    type Scalar = f32;
    type Mask = Self;

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(_mm256_fmadd_ps(self.0, a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(_mm256_fnmadd_ps(self.0, a.0, b.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm256_max_ps(self.0, other.0)) }
        fn sqrt(self) -> Self { Self(_mm256_sqrt_ps(self.0)) }
        fn rsqrt_rough(self) -> Self { Self(_mm256_rsqrt_ps(self.0)) }
        fn gt(self, other: Self) -> Self { Self(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0)) }
        fn select(mask: Self, yes: Self, no: Self) -> Self { Self(_mm256_blendv_ps(no.0, yes.0, mask.0)) }
    }

    methods! {
        fn uniform(parameter: f32) -> Self { Self::splat(parameter) }
        fn pow(self, exponent: Self) -> Self { pow::pow(self, exponent) }
        fn rsqrt_quick(self) -> Self { self.refine_rsqrt(self.rsqrt_rough()) }
        fn keep(self, mask: Self) -> Self { self & mask }
    }
}

impl Register for Avx2 {
    const LANES: usize = 8;
    const SPLITS_TRIPLES: bool = true;

    #[inline(always)]
    fn enter<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
        #[target_feature(enable = "avx2,fma")]
        #[cfg_attr(feature = "std", target_feature(enable = "bmi1"))]
        #[inline]
        fn avx2<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
            body(a, b)
        }
        // SAFETY: this type is in use only on a CPU that has those features.
        unsafe { avx2(a, b, body) }
    }

    intrinsics! {
        fn bitmask(mask: Self) -> u32 { _mm256_movemask_ps(mask.0) as u32 }
        fn int_add(self, other: Self) -> Self { Self::from_ints(_mm256_add_epi32(self.ints(), other.ints())) }
        fn int_sub(self, other: Self) -> Self { Self::from_ints(_mm256_sub_epi32(self.ints(), other.ints())) }
        fn shift_left(self, bits: u32) -> Self {
            Self::from_ints(_mm256_sllv_epi32(self.ints(), _mm256_set1_epi32(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self::from_ints(_mm256_srav_epi32(self.ints(), _mm256_set1_epi32(bits as i32)))
        }
        fn int_to_float(self) -> Self { Self(_mm256_cvtepi32_ps(self.ints())) }
        fn prefetch(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }

        // Floats of one sign are ordered as their bits are, and integer units are otherwise idle.
        fn finite(self) -> Self {
            let not_above = _mm256_min_epi32(self.ints(), Self::splat(f32::MAX).ints());
            Self::from_ints(_mm256_min_epu32(not_above, Self::splat(f32::MIN).ints()))
        }

        fn from_quads(quads: [Quad; 4]) -> Self { Self(_mm256_set_m128(cast(quads[1]), cast(quads[0]))) }
        fn quad(self, index: usize) -> Quad {
            cast(if index == 0 { _mm256_castps256_ps128(self.0) } else { _mm256_extractf128_ps::<1>(self.0) })
        }

        fn transpose(rows: [Self; 4]) -> [Self; 4] {
            let [a, b, c, d] = [rows[0].0, rows[1].0, rows[2].0, rows[3].0];
            let (ab01, cd01) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (ab23, cd23) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                Self(_mm256_shuffle_ps::<0x44>(ab01, cd01)),
                Self(_mm256_shuffle_ps::<0xEE>(ab01, cd01)),
                Self(_mm256_shuffle_ps::<0x44>(ab23, cd23)),
                Self(_mm256_shuffle_ps::<0xEE>(ab23, cd23)),
            ]
        }

        // Each register holds every third lane of each component, so two blends collect a
        // component and one permute puts it in order.
        fn split_triples(packed: [Self; 3]) -> [Self; 3] {
            const LANES_036: i32 = 0b0100_1001;
            const LANES_147: i32 = 0b1001_0010;
            const LANES_25: i32 = 0b0010_0100;
            const ORDERS: [[u32; 8]; 3] =
                [[0, 3, 6, 1, 4, 7, 2, 5], [1, 4, 7, 2, 5, 0, 3, 6], [2, 5, 0, 3, 6, 1, 4, 7]];
            let [a, b, c] = [packed[0].0, packed[1].0, packed[2].0];
            let mixed = [
                _mm256_blend_ps::<LANES_25>(_mm256_blend_ps::<LANES_147>(a, b), c),
                _mm256_blend_ps::<LANES_036>(_mm256_blend_ps::<LANES_25>(a, b), c),
                _mm256_blend_ps::<LANES_147>(_mm256_blend_ps::<LANES_036>(a, b), c),
            ];
            each!(axis < 3 => Self(_mm256_permutevar8x32_ps(mixed[axis], cast(ORDERS[axis]))))
        }

        // Narrowing saturates. A NaN converts to the least integer, and so to 0.
        fn pack_unorm8(channels: [Self; 4], is_bgra: bool) -> Self {
            let [r, g, b, a] =
                each!(i < 4 => _mm256_cvtps_epi32((Self::splat(1.0).min(channels[i]) * Self::splat(255.0)).0));
            let planar = _mm256_packus_epi16(_mm256_packs_epi32(r, g), _mm256_packs_epi32(b, a));
            let order = _mm256_broadcastsi128_si256(cast(BYTE_ORDERS[usize::from(is_bgra)]));
            Self::from_ints(_mm256_shuffle_epi8(planar, order))
        }

        fn low_bytes(self) -> [u8; MAX_LANES] {
            let bytes = Self::from_ints(_mm256_shuffle_epi8(self.ints(), _mm256_set1_epi32(0x0C08_0400)));
            cast(_mm_unpacklo_epi32(cast(bytes.quad(0)), cast(bytes.quad(1))))
        }
    }
}
