//! `min(1 / (k₀ + k₁·d + k₂·d²), cap)`, times the window of a range.

use crate::math::TINY;
use crate::math::scalar::{narrow, saturate, widen};
use crate::scene::{Attenuation, Range};
use crate::simd::Lanes;

/// The kind of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Reach {
    Unlimited,
    Hard,
    Smooth,
    Faded,
}

impl Reach {
    #[inline]
    pub(crate) fn of(range: Range) -> Self {
        match range {
            Range::Unlimited => Self::Unlimited,
            Range::Hard(_) => Self::Hard,
            Range::Smooth(_) => Self::Smooth,
            Range::Faded(_) => Self::Faded,
        }
    }
}

/// Lengths are in the frame's unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AttenuationConstants<S> {
    pub(crate) polynomial: [S; 3],
    /// 1 / cap.
    pub(crate) least_denominator: S,
    /// d² must be below this.
    pub(crate) reach_squared: S,
    pub(crate) inverse_range_squared: S,
}

impl AttenuationConstants<f32> {
    pub(crate) const UNUSED: Self = Self {
        polynomial: [0.0; 3],
        least_denominator: 0.0,
        reach_squared: 0.0,
        inverse_range_squared: 0.0,
    };

    /// For a frame whose unit has this length in the space of the lights.
    #[inline]
    pub(crate) fn new(attenuation: &Attenuation, unit: f64) -> Self {
        let [constant, linear, quadratic] = widen(attenuation.polynomial);
        let mut constants = Self {
            polynomial: narrow([constant, linear * unit, quadratic * unit * unit]),
            least_denominator: (1.0 / attenuation.cap.min(Attenuation::MAX)).min(f32::MAX),
            reach_squared: f32::INFINITY,
            inverse_range_squared: 0.0,
        };
        if let Some(range) = attenuation.range.distance() {
            let squared = (f64::from(range) / unit) * (f64::from(range) / unit);
            // One step up, so that a vertex exactly at the range is within it.
            constants.reach_squared = (saturate(squared) + TINY).next_up().min(f32::MAX);
            constants.inverse_range_squared = saturate(1.0 / squared);
        }
        constants
    }
}

impl<S: Copy> AttenuationConstants<S> {
    /// `min(1 / (k₀ + k₁·d + k₂·d²), cap)`.
    ///
    /// Only its ambient colour shows that a light on the vertex is at 0 and not at √[`TINY`], so
    /// only a light that `has_ambient` pays for taking that back out.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn inverse_polynomial<L: Lanes<Scalar = S>>(
        &self,
        distance_squared: L,
        inverse_distance: L,
        has_ambient: bool,
    ) -> L {
        let squared =
            if has_ambient { distance_squared - L::splat(TINY) } else { distance_squared };
        let [constant, linear, quadratic] = self.polynomial;
        let denominator = L::uniform(linear)
            .mul_add(inverse_distance, L::uniform(quadratic))
            .mul_add(squared, L::uniform(constant));
        // In this order the NaN of an overflowed distance stays one, and does not become the cap.
        L::uniform(self.least_denominator).max(denominator).recip_estimate()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn reaches<L: Lanes<Scalar = S>>(&self, distance_squared: L) -> L::Mask {
        L::uniform(self.reach_squared).gt(distance_squared)
    }

    /// 0 beyond the range r. Within it, `falloff` times 1, `1 − (d / r)⁴` or
    /// `min((1 − (d / r)²) / 0.36, 1)`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn windowed<L: Lanes<Scalar = S>>(
        &self,
        falloff: L,
        distance_squared: L,
        reach: Reach,
    ) -> L {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let ratio =
            (distance_squared * L::uniform(self.inverse_range_squared)).named("ratio_squared");
        let within = match reach {
            Reach::Unlimited | Reach::Hard => falloff,
            Reach::Smooth => falloff * ratio.neg_mul_add(ratio, one).max(zero),
            Reach::Faded => falloff * ((one - ratio) * L::splat(1.0 / 0.36)).max(zero).min(one),
        };
        within.keep(self.reaches(distance_squared))
    }
}
