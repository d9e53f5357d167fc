//! How much of a light is left at a vertex.

use super::constants::{ConeConstants, LightConstants};
use super::options::{ConePower, Reach, Shape};
use crate::math::{TINY, Vec3};
use crate::simd::Lanes;

/// All that distance does to a light.
#[inline(always)]
pub(super) fn by_distance<L: Lanes>(
    distance_squared: L,
    inverse_distance: L,
    light: &LightConstants<L::Scalar>,
    shape: Shape,
) -> L {
    // Only its ambient colour shows that a light on the vertex is at 0, and not at √TINY.
    let exact = if shape.ambient { distance_squared - L::splat(TINY) } else { distance_squared };
    let open = inverse_polynomial(exact, inverse_distance, light);
    let reached = L::uniform(light.reach_squared).gt(distance_squared);
    match shape.reach {
        Reach::Unlimited => open,
        Reach::Hard => open.keep(reached),
        Reach::Smooth => (open * smooth_window(distance_squared, light)).keep(reached),
    }
}

/// `min(1 / (k₀ + k₁·d + k₂·d²), cap)`.
#[inline(always)]
fn inverse_polynomial<L: Lanes>(
    distance_squared: L,
    inverse_distance: L,
    light: &LightConstants<L::Scalar>,
) -> L {
    let [constant, linear, quadratic] = Vec3::<L>::uniform(&light.polynomial).0;
    let denominator =
        linear.mul_add(inverse_distance, quadratic).mul_add(distance_squared, constant);
    // In this order the NaN of an overflowed distance stays one, and does not become the cap.
    L::uniform(light.least_denominator).max(denominator).recip_estimate()
}

/// `max(1 − (d / range)⁴, 0)`.
#[inline(always)]
fn smooth_window<L: Lanes>(distance_squared: L, light: &LightConstants<L::Scalar>) -> L {
    let ratio = (distance_squared * L::uniform(light.inverse_range_squared)).named("ratio_squared");
    ratio.neg_mul_add(ratio, L::splat(1.0)).max(L::splat(0.0))
}

/// `|L + axis|²`, which is 2 − 2ρ. A zero L has ρ = 0.
#[inline(always)]
pub(super) fn cone_gap<L: Lanes>(
    to_light: Vec3<L>,
    distance_squared: L,
    inverse_distance: L,
    light: &LightConstants<L::Scalar>,
) -> L {
    let chord = to_light.mul_add(inverse_distance, Vec3::uniform(&light.axis)).named("chord");
    L::select(distance_squared.gt(L::splat(2.0 * TINY)), chord.dot(chord), L::splat(2.0))
}

/// `attenuation` times the cone's factor.
#[inline(always)]
pub(super) fn within_cone<L: Lanes>(
    attenuation: L,
    gap: L,
    cone: &ConeConstants<L::Scalar>,
    power: ConePower,
) -> L {
    let ramp = gap.neg_mul_add(L::uniform(cone.slope), L::uniform(cone.peak));
    let ramp = ramp.max(L::uniform(cone.least)).min(L::uniform(cone.most)).named("ramp");
    let factor = match power {
        ConePower::One => ramp,
        ConePower::Two => ramp * ramp,
        ConePower::General => ramp.pow(L::uniform(cone.exponent)),
    };
    (attenuation * factor).keep(L::uniform(cone.gap_below).gt(gap))
}
