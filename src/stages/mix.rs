//! From the sums of light to a colour, for all that is too rare for [`finish`](super::finish).

use super::planes::NORMAL;
use super::shading::Shading;
use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::simd::{Quad, Register, each};
use crate::state::State;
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
        let &Shading { tint_of, paints, sums: planes, is_back, adds_highlight, .. } = shading;
        let (has_color, has_highlight) =
            (blend == Blend::Color, blend == Blend::Highlight || adds_highlight);
        let [emissive, ambient] = each!(term < 2 => state.side(is_back).paint(paints[term]));
        let emissive = if has_color { emissive } else { Quad::ZERO };
        let [emissive, ambient, everywhere] = each!(i < 3 => Vec3::uniform([emissive, ambient, ambient * state.lights.ambient][i].as_array()));
        let [first, second] = ingredients.tints;
        let tints = each!(term < 4 => [None, first, second][usize::from(tint_of[term])]);
        for slot in tile.all() {
            let [of_emissive, tints @ ..] =
                each!(term < 4 => slot.vector_if(tints[term]).unwrap_or(Vec3([R::splat(1.0); 3])));
            let mut sums = [None, None, slot.vector_if(has_highlight.then_some(planes.highlight))];
            if has_color {
                let mut sum = everywhere + slot.vector(planes.ambient);
                if let Some(light) = slot.vector_if(ingredients.harmonics[usize::from(is_back)]) {
                    sum = light.times_add(ambient, sum);
                }
                (sums[0], sums[1]) = (Some(sum), Some(slot.vector(planes.lit)));
            }
            let (start, occluded) = match ingredients.occlusion {
                Some(plane) => {
                    (Vec3([R::splat(0.0); 3]), Some((slot.get(plane), emissive * of_emissive)))
                }
                None => (emissive * of_emissive, None),
            };
            let Vec3(color) =
                expose(weigh(start, sums, tints), occluded, slot.vector_if(ingredients.surface));
            slot.store(to, each!(i < 3 => settle(color[i], state.limits)));
        }
    });
}

/// Sets three planes to the ambient light that varies with one side's normal. It follows the light stage.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn harmonics<R: Register>(tile: &Tile<'_, R>, state: &State, is_back: bool, to: Plane) {
    entered!({
        let Some(scene) = &state.setting.harmonics else { return };
        let rows = each!(i < 3 => if is_back { -state.frame.rows[i] } else { state.frame.rows[i] }.to_array());
        for slot in tile.all() {
            let normal = slot.vector(NORMAL);
            slot.store(to, harmonics::harmonics(normal, &rows, &scene.coefficients, scene.floor).0);
        }
    });
}
