//! Highlights.
//!
//! A highlight's base is the cosine between two vectors that are never made unit. Their product is
//! divided by both lengths at once: roughly to see whether the highlight shows, and to the last bit
//! only if it does, since the power magnifies every error.

use super::constants::MaterialConstants;
use super::normal::Normal;
use super::options::{Options, Power};
use crate::math::{TINY, Vec3};
use crate::scene::Highlight;
use crate::simd::{Lanes, each};

/// |L + V|² at or below this is rounding noise, and H counts as zero.
const OPPOSED: f32 = 1e-12;

/// What every light's highlight needs of the viewer, worked out once per vertex.
#[derive(Clone, Copy)]
pub(crate) struct Sight<L> {
    /// Phong: V reflected about N, so that R·V is its product with L. Blinn: unit V.
    vector: Vec3<L>,
    /// The squared length that the base is divided by, besides L's or H's: V's, or N's.
    squared: L,
    /// A base must be above this to show. None is, where N or V is zero.
    pub(super) visible_above: L,
}

impl<L: Lanes> Sight<L> {
    /// For a material with no highlight.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn blind() -> Self {
        Self { vector: Vec3::zero(), squared: L::splat(0.0), visible_above: L::splat(0.0) }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn sight<L: Lanes>(
    to_viewer: Vec3<L>,
    normal: &Normal<L>,
    material: &MaterialConstants<L::Scalar>,
    options: &Options,
) -> Sight<L> {
    let to_viewer = to_viewer.named("to_viewer");
    let view_squared = to_viewer.length_squared().named("view_squared");
    let exists = normal.raw_squared.min(view_squared).gt(L::splat(2.0 * TINY));
    let (vector, squared) = if options.highlight == Highlight::Phong {
        // 2(N·V)N − V
        let along = normal.raw.dot(to_viewer).named("view_along_normal");
        let twice = along + along;
        let scale = if options.normalize { twice / normal.raw_squared } else { twice };
        (normal.raw.mul_add(scale.named("reflection"), -to_viewer), view_squared)
    } else {
        let unit =
            if options.viewer_at_point { to_viewer * view_squared.rsqrt() } else { to_viewer };
        (unit, if options.normalize { normal.vector.dot(normal.vector) } else { L::splat(1.0) })
    };
    Sight {
        vector: vector.named("sight"),
        squared: squared.named("sight_squared"),
        visible_above: L::select(exists, L::uniform(material.visible_above), L::splat(f32::MAX))
            .named("visible_above"),
    }
}

/// From the vertex to a light.
pub(super) struct Ray<L> {
    pub(super) to_light: Vec3<L>,
    pub(super) distance_squared: L,
    pub(super) is_unit: bool,
}

/// The base of a highlight: `product / √lengths`.
#[derive(Clone, Copy)]
pub(super) struct Base<L> {
    /// Within a relative 4e-4.
    pub(super) rough: L,
    /// A Newton step: `rough · correction` is twice the base.
    correction: L,
}

impl<L: Lanes> Base<L> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(product: L, lengths: L) -> Self {
        let lengths = lengths.named("lengths");
        let rough_scale = lengths.rsqrt_rough().named("scale");
        let correction = (lengths * rough_scale).neg_mul_add(rough_scale, L::splat(3.0));
        Self { rough: (product * rough_scale).named("base"), correction }
    }

    /// R·V.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn phong(ray: &Ray<L>, sight: &Sight<L>) -> Self {
        let lengths = if ray.is_unit {
            sight.squared
        } else {
            ray.distance_squared.mul_add(sight.squared, L::splat(TINY))
        };
        Self::new(sight.vector.dot(ray.to_light), lengths)
    }

    /// N·H, and where H is not zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn blinn(ray: &Ray<L>, normal: Vec3<L>, sight: &Sight<L>) -> (Self, L::Mask) {
        let (half, noise) = if ray.is_unit {
            (sight.vector + ray.to_light, L::splat(OPPOSED))
        } else {
            // d·(L + V), which spares normalising L. A zero L leaves it under the noise too.
            let distance = ray.distance_squared.sqrt().named("distance");
            let noise = ray.distance_squared.mul_add(L::splat(OPPOSED), L::splat(4.0 * TINY));
            (sight.vector.mul_add(distance, ray.to_light), noise)
        };
        let half = half.named("halfway");
        let squared = half.length_squared().named("halfway_squared");
        // `TINY` keeps a lane with next to no normal clear of denormals.
        let lengths = squared.mul_add(sight.squared, L::splat(TINY));
        (Self::new(normal.dot(half), lengths), squared.gt(noise))
    }

    /// `base^shininess` where it is visible, and anything at all elsewhere.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn power(self, material: &MaterialConstants<L::Scalar>, options: &Options) -> L {
        if options.power == Power::General {
            rarely();
            let base = self.rough * self.correction * L::splat(0.5);
            // Rounding can leave a cosine above 1, and a huge exponent would make much of it.
            let base = if options.normalize { base.min(L::splat(1.0)) } else { base };
            // Under 0⁰ = 1 a base at or below 0 is visible, and WGSL leaves its power undefined.
            return base.max(L::splat(TINY)).pow(L::uniform(material.shininess));
        }
        let gap = self.rough.neg_mul_add(self.correction, L::splat(2.0));
        let [c0, c1, c2, c3] = each!(i < 4 => L::uniform(material.fit[i]));
        let quartic = L::uniform(material.fit[4])
            .mul_add(gap, c3)
            .mul_add(gap, c2)
            .mul_add(gap, c1)
            .mul_add(gap, c0);
        if options.power == Power::Polynomial {
            rarely();
            return quartic;
        }

        let square = quartic * quartic;
        square * square
    }
}

/// Has the compiler lay out and allocate registers for the other branch.
#[cold]
#[cfg_attr(not(unoptimized), inline(always))]
fn rarely() {}
