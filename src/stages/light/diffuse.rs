//! Adding one light's ambient and diffuse terms to one side.

use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::Register;
use crate::stages::align_frame;
use crate::stages::early::Directional;
use crate::stages::lit::Lit;
use crate::stages::planes::{ALONG_NORMAL, COSINE, FALLOFF, GLINT, NORMAL};
use crate::stages::run::Run;
use crate::stages::shading::Shading;
use crate::stages::slots::Slots;
use crate::stages::tile::{Slot, Tile};
use crate::state::PreparedLight;

/// A directional light that is not early. Its loop also starts any highlight, and it returns the slots in
/// which that has more to do.
#[inline(always)]
pub(super) fn add_directional<R: Register, const FRONT: bool>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
) -> Slots<R> {
    let shines = side.shines() && light.shines;
    if shines && side.has_sight {
        entered!(run, light => add_and_aim(run, light, Lit::of::<FRONT>(run.state(), side)))
    } else if shines && light.has_axis {
        entered!(run, light => {
            let side = Lit::of::<FRONT>(run.state(), side);
            match side.uncapped() {
                Some(side) if !R::IS_FALLBACK => add_and_find_glints(run, light, side),
                _ => add_and_find_glints(run, light, side),
            }
        })
    } else {
        entered!(run, light => {
            add_and(run, light, Lit::of::<FRONT>(run.state(), side), |_, _, _| None)
        })
    }
}

/// Also sets [`ALONG_NORMAL`], and finds the slots that face the light.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_and_aim<R: Register>(run: &Run<'_, R>, light: &PreparedLight, side: Lit<'_>) -> Slots<R> {
    let facing = R::splat(side.side.facing_above);
    add_and(
        run,
        light,
        side,
        #[inline(always)]
        |slot, _, cosine| {
            slot.set(ALONG_NORMAL, side.turned(cosine));
            Some(cosine.gt(facing))
        },
    )
}

/// Also sets Blinn's [`GLINT`], for an H that all vertices share, and finds the slots that show one.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_and_find_glints<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: Lit<'_>,
) -> Slots<R> {
    align_frame();
    let twice_halfway = side.turned_vector::<R>(&(light.axis + light.axis));
    let facing = R::splat(side.side.facing_above);
    let visible = R::splat(2.0 * side.side.power.visible_above);
    add_and(
        run,
        light,
        side,
        #[inline(always)]
        |slot, normal, cosine| {
            let twice_base = normal.dot(twice_halfway);
            let shows = cosine.gt(facing) & twice_base.gt(visible);
            slot.store(GLINT, [twice_base, R::splat(1.0).keep(shows)]);
            Some(shows)
        },
    )
}

/// `then` is given each slot with its N and N·L, and returns the lanes that make it worth another visit.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_and<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: Lit<'_>,
    then: impl Fn(Slot<'_, R>, Vec3<R>, R) -> Option<R::Mask>,
) -> Slots<R> {
    let (light, mut found) = (Directional::new(light, side), Slots::NONE);
    for (slot, this) in run.prefetching(2, run.tile.all_numbered()) {
        let normal = slot.vector(NORMAL);
        let cosine = light.cosine(normal);
        slot.store(side.sum, light.added_to(slot.vector(side.sum), cosine, side).0);
        if let Some(lanes) = then(slot, normal, cosine) {
            found |= this.if_any(lanes);
        }
    }
    found
}

/// A point light, whose N·L and falloff are in these slots.
#[inline(always)]
pub(super) fn add_point<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
    slots: Slots<R>,
) {
    if !slots.is_empty() {
        entered!(run, light => add_point_to(run.tile, slots, light, Lit::new(run.state(), side)));
    }
}

/// [`add_point`], for a caller that has entered.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn add_point_to<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    side: Lit<'_>,
) {
    match side.uncapped() {
        Some(side) if !R::IS_FALLBACK => add_terms(tile, slots, light, side),
        _ => add_terms(tile, slots, light, side),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn add_terms<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    side: Lit<'_>,
) {
    let diffuse = side.reflect::<R>(Term::Diffuse, light.diffuse).rgb();
    if light.shape.ambient {
        let ambient = side.reflect::<R>(Term::Ambient, light.ambient).rgb();
        let sum = side.shading.sums.ambient;
        if sum == side.sum {
            for slot in tile.among(slots) {
                let [cosine, falloff] = slot.load(COSINE);
                let weight = side.lambert(side.turned(cosine), Some(falloff));
                let lit = ambient.mul_add(falloff, slot.vector(side.sum));
                slot.store(side.sum, diffuse.mul_add(weight, lit).0);
            }
            return;
        }
        for slot in tile.among(slots) {
            slot.add(sum, ambient, slot.get(FALLOFF));
        }
    }
    for slot in tile.among(slots) {
        let [cosine, falloff] = slot.load(COSINE);
        slot.add(side.sum, diffuse, side.lambert(side.turned(cosine), Some(falloff)));
    }
}
