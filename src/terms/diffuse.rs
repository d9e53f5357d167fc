//! `attenuation · cone · (N·L)⁺`.

use crate::simd::Lanes;

/// `falloff` is the attenuation times the cone, or `None` for 1. `cap` stops N·L at 1.
#[inline(always)]
pub(crate) fn lambert<L: Lanes>(cosine: L, falloff: Option<L>, cap: bool) -> L {
    faded(if cap { L::splat(1.0).min(cosine) } else { cosine }, falloff)
}

/// `(weight · falloff)⁺`. Clamping last also turns the NaN of an overflow into darkness.
#[inline(always)]
pub(crate) fn faded<L: Lanes>(weight: L, falloff: Option<L>) -> L {
    if let Some(falloff) = falloff { weight * falloff } else { weight }.max(L::splat(0.0))
}
