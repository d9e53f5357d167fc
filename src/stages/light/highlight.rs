//! Adding one light's highlight to one side. One loop finds its glint, which is its base and its
//! falloff. That usually shows in few slots, and another loop takes the power in those.

use core::hint::cold_path;

use super::lit::Lit;
use crate::math::Vec3;
use crate::scene::{Highlight, Term};
use crate::simd::Register;
use crate::stages::planes::{
    ALONG_NORMAL, BLINN_SIGHT, DISTANCE_SQUARED, FALLOFF, GLINT, NORMAL, PHONG_SIGHT, POSITION,
    Sums,
};
use crate::stages::reflectance::Color;
use crate::stages::slots::Slots;
use crate::stages::tile::Tile;
use crate::state::{PreparedLight, State};
use crate::terms::diffuse::faded;
use crate::terms::power::{self, Power};
use crate::terms::ray::{Ray, exists};
use crate::terms::specular::Cosine;

/// Sets [`GLINT`] in the slots, and returns those that show one.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn find_glints<R: Register, const AT_POINT: bool>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    state: &State,
    light: &PreparedLight,
    side: Lit<'_>,
) -> Slots<R> {
    match side.shading.highlight {
        Highlight::Phong => find::<R, AT_POINT>(tile, slots, light, side, Highlight::Phong, None),
        _ if !AT_POINT || side.shading.has_sight => {
            find::<R, AT_POINT>(tile, slots, light, side, Highlight::Blinn, None)
        }
        _ => {
            let viewer = Vec3::uniform(state.viewer.as_array());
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
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn add<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    state: &State,
    light: &PreparedLight,
    side: Lit<'_>,
) {
    let (power, sums) = (&side.side.power, side.shading.sums);
    let color = side.reflect::<R>(Term::Specular, light.specular);
    match power.usual() {
        Some(power) if sums.highlight_alpha.is_none() && !R::IS_FALLBACK => {
            raise(tile, slots, state, power, color, Sums { highlight_alpha: None, ..sums })
        }
        _ => raise(tile, slots, state, *power, color, sums),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn raise<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    state: &State,
    power: Power,
    color: Color<R>,
    sums: Sums,
) {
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
        slot.add(sums.highlight, rgb, weight);
        if let Some(alpha) = sums.highlight_alpha {
            cold_path();
            slot.set(alpha, color.alpha().mul_add(weight, slot.get(alpha)));
        }
    }
}
