//! How much of a point light reaches each vertex, whichever side it is on.

use super::lit::Lit;
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::stages::planes::{
    ALONG_NORMAL, COSINE, DISTANCE_SQUARED, FALLOFF, GAP, NORMAL, POSITION,
};
use crate::stages::run::Run;
use crate::stages::slots::Slots;
use crate::stages::tile::Tile;
use crate::state::PreparedLight;
use crate::terms::attenuation::{AttenuationConstants, Reach};
use crate::terms::cone::{self, ConePower};
use crate::terms::ray::Ray;

/// Sets [`COSINE`] and [`FALLOFF`] in the slots that the light may reach, and returns those. It also
/// returns the slots in which the front, and the back, may face the light, if a term needs to know.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn reach<R: Register>(
    run: &Run<'_, R>,
    sides: &[Lit<'_>],
    light: &PreparedLight,
) -> (Slots<R>, [Slots<R>; 2]) {
    let tile = run.tile;
    let faced = if light.shape.ambient && !sides.iter().any(|side| side.shading.shines()) {
        aim::<R, 0>(run, light)
    } else if sides[sides.len() - 1].is_back {
        aim::<R, 2>(run, light)
    } else {
        aim::<R, 1>(run, light)
    };
    let mut reached = if light.shape.ambient { tile.every() } else { faced[0] | faced[1] };
    if light.shape.cone.is_some() {
        reached = find_gaps(tile, reached, light);
    }
    attenuate(tile, reached, light);
    if let Some(power) = light.shape.cone {
        narrow(tile, reached, light, power);
    }
    (reached, faced)
}

/// Finds each vertex's distance, and N·L times that. It returns the slots in which the front, and the back, may face
/// the light within its range. It tests only the first `SIDES` of those.
#[cfg_attr(not(unoptimized), inline(always))]
fn aim<R: Register, const SIDES: usize>(run: &Run<'_, R>, light: &PreparedLight) -> [Slots<R>; 2] {
    let (place, attenuation) = (Vec3::<R>::uniform(light.place.as_array()), light.attenuation);
    let [front, back] = each!(side < 2 => R::splat(run.state().side(side == 1).facing_above));
    let mut faced = [Slots::NONE; 2];
    for (slot, this) in run.prefetching(1, run.tile.numbered(run.tile.every())) {
        let ray = Ray::to_point(place, slot.vector(POSITION));
        let (along, squared) =
            (slot.vector(NORMAL).dot(ray.to_light), ray.distance_squared.expect("a point's"));
        slot.store(ALONG_NORMAL, [along, squared]);
        let faces = [along.gt(front), (-back).gt(along)];
        let _ = each!(side < 2 => if side < SIDES {
            faced[side] |= this.if_any(faces[side] & attenuation.reaches(squared));
        });
    }
    faced
}

/// Returns those of the slots that are within a spot light's cone.
#[cfg_attr(not(unoptimized), inline(always))]
fn find_gaps<R: Register>(tile: Tile<'_, R>, slots: Slots<R>, light: &PreparedLight) -> Slots<R> {
    let [place, axis] = each!(i < 2 => Vec3::<R>::uniform([light.place, light.axis][i].as_array()));
    let (cone, mut within) = (light.cone, Slots::NONE);
    for (slot, this) in tile.numbered(slots) {
        let gap = cone::gap(place - slot.vector(POSITION), slot.get(DISTANCE_SQUARED), axis);
        slot.set(GAP, gap);
        within |= this.if_any(cone.contains(gap));
    }
    within
}

/// Finds N·L and the attenuation.
#[cfg_attr(not(unoptimized), inline(always))]
fn attenuate<R: Register>(tile: Tile<'_, R>, slots: Slots<R>, light: &PreparedLight) {
    let (attenuation, reach) = (light.attenuation, light.shape.reach);
    if reach > Reach::Hard || R::IS_FALLBACK {
        attenuate_as(tile, slots, attenuation, reach, None);
    } else if light.fades {
        attenuate_as(tile, slots, attenuation, Reach::Hard, None);
    } else {
        let constant = attenuation.inverse_polynomial(R::splat(1.0), R::splat(1.0), false);
        attenuate_as(tile, slots, attenuation, Reach::Hard, Some(constant));
    }
}

/// A `constant` takes the polynomial's place.
#[cfg_attr(not(unoptimized), inline(always))]
fn attenuate_as<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    attenuation: AttenuationConstants<f32>,
    reach: Reach,
    constant: Option<R>,
) {
    for slot in tile.among(slots) {
        let [along_normal, squared] = slot.load(ALONG_NORMAL);
        let inverse = squared.rsqrt_estimate();
        let falloff = constant.unwrap_or(attenuation.inverse_polynomial(squared, inverse, true));
        slot.store(COSINE, [along_normal * inverse, attenuation.windowed(falloff, squared, reach)]);
    }
}

/// Multiplies the attenuation by the cone.
#[inline(never)]
fn narrow<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    power: ConePower,
) {
    entered!({
        let cone = light.cone;
        for slot in tile.among(slots) {
            let (gap, falloff) = (slot.get(GAP), slot.get(FALLOFF));
            slot.set(FALLOFF, (falloff * cone.factor(gap, power)).keep(cone.contains(gap)));
        }
    })
}
