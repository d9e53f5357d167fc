//! The sRGB transfer functions of IEC 61966-2-1.
//!
//! On [0, 1] each is within 6e-6 of the exact curve. Below 0 the straight toe continues, and
//! above 1 the curve does.

use crate::simd::Lanes;

#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn to_linear<L: Lanes>(encoded: L) -> L {
    let curve = ((encoded + L::splat(0.055)) / L::splat(1.055)).pow(L::splat(2.4));
    L::select(encoded.gt(L::splat(0.04045)), curve, encoded * L::splat(1.0 / 12.92))
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn from_linear<L: Lanes>(linear: L) -> L {
    // 1.055 · p − 0.055, arranged so that 1 stays exactly 1.
    let one = L::splat(1.0);
    let curve = (linear.pow(L::splat(1.0 / 2.4)) - one).mul_add(L::splat(1.055), one);
    let toe = (linear * L::splat(12.92)).max(L::splat(f32::MIN));
    L::select(linear.gt(L::splat(0.003_130_8)), curve, toe)
}
