//! From a vertex to a light.

use crate::math::{TINY, Vec3};
use crate::simd::Lanes;

/// L times the distance d. It is never made unit: each term divides by d where that is cheapest.
#[derive(Clone, Copy)]
pub(crate) struct Ray<L> {
    pub(crate) to_light: Vec3<L>,
    /// d², and never below [`TINY`]. `None` for a directional light, whose `to_light` is unit.
    pub(crate) distance_squared: Option<L>,
}

impl<L: Lanes> Ray<L> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn to_point(light: Vec3<L>, position: Vec3<L>) -> Self {
        let to_light = (light - position).named("to_light");
        Self {
            to_light,
            distance_squared: Some(to_light.length_squared().named("distance_squared")),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn along(to_light: Vec3<L>) -> Self {
        Self { to_light, distance_squared: None }
    }
}

/// Where the vector of this squared length is not zero.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn exists<L: Lanes>(length_squared: L) -> L::Mask {
    length_squared.gt(L::splat(2.0 * TINY))
}
