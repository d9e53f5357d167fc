//! How much of a point light reaches each vertex, whichever side it is on.

use super::diffuse;
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::stages::lit::Lit;
use crate::stages::planes::{
    ALONG_NORMAL, COSINE, DISTANCE_SQUARED, FALLOFF, GAP, NORMAL, POSITION,
};
use crate::stages::run::Run;
use crate::stages::shading::Shading;
use crate::stages::slots::Slots;
use crate::stages::tile::Tile;
use crate::state::{PreparedLight, Shape};
use crate::terms::attenuation::{AttenuationConstants, Reach};
use crate::terms::cone::{self, ConePower};
use crate::terms::ray::Ray;

/// The slots that a light may reach, and those in which the front and the back may face it. Nothing is known
/// to face it unless a term needs to know.
pub(super) struct Reached<R> {
    all: Slots<R>,
    faced: [Slots<R>; 2],
}

impl<R: Register> Reached<R> {
    #[inline(always)]
    pub(super) fn faced(&self, is_back: bool) -> Slots<R> {
        self.all & self.faced[usize::from(is_back)]
    }

    /// Where a side gets ambient or diffuse light.
    #[inline(always)]
    pub(super) fn lit(&self, light: &PreparedLight, is_back: bool) -> Slots<R> {
        if light.shape.ambient { self.all } else { self.faced(is_back) }
    }
}

/// Sets [`COSINE`] and [`FALLOFF`] in the slots that the light may reach.
#[inline(always)]
pub(super) fn reach<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    sides: &[Shading],
) -> Reached<R> {
    let (shines, has_back) =
        (sides.iter().any(Shading::shines), sides.iter().any(|side| side.is_back));
    entered!(run, light => reach_as(run, light, light.shape, shines, has_back))
}

/// [`reach`] and then the front's ambient and diffuse terms, for a light that is a plain point. It returns the
/// slots that face the light.
#[inline(always)]
pub(super) fn add_to_front<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    front: &Shading,
) -> Slots<R> {
    entered!(run, light => {
        let shape = Shape { cone: None, reach: Reach::Hard, ..light.shape };
        let reached = reach_as(run, light, shape, front.shines(), false);
        if !reached.all.is_empty() {
            diffuse::add_point_to(run.tile, reached.all, light, Lit::front(run.state(), front));
        }
        reached.faced[0]
    })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reach_as<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    shape: Shape,
    shines: bool,
    has_back: bool,
) -> Reached<R> {
    let tile = run.tile;
    let faced = if shape.ambient && !shines {
        aim::<R, 0>(run, light)
    } else if has_back {
        aim::<R, 2>(run, light)
    } else {
        aim::<R, 1>(run, light)
    };
    let mut all = if shape.ambient { tile.every() } else { faced[0] | faced[1] };
    if shape.cone.is_some() {
        all = find_gaps(tile, all, light);
    }
    attenuate(tile, all, light, shape.reach);
    if let Some(power) = shape.cone {
        narrow(tile, all, light, power);
    }
    Reached { all, faced }
}

/// Finds each vertex's distance, and N·L times that. It returns the slots in which the front, and the back, may face
/// the light within its range. It tests only the first `SIDES` of those.
#[cfg_attr(not(unoptimized), inline(always))]
fn aim<R: Register, const SIDES: usize>(run: &Run<'_, R>, light: &PreparedLight) -> [Slots<R>; 2] {
    let (place, attenuation) = (Vec3::<R>::uniform(light.place.as_array()), &light.attenuation);
    let [front, back] = each!(side < 2 => R::splat(run.state().side(side == 1).facing_above));
    let mut faced = [Slots::NONE; 2];
    for (slot, this) in run.prefetching(1, run.tile.all_numbered()) {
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
    let (cone, mut within) = (&light.cone, Slots::NONE);
    for (slot, this) in tile.numbered(slots) {
        let gap = cone::gap(place - slot.vector(POSITION), slot.get(DISTANCE_SQUARED), axis);
        slot.set(GAP, gap);
        within |= this.if_any(cone.contains(gap));
    }
    within
}

/// Finds N·L and the attenuation.
#[cfg_attr(not(unoptimized), inline(always))]
fn attenuate<R: Register>(tile: Tile<'_, R>, slots: Slots<R>, light: &PreparedLight, reach: Reach) {
    let attenuation = &light.attenuation;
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
    attenuation: &AttenuationConstants<f32>,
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
#[cfg_attr(not(unoptimized), inline(always))]
fn narrow<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    power: ConePower,
) {
    let cone = &light.cone;
    macro_rules! by {
        ($gap:ident => $factor:expr) => {
            for slot in tile.among(slots) {
                let ($gap, falloff) = (slot.get(GAP), slot.get(FALLOFF));
                slot.set(FALLOFF, (falloff * $factor).keep(cone.contains($gap)));
            }
        };
    }
    match &light.cone_fit {
        Some(fit) => by!(gap => cone.fitted_factor(gap, fit)),
        None => by!(gap => cone.factor(gap, power)),
    }
}
