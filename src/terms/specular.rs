//! The base of a highlight: R·V under Phong, and N·H under Blinn.
//!
//! It is the cosine between two vectors that are never made unit. Their product is divided by both
//! lengths at once, and to the last bit, since the power magnifies every error.

use super::ray::{Ray, exists};
use crate::math::{TINY, Vec3};
use crate::scene::Facing;
use crate::simd::Lanes;

/// |L + V|² at or below this is rounding noise, and H counts as zero.
pub(crate) const OPPOSED: f32 = 1e-12;

/// N·L must be above this for a highlight.
#[inline]
pub(crate) fn facing_above(facing: Facing) -> f32 {
    match facing {
        Facing::Front => 0.0,
        Facing::FrontOrEdge => -f32::MIN_POSITIVE,
        Facing::Any => f32::MIN,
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
    /// Within a relative 4e-4, which is enough to tell whether a highlight may show.
    pub(crate) rough: L,
    lengths: L,
    scale: L,
}

impl<L: Lanes> Cosine<L> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(product: L, lengths: L) -> Self {
        let lengths = lengths.named("lengths");
        let scale = lengths.rsqrt_rough().named("scale");
        Self { rough: (product * scale).named("rough_base"), lengths, scale }
    }

    /// R·V, from the vector of a sight and its `squared` length.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn phong(ray: Ray<L>, sight: Vec3<L>, squared: L) -> Self {
        let lengths = match ray.distance_squared {
            Some(distance_squared) => distance_squared.mul_add(squared, L::splat(TINY)),
            None => squared,
        };
        Self::new(sight.dot(ray.to_light), lengths)
    }

    /// N·H, from the vector of a sight.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn blinn(ray: Ray<L>, sight: Vec3<L>, normal: Vec3<L>) -> Self {
        let half = match ray.distance_squared {
            // d·(L + V), which spares normalising L.
            Some(squared) => sight.mul_add(squared.sqrt(), ray.to_light),
            None => sight + ray.to_light,
        }
        .named("halfway");
        Self::new(normal.dot(half), half.length_squared())
    }

    /// Where Blinn's H is not zero. A zero L leaves it under the noise too.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn has_halfway(&self, ray: Ray<L>) -> L::Mask {
        self.lengths.gt(match ray.distance_squared {
            Some(squared) => squared.mul_add(L::splat(OPPOSED), L::splat(4.0 * TINY)),
            None => L::splat(OPPOSED),
        })
    }

    /// Twice the cosine, in full. The factor of 2 is left over from a Newton step.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn twice(self) -> L {
        let correction = (self.lengths * self.scale).neg_mul_add(self.scale, L::splat(3.0));
        (self.rough * correction).named("twice_base")
    }
}
