//! Sixteen lanes on AVX-512 F, BW, DQ and VL.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{Register, each, element};

#[derive(Clone, Copy)]
pub(crate) struct Avx512(__m512);

/// Lane `i` of `pick!(a, b, i => index)` is lane `index` of the 32 lanes of `a` and `b`.
macro_rules! pick {
    ($a:expr, $b:expr, $lane:ident => $index:expr) => {{
        let indices: [u32; 16] = core::array::from_fn(|$lane| ($index) as u32);
        Avx512::permute($a, $b, cast(indices))
    }};
}

impl Avx512 {
    intrinsics! {
        fn ints(self) -> __m512i { _mm512_castps_si512(self.0) }
        fn from_ints(ints: __m512i) -> Self { Self(_mm512_castsi512_ps(ints)) }
        fn permute(a: Self, b: Self, indices: __m512i) -> Self {
            Self(_mm512_permutex2var_ps(a.0, indices, b.0))
        }
    }

    /// From four whole elements per register to one word of every element per register.
    #[inline(always)]
    fn deinterleave(quads: [Self; 4]) -> [Self; 4] {
        // Two words of eight elements.
        let halves: [Self; 4] = each!(half < 4 => {
            let (a, b) = (quads[half / 2 * 2], quads[half / 2 * 2 + 1]);
            pick!(a, b, lane => lane % 8 * 4 + lane / 8 + half % 2 * 2)
        });
        each!(word < 4 => {
            let (a, b) = (halves[word / 2], halves[word / 2 + 2]);
            pick!(a, b, lane => lane / 8 * 16 + lane % 8 + word % 2 * 8)
        })
    }

    /// The inverse of [`deinterleave`](Self::deinterleave).
    #[inline(always)]
    fn interleave(words: [Self; 4]) -> [Self; 4] {
        let halves: [Self; 4] = each!(half < 4 => {
            let (a, b) = (words[half % 2 * 2], words[half % 2 * 2 + 1]);
            pick!(a, b, lane => lane / 8 * 16 + lane % 8 + half / 2 * 8)
        });
        each!(quad < 4 => {
            let (a, b) = (halves[quad / 2 * 2], halves[quad / 2 * 2 + 1]);
            pick!(a, b, lane => lane % 4 * 8 + lane / 4 + quad % 2 * 4)
        })
    }

    /// Splits the 48 floats of sixteen packed triples.
    #[inline(always)]
    fn split_triples([a, b, c]: [Self; 3]) -> [Self; 4] {
        each!(word < 4 => {
            let early = pick!(a, b, lane => (3 * lane + word) % 32);
            pick!(early, c, lane => if 3 * lane + word < 32 { lane } else { 3 * lane + word - 16 })
        })
    }

    /// The inverse of [`split_triples`](Self::split_triples).
    #[inline(always)]
    fn join_triples([x, y, z, _]: [Self; 4]) -> [Self; 3] {
        each!(third < 3 => {
            let at = |lane| ((16 * third + lane) / 3, (16 * third + lane) % 3);
            let xy = pick!(x, y, lane => at(lane).0 + at(lane).1 % 2 * 16);
            pick!(xy, z, lane => if at(lane).1 == 2 { 16 + at(lane).0 } else { lane })
        })
    }

    /// Loads two elements at a time, where both fit in 64 bytes a whole number of words apart.
    /// A masked load neither reads nor faults on the bytes that its mask leaves out.
    ///
    /// # Safety
    /// As [`Register::gather`], and `stride` is a multiple of 4 with `stride + BYTES <= 64`.
    #[inline(always)]
    unsafe fn gather_pairs<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4] {
        let element = (1_u64 << BYTES) - 1;
        let pair = element | element << stride;
        let word_of_first: [u32; 16] =
            core::array::from_fn(|lane| (lane % 4 + lane / 8 * 16) as u32);
        // SAFETY: the mask selects the bytes of two elements; the CPU has AVX-512 BW.
        unsafe {
            let to_second = _mm512_maskz_set1_epi32(0xF0F0, (stride / 4) as i32);
            let order = _mm512_add_epi32(cast(word_of_first), to_second);
            Self::deinterleave(each!(quad < 4 => {
                let [a, b] = each!(half < 2 => {
                    let from = first.add((4 * quad + 2 * half) * stride);
                    Self::from_ints(_mm512_maskz_loadu_epi8(pair, from.cast()))
                });
                Self::permute(a, b, order)
            }))
        }
    }

    /// Loads one element at a time.
    ///
    /// # Safety
    /// As [`Register::gather`].
    #[inline(always)]
    unsafe fn gather_singly<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4] {
        let element = u16::MAX >> (16 - BYTES);
        // SAFETY: the mask selects the bytes of one element; the CPU has AVX-512 BW and VL.
        unsafe {
            Self::deinterleave(each!(quad < 4 => {
                let [a, b, c, d] =
                    each!(i < 4 => _mm_maskz_loadu_epi8(element, first.add((4 * quad + i) * stride).cast()));
                let low = _mm512_castsi256_si512(_mm256_set_m128i(b, a));
                Self::from_ints(_mm512_inserti64x4::<1>(low, _mm256_set_m128i(d, c)))
            }))
        }
    }
}

impl Register for Avx512 {
    const LANES: usize = 16;
    type Mask = __mmask16;

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm512_set1_ps(value)) }
        fn add(self, other: Self) -> Self { Self(_mm512_add_ps(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_ps(self.0, other.0)) }
        fn mul(self, other: Self) -> Self { Self(_mm512_mul_ps(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(_mm512_div_ps(self.0, other.0)) }
        fn mul_add(self, a: Self, b: Self) -> Self { Self(_mm512_fmadd_ps(self.0, a.0, b.0)) }
        fn neg_mul_add(self, a: Self, b: Self) -> Self { Self(_mm512_fnmadd_ps(self.0, a.0, b.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm512_max_ps(self.0, other.0)) }
        fn sqrt(self) -> Self { Self(_mm512_sqrt_ps(self.0)) }
        fn rsqrt_estimate(self) -> Self { Self(_mm512_rsqrt14_ps(self.0)) }
        fn recip_estimate(self) -> Self { Self(_mm512_rcp14_ps(self.0)) }

        fn gt(self, other: Self) -> __mmask16 { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.0, other.0) }
        fn select(mask: __mmask16, yes: Self, no: Self) -> Self {
            Self(_mm512_mask_blend_ps(mask, no.0, yes.0))
        }
        fn keep(self, mask: __mmask16) -> Self { Self(_mm512_maskz_mov_ps(mask, self.0)) }

        fn and(self, other: Self) -> Self { Self(_mm512_and_ps(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_ps(self.0, other.0)) }
        fn int_add(self, other: Self) -> Self {
            Self::from_ints(_mm512_add_epi32(self.ints(), other.ints()))
        }
        fn int_sub(self, other: Self) -> Self {
            Self::from_ints(_mm512_sub_epi32(self.ints(), other.ints()))
        }
        fn shift_left(self, bits: u32) -> Self {
            Self::from_ints(_mm512_sllv_epi32(self.ints(), _mm512_set1_epi32(bits as i32)))
        }
        fn shift_right(self, bits: u32) -> Self {
            Self::from_ints(_mm512_srav_epi32(self.ints(), _mm512_set1_epi32(bits as i32)))
        }
        fn int_to_float(self) -> Self { Self(_mm512_cvtepi32_ps(self.ints())) }

        fn prefetch(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    methods! {
        fn both(a: __mmask16, b: __mmask16) -> __mmask16 { a & b }
        fn either(a: __mmask16, b: __mmask16) -> __mmask16 { a | b }
        fn bitmask(mask: __mmask16) -> u32 { mask.into() }
        fn rsqrt(self) -> Self { self.refine_rsqrt(self.rsqrt_estimate()) }
    }

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        // SAFETY: the caller vouches for sixteen floats; the CPU has AVX-512.
        Self(unsafe { _mm512_loadu_ps(from) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        // SAFETY: the caller vouches for sixteen floats; the CPU has AVX-512.
        unsafe { _mm512_storeu_ps(to, self.0) }
    }

    #[inline(always)]
    unsafe fn gather<const BYTES: usize>(first: *const u8, stride: usize) -> [Self; 4] {
        let floats = first.cast::<f32>();
        // SAFETY: the caller vouches for each lane's element. Where the stride is the element's
        // size they are contiguous.
        unsafe {
            match (BYTES, stride) {
                (4, 4) => [Self::load(floats); 4],
                (12, 12) => Self::split_triples(each!(i < 3 => Self::load(floats.add(16 * i)))),
                (16, 16) => Self::deinterleave(each!(i < 4 => Self::load(floats.add(16 * i)))),
                _ if stride.is_multiple_of(4) && stride <= 64 - BYTES => {
                    Self::gather_pairs::<BYTES>(first, stride)
                }
                _ => Self::gather_singly::<BYTES>(first, stride),
            }
        }
    }

    #[inline(always)]
    unsafe fn gather_six(first: *const u8, stride: usize) -> [Self; 6] {
        // SAFETY: the mask selects the six floats of one element; the CPU has AVX-512 DQ and VL.
        let pairs = each!(quad < 4 => each!(half < 2 => unsafe {
            let [low, high] = each!(i < 2 => {
                _mm256_maskz_loadu_ps(0x3F, first.add((4 * quad + 2 * half + i) * stride).cast())
            });
            Self(_mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high))
        }));
        let [head, tail] = each!(part < 2 => Self::deinterleave(each!(quad < 4 => {
            pick!(pairs[quad][0], pairs[quad][1], lane => lane / 4 * 8 + lane % 4 + 4 * part)
        })));
        [head[0], head[1], head[2], head[3], tail[0], tail[1]]
    }

    #[inline(always)]
    unsafe fn scatter<const BYTES: usize>(words: [Self; 4], first: *mut u8, stride: usize) {
        // SAFETY: the caller vouches for each lane's element. Where the stride is the element's
        // size they are contiguous.
        unsafe {
            match (BYTES, stride) {
                (4, 4) => words[0].store(first.cast()),
                (4, _) => element::write_words::<16>(cast(words[0].0), first, stride),
                (12, 12) => first.cast::<[Self; 3]>().write_unaligned(Self::join_triples(words)),
                (16, 16) => first.cast::<[Self; 4]>().write_unaligned(Self::interleave(words)),
                _ => {
                    let quads = Self::interleave(words);
                    for lane in 0..16 {
                        let elements: [_; 4] = cast(quads[lane / 4].0);
                        element::write::<BYTES>(elements[lane % 4], first.add(lane * stride));
                    }
                }
            }
        }
    }
}
