//! Eight lanes on AVX2 and FMA.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{Register, each, element};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(__m256);

impl Avx2 {
    intrinsics! {
        fn ints(self) -> __m256i { _mm256_castps_si256(self.0) }
        fn from_ints(ints: __m256i) -> Self { Self(_mm256_castsi256_ps(ints)) }

        // Transposes the 4×4 matrix in each half.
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
    }

    /// Splits eight packed triples. Each register holds every third lane of each component, so
    /// two blends collect a component and one permute puts it in order.
    ///
    /// # Safety
    /// 24 floats at `first` are readable.
    #[inline(always)]
    unsafe fn load_triples(first: *const f32) -> [Self; 4] {
        const LANES_036: i32 = 0b0100_1001;
        const LANES_147: i32 = 0b1001_0010;
        const LANES_25: i32 = 0b0010_0100;
        // SAFETY: the caller vouches for the three loads; the CPU has AVX2.
        unsafe {
            let [a, b, c] = each!(i < 3 => _mm256_loadu_ps(first.add(8 * i)));
            let mixed = [
                _mm256_blend_ps::<LANES_25>(_mm256_blend_ps::<LANES_147>(a, b), c),
                _mm256_blend_ps::<LANES_036>(_mm256_blend_ps::<LANES_25>(a, b), c),
                _mm256_blend_ps::<LANES_147>(_mm256_blend_ps::<LANES_036>(a, b), c),
            ];
            each!(word < 4 => {
                let order: [u32; 8] = core::array::from_fn(|lane| (3 * lane + word) as u32 % 8);
                Self(_mm256_permutevar8x32_ps(mixed[word % 3], cast(order)))
            })
        }
    }
}

impl Register for Avx2 {
    const LANES: usize = 8;
    type Mask = __m256;

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn add(self, other: Self) -> Self { Self(_mm256_add_ps(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_ps(self.0, other.0)) }
        fn mul(self, other: Self) -> Self { Self(_mm256_mul_ps(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(_mm256_div_ps(self.0, other.0)) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(_mm256_fmadd_ps(self.0, a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(_mm256_fnmadd_ps(self.0, a.0, b.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm256_max_ps(self.0, other.0)) }
        fn sqrt(self) -> Self { Self(_mm256_sqrt_ps(self.0)) }
        fn rsqrt_rough(self) -> Self { Self(_mm256_rsqrt_ps(self.0)) }

        fn gt(self, other: Self) -> __m256 { _mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0) }
        fn select(mask: __m256, yes: Self, no: Self) -> Self {
            Self(_mm256_blendv_ps(no.0, yes.0, mask))
        }
        fn keep(self, mask: __m256) -> Self { Self(_mm256_and_ps(self.0, mask)) }
        fn both(a: __m256, b: __m256) -> __m256 { _mm256_and_ps(a, b) }
        fn either(a: __m256, b: __m256) -> __m256 { _mm256_or_ps(a, b) }
        fn bitmask(mask: __m256) -> u32 { _mm256_movemask_ps(mask) as u32 }

        fn and(self, other: Self) -> Self { Self(_mm256_and_ps(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_ps(self.0, other.0)) }
        fn int_add(self, other: Self) -> Self {
            Self::from_ints(_mm256_add_epi32(self.ints(), other.ints()))
        }
        fn int_sub(self, other: Self) -> Self {
            Self::from_ints(_mm256_sub_epi32(self.ints(), other.ints()))
        }
        fn shift_left(self, bits: u32) -> Self {
            Self::from_ints(_mm256_sllv_epi32(self.ints(), _mm256_set1_epi32(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self::from_ints(_mm256_srav_epi32(self.ints(), _mm256_set1_epi32(bits as i32)))
        }
        fn int_to_float(self) -> Self { Self(_mm256_cvtepi32_ps(self.ints())) }

        fn prefetch(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    methods! {
        // The instruction has only 12 bits.
        fn rsqrt_estimate(self) -> Self { self.refine_rsqrt(self.rsqrt_rough()) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for eight floats; the CPU has AVX.
        Self(unsafe { _mm256_loadu_ps(from) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for eight floats; the CPU has AVX.
        unsafe { _mm256_storeu_ps(to, self.0) }
    }

    #[inline(always)]
    unsafe fn gather<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4] {
        // SAFETY: the caller vouches for each lane's element. Where the stride is the element's
        // size they are contiguous. The CPU has AVX2.
        unsafe {
            match (BYTES, stride) {
                (4, 4) => [Self::load(first.cast()); 4],
                (12, 12) => Self::load_triples(first.cast()),
                _ => Self::transpose(each!(lane < 4 => {
                    let low = element::read::<BYTES>(first.add(lane * stride));
                    let high = element::read::<BYTES>(first.add((lane + 4) * stride));
                    Self(_mm256_set_m128(cast(high), cast(low)))
                })),
            }
        }
    }

    #[inline(always)]
    unsafe fn scatter<const BYTES: usize>(words: [Self; 4], first: *mut u8, stride: usize) {
        // SAFETY: the caller vouches for each lane's element; at stride 4 they are eight floats.
        unsafe {
            match (BYTES, stride) {
                (4, 4) => words[0].store(first.cast()),
                (4, _) => element::write_words::<8>(cast(words[0].0), first, stride),
                _ => {
                    let rows = Self::transpose(words);
                    for lane in 0..8 {
                        let halves: [_; 2] = cast(rows[lane % 4].0);
                        element::write::<BYTES>(halves[lane / 4], first.add(lane * stride));
                    }
                }
            }
        }
    }
}
