//! `attenuation · cone · (N·L)⁺`.

use crate::simd::Lanes;

/// `falloff` is the attenuation times the cone, or `None` for 1. N·L stops at `cap`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn lambert<L: Lanes>(cosine: L, falloff: Option<L>, cap: Option<L>) -> L {
    faded(if let Some(cap) = cap { cap.min(cosine) } else { cosine }, falloff)
}

/// `(weight · falloff)⁺`. Clamping last also turns the NaN of an overflow into darkness.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn faded<L: Lanes>(weight: L, falloff: Option<L>) -> L {
    if let Some(falloff) = falloff { weight * falloff } else { weight }.max(L::splat(0.0))
}
