//! Adding one light's highlight to one side. One loop finds its glint, which is its base and its
//! falloff. That usually shows in few slots, and another loop takes the power in those.

use core::hint::cold_path;

use crate::math::Vec3;
use crate::scene::{Highlight, Term};
use crate::simd::Register;
use crate::stages::lit::Lit;
use crate::stages::planes::{
    ALONG_NORMAL, BLINN_SIGHT, DISTANCE_SQUARED, FALLOFF, GLINT, NORMAL, PHONG_SIGHT, POSITION,
};
use crate::stages::run::Run;
use crate::stages::shading::Shading;
use crate::stages::slots::Slots;
use crate::stages::tile::{Plane, Tile};
use crate::state::{PreparedLight, State};
use crate::terms::diffuse::faded;
use crate::terms::power::{self, Power};
use crate::terms::ray::{Ray, exists};
use crate::terms::specular::Cosine;

/// Of a point light, in the slots that face it.
#[inline(always)]
pub(super) fn add_point<R: Register, const FRONT: bool>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
    faced: Slots<R>,
) {
    if side.shines() && light.shines && !faced.is_empty() {
        let shown = entered!(run, light => {
            find_glints::<R, true>(run, light, Lit::of::<FRONT>(run.state(), side), faced)
        });
        add_glints::<R, FRONT>(run, light, side, shown);
    }
}

/// Of a directional light, in the slots that its diffuse loop found.
#[inline(always)]
pub(super) fn add_directional<R: Register, const FRONT: bool>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
    mut found: Slots<R>,
) {
    if side.has_sight && !found.is_empty() {
        found = entered!(run, light => {
            find_glints::<R, false>(run, light, Lit::of::<FRONT>(run.state(), side), found)
        });
    }
    add_glints::<R, FRONT>(run, light, side, found);
}

/// Sets [`GLINT`] in the slots, and returns those that show one.
#[cfg_attr(not(unoptimized), inline(always))]
fn find_glints<R: Register, const AT_POINT: bool>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: Lit<'_>,
    slots: Slots<R>,
) -> Slots<R> {
    let tile = run.tile;
    match side.shading.highlight {
        Highlight::Phong => find::<R, AT_POINT>(tile, slots, light, side, Highlight::Phong, None),
        _ if !AT_POINT || side.shading.has_sight => {
            find::<R, AT_POINT>(tile, slots, light, side, Highlight::Blinn, None)
        }
        _ => {
            let viewer = Vec3::uniform(run.state().viewer.as_array());
            find::<R, AT_POINT>(tile, slots, light, side, Highlight::Blinn, Some(viewer))
        }
    }
}

/// A `far_viewer` takes the place of Blinn's sight.
#[cfg_attr(not(unoptimized), inline(always))]
fn find<R: Register, const AT_POINT: bool>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    side: Lit<'_>,
    highlight: Highlight,
    far_viewer: Option<Vec3<R>>,
) -> Slots<R> {
    let place = Vec3::<R>::uniform(light.place.as_array());
    let (facing, visible) =
        (R::splat(side.side.facing_above), R::splat(side.side.power.visible_above));
    let mut shown = Slots::NONE;
    for (slot, this) in tile.numbered(slots) {
        let squared = slot.get(DISTANCE_SQUARED);
        let (ray, falloff) = match AT_POINT {
            true => (
                Ray { to_light: place - slot.vector(POSITION), distance_squared: Some(squared) },
                slot.get(FALLOFF),
            ),
            false => (Ray::along(place), R::splat(1.0)),
        };
        let faces = side.turned(slot.get(ALONG_NORMAL)).gt(facing);
        let (base, may_show) = if highlight == Highlight::Blinn {
            let sight = far_viewer.unwrap_or(slot.vector(BLINN_SIGHT));
            let mut base = Cosine::blinn(ray, sight, slot.vector(NORMAL));
            base.rough = side.turned(base.rough);
            (base, faces & base.has_halfway(ray))
        } else {
            let base = Cosine::phong(ray, slot.vector(PHONG_SIGHT), slot.channel(PHONG_SIGHT, 3));
            // Where 0⁰ is 1, the zero base of a light that is on the vertex would show.
            (base, if AT_POINT { faces & exists(squared) } else { faces })
        };
        let shows = may_show & base.rough.gt(visible);
        slot.store(GLINT, [base.twice(), falloff.keep(shows)]);
        shown |= this.if_any(shows);
    }
    shown
}

/// Adds the highlight of the glints in these slots.
#[inline(always)]
fn add_glints<R: Register, const FRONT: bool>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
    slots: Slots<R>,
) {
    if slots.is_empty() {
        return;
    }
    entered!(run, light => {
        let (tile, side) = (run.tile, Lit::of::<FRONT>(run.state(), side));
        match side.side.power.usual() {
            Some(power) if side.shading.sums.highlight_alpha.is_none() && !R::IS_FALLBACK => {
                raise(tile, slots, run.state(), light, side, power, None)
            }
            _ => raise_any(run, light, side.shading, slots),
        }
    })
}

/// For any power, and for a highlight that has an alpha.
#[inline(never)]
fn raise_any<R: Register>(
    run: &Run<'_, R>,
    light: &PreparedLight,
    side: &Shading,
    slots: Slots<R>,
) {
    entered!(run, light => {
        let (alpha, side) = (side.sums.highlight_alpha, Lit::new(run.state(), side));
        raise(run.tile, slots, run.state(), light, side, side.side.power, alpha)
    })
}

/// It also sums the highlight's alpha, if that has a plane.
#[cfg_attr(not(unoptimized), inline(always))]
fn raise<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    state: &State,
    light: &PreparedLight,
    side: Lit<'_>,
    power: Power,
    alpha: Option<Plane>,
) {
    let (color, sum) =
        (side.reflect::<R>(Term::Specular, light.specular), side.shading.sums.highlight);
    let rgb = color.rgb();
    for slot in tile.among(slots) {
        let [twice_base, falloff] = slot.load(GLINT);
        let mut highlight = power.fitted(twice_base);
        // Rounding alone never takes a base past the end of a fit.
        let is_past_fit = twice_base.gt(R::splat(power.fit_end));
        if R::bitmask(is_past_fit) != 0 {
            cold_path();
            let general = power::general(twice_base, power.shininess, R::splat(state.largest_base));
            highlight = R::select(is_past_fit, general, highlight);
        }
        let weight = faded(highlight, Some(falloff));
        slot.add(sum, rgb, weight);
        if let Some(alpha) = alpha {
            cold_path();
            slot.set(alpha, color.alpha().mul_add(weight, slot.get(alpha)));
        }
    }
}
