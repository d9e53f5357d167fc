//! How a spot light fades away from its axis.

use super::power::Power;
use super::ray::exists;
use crate::math::scalar::saturate;
use crate::math::{TINY, Vec3};
use crate::scene::Edge;
use crate::simd::Lanes;

/// The gap at ρ = 0.
const RIGHT_ANGLE: f64 = 2.0;

/// What a cone's ramp is raised to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ConePower {
    One,
    Two,
    General,
}

/// Every cone is `clamp(peak − slope · gap, least, most)^exponent` where `gap < gap_below`.
///
/// `gap` is |L + axis|², or 2 − 2ρ. Unlike ρ it keeps its precision near the axis, where a narrow
/// cone needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ConeConstants<S> {
    pub(crate) gap_below: S,
    pub(crate) peak: S,
    pub(crate) slope: S,
    pub(crate) least: S,
    pub(crate) most: S,
    pub(crate) exponent: S,
}

/// `|L + axis|²`. A zero L has ρ = 0.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn gap<L: Lanes>(to_light: Vec3<L>, distance_squared: L, axis: Vec3<L>) -> L {
    let chord = to_light.mul_add(distance_squared.rsqrt_quick(), axis).named("chord");
    L::select(exists(distance_squared), chord.dot(chord), L::splat(RIGHT_ANGLE as f32)).named("gap")
}

impl<S: Copy> ConeConstants<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn contains<L: Lanes<Scalar = S>>(&self, gap: L) -> L::Mask {
        L::uniform(self.gap_below).gt(gap)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn ramp<L: Lanes<Scalar = S>>(&self, gap: L) -> L {
        let ramp = gap.neg_mul_add(L::uniform(self.slope), L::uniform(self.peak));
        ramp.max(L::uniform(self.least)).min(L::uniform(self.most)).named("ramp")
    }

    /// The cone's factor, where it [contains](Self::contains) the vertex.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn factor<L: Lanes<Scalar = S>>(&self, gap: L, power: ConePower) -> L {
        let ramp = self.ramp(gap);
        match power {
            ConePower::One => ramp,
            ConePower::Two => ramp * ramp,
            ConePower::General => ramp.pow(L::uniform(self.exponent)),
        }
    }
}

impl ConeConstants<f32> {
    pub(crate) const UNUSED: Self =
        Self { gap_below: 0.0, peak: 0.0, slope: 0.0, least: 0.0, most: 0.0, exponent: 0.0 };

    /// The cheapest that gives this exponent.
    pub(crate) fn power(&self) -> ConePower {
        match self.exponent {
            1.0 => ConePower::One,
            2.0 => ConePower::Two,
            _ => ConePower::General,
        }
    }

    /// What can stand in for `pow`, if its exponent needs that.
    #[inline]
    pub(crate) fn fit(&self) -> Option<Power> {
        (self.power() == ConePower::General).then(|| Power::closely_fitted(self.exponent))?
    }

    /// [`factor`](Self::factor), by its own [`fit`](Self::fit).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn fitted_factor<L: Lanes<Scalar = f32>>(&self, gap: L, fit: &Power) -> L {
        let ramp = self.ramp(gap);
        fit.fitted(ramp + ramp).keep(ramp.gt(L::uniform(fit.visible_above)))
    }

    /// Restates a cone in terms of the gap. `sideways` says that ρ is 0 for every vertex.
    pub(crate) fn new(edge: Edge, sideways: bool) -> Self {
        let gap = |cosine: f64| 2.0 - 2.0 * cosine;
        // Each cone is clamp((ρ − offset) · scale, least, most) ^ exponent.
        let (mut gap_below, mut least, mut most) = (f32::MAX, 0.0, 1.0);
        let (offset, scale, exponent) = match edge {
            Edge::OpenGl { cutoff, exponent } => {
                // The cutoff itself is inside, but ρ ≤ 0 is dark unless the exponent is 0.
                gap_below = (saturate(gap(cutoff)) + TINY).next_up().min(f32::MAX);
                if exponent > 0.0 {
                    gap_below = gap_below.min(RIGHT_ANGLE as f32);
                }
                (0.0, 1.0, exponent)
            }
            Edge::Direct3d { inner, outer, falloff } => {
                gap_below = saturate(gap(outer));
                if inner > outer {
                    (outer, 1.0 / (inner - outer), falloff)
                } else {
                    (0.0, 0.0, 0.0)
                }
            }
            Edge::Unity { offset, scale } => {
                // ρ⁺ holds the ramp at its value for ρ = 0.
                let behind = (-offset * scale).clamp(0.0, 1.0);
                *if scale >= 0.0 { &mut least } else { &mut most } = behind;
                (offset.into(), scale.into(), 1.0)
            }
            Edge::Gltf { inner, outer } => (outer, 1.0 / (inner - outer).max(0.001), 2.0),
        };
        let (mut peak, mut slope, mut exponent) = ((1.0 - offset) * scale, 0.5 * scale, exponent);
        match edge {
            _ if exponent == 0.0 => (least, exponent) = (1.0, 1.0),
            Edge::OpenGl { .. } | Edge::Direct3d { .. } => least = TINY,
            // Where the ramp reaches 0, nothing is left to add.
            _ if least == 0.0 && scale > 0.0 => gap_below = saturate(gap(offset)),
            _ => {}
        }
        if sideways {
            gap_below = if f64::from(gap_below) > RIGHT_ANGLE { f32::MAX } else { -1.0 };
            (peak, slope) = (-offset * scale, 0.0);
        }
        Self { gap_below, peak: saturate(peak), slope: saturate(slope), least, most, exponent }
    }
}
