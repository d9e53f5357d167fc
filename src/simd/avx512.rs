//! Sixteen lanes on AVX-512 F, BW, DQ and VL.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::mem::transmute;

use bytemuck::{Pod, Zeroable, cast};

use super::avx2::BYTE_ORDERS;
use super::{Lanes, MAX_LANES, Quad, Register, each, pow};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx512(__m512);

// SAFETY: it is sixteen floats and nothing else.
unsafe impl Zeroable for Avx512 {}
// SAFETY: likewise.
unsafe impl Pod for Avx512 {}

operators!(Avx512, intrinsics:
    Add::add = _mm512_add_ps, Sub::sub = _mm512_sub_ps, Mul::mul = _mm512_mul_ps, Div::div = _mm512_div_ps,
    BitAnd::bitand = _mm512_and_ps, BitOr::bitor = _mm512_or_ps, BitXor::bitxor = _mm512_xor_ps
);

/// For each axis of sixteen packed vectors: the lanes to take from the first two registers, and
/// then from those and the third.
const TRIPLE_ORDERS: [[[u32; 16]; 2]; 3] = {
    let (mut orders, mut float) = ([[[0; 16]; 2]; 3], 0);
    while float < 48 {
        let (axis, lane) = (float as usize % 3, float / 3);
        orders[axis][0][lane as usize] = float % 32;
        orders[axis][1][lane as usize] = if float < 32 { lane } else { float - 16 };
        float += 1;
    }
    orders
};

impl Avx512 {
    intrinsics! {
        fn ints(self) -> __m512i { _mm512_castps_si512(self.0) }
        fn from_ints(ints: __m512i) -> Self { Self(_mm512_castsi512_ps(ints)) }
        fn permute(self, other: Self, order: [u32; 16]) -> Self {
            Self(_mm512_permutex2var_ps(self.0, transmute::<[u32; 16], __m512i>(order), other.0))
        }
    }
}

impl Lanes for Avx512 {
    type Scalar = f32;
    type Mask = __mmask16;

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm512_set1_ps(value)) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(_mm512_fmadd_ps(self.0, a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(_mm512_fnmadd_ps(self.0, a.0, b.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm512_max_ps(self.0, other.0)) }
        fn sqrt(self) -> Self { Self(_mm512_sqrt_ps(self.0)) }
        fn rsqrt_estimate(self) -> Self { Self(_mm512_rsqrt14_ps(self.0)) }
        fn recip_estimate(self) -> Self { Self(_mm512_rcp14_ps(self.0)) }
        fn gt(self, other: Self) -> __mmask16 { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.0, other.0) }
        fn select(mask: __mmask16, yes: Self, no: Self) -> Self { Self(_mm512_mask_blend_ps(mask, no.0, yes.0)) }
        fn keep(self, mask: __mmask16) -> Self { Self(_mm512_maskz_mov_ps(mask, self.0)) }
    }

    methods! {
        fn uniform(parameter: f32) -> Self { Self::splat(parameter) }
        fn pow(self, exponent: Self) -> Self { pow::pow(self, exponent) }
        fn rsqrt(self) -> Self { self.refine_rsqrt(self.rsqrt_estimate()) }
    }
}

impl Register for Avx512 {
    const LANES: usize = 16;
    const SPLITS_TRIPLES: bool = true;

    #[inline(always)]
    fn enter<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        #[cfg_attr(feature = "std", target_feature(enable = "bmi1"))]
        #[inline]
        fn avx512<A, B, T>(a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
            body(a, b)
        }
        // SAFETY: this type is in use only on a CPU that has those features.
        unsafe { avx512(a, b, body) }
    }

    methods! {
        fn bitmask(mask: __mmask16) -> u32 { mask.into() }

        fn split_triples(packed: [Self; 3]) -> [Self; 3] {
            each!(axis < 3 => {
                let [early, late] = TRIPLE_ORDERS[axis];
                packed[0].permute(packed[1], early).permute(packed[2], late)
            })
        }
    }

    intrinsics! {
        fn int_add(self, other: Self) -> Self { Self::from_ints(_mm512_add_epi32(self.ints(), other.ints())) }
        fn int_sub(self, other: Self) -> Self { Self::from_ints(_mm512_sub_epi32(self.ints(), other.ints())) }
        fn shift_left(self, bits: u32) -> Self {
            Self::from_ints(_mm512_sllv_epi32(self.ints(), _mm512_set1_epi32(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self::from_ints(_mm512_srav_epi32(self.ints(), _mm512_set1_epi32(bits as i32)))
        }
        fn int_to_float(self) -> Self { Self(_mm512_cvtepi32_ps(self.ints())) }
        fn prefetch(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        fn low_bytes(self) -> [u8; MAX_LANES] { cast(_mm512_cvtepi32_epi8(self.ints())) }

        // As on AVX2.
        fn finite(self) -> Self {
            let not_above = _mm512_min_epi32(self.ints(), Self::splat(f32::MAX).ints());
            Self::from_ints(_mm512_min_epu32(not_above, Self::splat(f32::MIN).ints()))
        }

        fn from_quads(quads: [Quad; 4]) -> Self {
            let [low, high] = each!(i < 2 => _mm256_set_m128(cast(quads[2 * i + 1]), cast(quads[2 * i])));
            Self(_mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high))
        }

        fn quad(self, index: usize) -> Quad {
            cast(match index {
                0 => _mm512_castps512_ps128(self.0),
                1 => _mm512_extractf32x4_ps::<1>(self.0),
                2 => _mm512_extractf32x4_ps::<2>(self.0),
                _ => _mm512_extractf32x4_ps::<3>(self.0),
            })
        }

        fn transpose(rows: [Self; 4]) -> [Self; 4] {
            let [a, b, c, d] = [rows[0].0, rows[1].0, rows[2].0, rows[3].0];
            let (ab01, cd01) = (_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d));
            let (ab23, cd23) = (_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d));
            [
                Self(_mm512_shuffle_ps::<0x44>(ab01, cd01)),
                Self(_mm512_shuffle_ps::<0xEE>(ab01, cd01)),
                Self(_mm512_shuffle_ps::<0x44>(ab23, cd23)),
                Self(_mm512_shuffle_ps::<0xEE>(ab23, cd23)),
            ]
        }

        // As on AVX2.
        fn pack_unorm8(channels: [Self; 4], is_bgra: bool) -> Self {
            let [r, g, b, a] =
                each!(i < 4 => _mm512_cvtps_epi32((Self::splat(1.0).min(channels[i]) * Self::splat(255.0)).0));
            let planar = _mm512_packus_epi16(_mm512_packs_epi32(r, g), _mm512_packs_epi32(b, a));
            let order = _mm512_broadcast_i32x4(cast(BYTE_ORDERS[usize::from(is_bgra)]));
            Self::from_ints(_mm512_shuffle_epi8(planar, order))
        }
    }
}
