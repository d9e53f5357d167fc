//! From the sums of light to a colour, for all that the light loop does not finish itself.

use core::ops::Range;

use super::group::groups;
use super::light::{Shading, sum_planes};
use super::tile::{Plane, Slot, Tile};
use super::vertices::{Vertices, normal};
use crate::math::Vec3;
use crate::simd::{Quad, Register, each};
use crate::state::{Normalizing, State};
use crate::terms::color::{expose, settle, weigh};
use crate::terms::harmonics;

/// Which of a side's outputs is mixed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blend {
    Color,
    Highlight,
}

/// The planes of all else that goes into a colour.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ingredients {
    pub(crate) tints: [Option<Plane>; 2],
    pub(crate) surface: Option<Plane>,
    pub(crate) occlusion: Option<Plane>,
    /// Of the front and of the back.
    pub(crate) harmonics: [Option<Plane>; 2],
}

/// Sets three planes to the colour, settled.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn mix<R: Register>(
    tile: &Tile<'_, R>,
    state: &State,
    shading: &Shading,
    blend: Blend,
    ingredients: &Ingredients,
    to: Plane,
) {
    entered!({
        let &Shading { tint_of, replaced, sums, is_back, adds_highlight, .. } = shading;
        let (has_color, has_highlight) =
            (blend == Blend::Color, blend == Blend::Highlight || adds_highlight);
        let ([emissive, ambient, ..], planes) =
            (state.side(is_back).factors(&replaced), sum_planes(sums));
        let emissive = if has_color { emissive } else { Quad::ZERO };
        let [emissive, ambient, everywhere] = each!(i < 3 => Vec3::uniform([emissive, ambient, ambient * state.lights.ambient][i].as_array()));
        let [first, second] = ingredients.tints;
        let tints = each!(term < 4 => [None, first, second][usize::from(tint_of[term])]);
        for slot in tile.all() {
            let [of_emissive, tints @ ..] =
                each!(term < 4 => vector(slot, tints[term]).unwrap_or(Vec3([R::splat(1.0); 3])));
            let mut sums = [None, None, vector(slot, has_highlight.then_some(planes[2]))];
            if has_color {
                let mut sum = everywhere + slot.vector(planes[1]);
                if let Some(light) = vector(slot, ingredients.harmonics[usize::from(is_back)]) {
                    sum = light.times_add(ambient, sum);
                }
                (sums[0], sums[1]) = (Some(sum), Some(slot.vector(planes[0])));
            }
            let (start, occluded) = match ingredients.occlusion {
                Some(plane) => {
                    (Vec3([R::splat(0.0); 3]), Some((slot.get(plane), emissive * of_emissive)))
                }
                None => (emissive * of_emissive, None),
            };
            let Vec3(color) =
                expose(weigh(start, sums, tints), occluded, vector(slot, ingredients.surface));
            slot.store(to, each!(i < 3 => settle(color[i], state.limits)));
        }
    });
}

#[inline(always)]
fn vector<R: Register>(slot: Slot<'_, R>, first: Option<Plane>) -> Option<Vec3<R>> {
    Some(slot.vector(first?))
}

/// Sets three planes to the ambient light that varies with one side's normal.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn harmonics<R: Register>(
    tile: &Tile<'_, R>,
    range: &Range<usize>,
    vertices: &Vertices<'_>,
    is_back: bool,
    to: Plane,
) {
    entered!({
        let state = vertices.state;
        let Some(scene) = &state.setting.harmonics else { return };
        let rows = each!(i < 3 => if is_back { -state.frame.rows[i] } else { state.frame.rows[i] }.to_array());
        let normalizing = if state.traits.normalizing == Normalizing::No {
            Normalizing::No
        } else {
            Normalizing::Exactly
        };
        for group in groups(tile, &vertices.streams, range) {
            let normal = normal(vertices.call_load(&group, false).raw_normal, normalizing);
            group
                .slots
                .store(to, harmonics::harmonics(normal, &rows, &scene.coefficients, scene.floor).0);
        }
    });
}
