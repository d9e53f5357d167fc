//! The base of a highlight: R·V under Phong, and N·H under Blinn.
//!
//! It is the cosine between two vectors that are never made unit. Their product is divided by both
//! lengths at once, and to the last bit, since the power magnifies every error.

use super::ray::{Ray, exists};
use crate::math::{TINY, Vec3};
use crate::scene::{Facing, Material};
use crate::simd::Lanes;

/// |L + V|² at or below this is rounding noise, and H counts as zero.
pub(crate) const OPPOSED: f32 = 1e-12;

/// Far beyond any base, and far from overflow.
const HUGE: f32 = 1e30;

/// What decides where a material has a highlight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gate<S> {
    /// N·L must be above this.
    pub(crate) facing_above: S,
    /// Added to the base. Where 0⁰ is 1 it is huge, so that every base shows.
    pub(crate) bias: S,
}

impl Gate<f32> {
    #[inline]
    pub(crate) fn new(material: &Material) -> Self {
        let facing_above = match material.facing {
            Facing::Front => 0.0,
            Facing::FrontOrEdge => -f32::MIN_POSITIVE,
            Facing::Any => f32::MIN,
        };
        let shows_everywhere = material.zero_to_the_zero_is_one && material.shininess == 0.0;
        Self { facing_above, bias: if shows_everywhere { HUGE } else { 0.0 } }
    }
}

/// What every light's highlight needs of the viewer, worked out once per vertex.
#[derive(Clone, Copy)]
pub(crate) struct Sight<L: Lanes> {
    /// Phong: V reflected about N, so that R·V is its product with L. Blinn: unit V.
    pub(crate) vector: Vec3<L>,
    /// Where neither N nor V is zero.
    pub(crate) exists: L::Mask,
    /// Phong: the squared length of V.
    pub(crate) squared: L,
}

impl<L: Lanes> Sight<L> {
    /// `2(N·V)N − V`. A normal that is to be `normalized` is given as it was before, since the
    /// reflection would make four times as much of the rounding.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn phong(to_viewer: Vec3<L>, normal: Vec3<L>, normalized: bool) -> Self {
        let along = normal.dot(to_viewer).named("view_along_normal");
        let twice =
            if normalized { (along + along) / normal.length_squared() } else { along + along };
        Self::new(normal.mul_add(twice.named("reflection"), -to_viewer), to_viewer, normal)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn blinn(to_viewer: Vec3<L>, normal: Vec3<L>, is_unit: bool) -> Self {
        let unit = if is_unit { to_viewer } else { super::transform::normalize(to_viewer) };
        Self::new(unit, to_viewer, normal)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(vector: Vec3<L>, to_viewer: Vec3<L>, normal: Vec3<L>) -> Self {
        let squared = to_viewer.length_squared().named("view_squared");
        let exists = exists(normal.length_squared().min(squared));
        Self { vector: vector.named("sight"), exists, squared }
    }
}

/// `product / √lengths`.
#[derive(Clone, Copy)]
pub(crate) struct Cosine<L> {
    pub(crate) product: L,
    lengths: L,
}

impl<L: Lanes> Cosine<L> {
    /// R·V.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn phong(ray: Ray<L>, sight: &Sight<L>) -> Self {
        let lengths = match ray.distance_squared {
            Some(distance_squared) => distance_squared.mul_add(sight.squared, L::splat(TINY)),
            None => sight.squared,
        };
        Self { product: sight.vector.dot(ray.to_light), lengths: lengths.named("lengths") }
    }

    /// N·H, and where H is not zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn blinn(ray: Ray<L>, sight: &Sight<L>, normal: Vec3<L>) -> (Self, L::Mask) {
        let (half, noise) = match ray.distance_squared {
            // d·(L + V), which spares normalising L. A zero L leaves it under the noise too.
            Some(squared) => (
                sight.vector.mul_add(squared.sqrt(), ray.to_light),
                squared.mul_add(L::splat(OPPOSED), L::splat(4.0 * TINY)),
            ),
            None => (sight.vector + ray.to_light, L::splat(OPPOSED)),
        };
        let half = half.named("halfway");
        let lengths = half.length_squared().named("lengths");
        (Self { product: normal.dot(half), lengths }, lengths.gt(noise))
    }

    /// Twice the cosine, plus `bias`. The factor of 2 is left over from a Newton step.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn twice(self, bias: Option<L::Scalar>) -> L {
        let scale = self.lengths.rsqrt_rough().named("scale");
        let correction = (self.lengths * scale).neg_mul_add(scale, L::splat(3.0));
        let rough = self.product * scale;
        if let Some(bias) = bias {
            rough.mul_add(correction, L::uniform(bias))
        } else {
            rough * correction
        }
        .named("twice_base")
    }
}
