//! One side's material, as the stages want it.
//!
//! Nothing here depends on a light, so a new material costs the same under any number of them.

use super::traits::SideTraits;
use crate::scene::{Facing, Highlight, Material, Term};
use crate::simd::{Quad, each};
use crate::terms::color::Tints;
use crate::terms::power::Power;
use crate::terms::specular::facing_above;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) material: Material,
    pub(crate) traits: SideTraits,
    /// N·L must be above this for a highlight.
    pub(crate) facing_above: f32,
    pub(crate) power: Power,
}

impl Side {
    #[inline(always)]
    pub(super) fn new(material: &Material) -> Self {
        let (tints, [.., diffuse, specular]) = (Tints::new(material.sources), material.colors);
        let has_specular_color = Quad::from_array(specular) != Quad::ZERO;
        let may_show = has_specular_color || tints.replaces(Term::Specular);
        let highlight = if may_show { material.highlight } else { Highlight::None };
        let power = if highlight == Highlight::None { Power::UNUSED } else { Power::new(material) };
        let traits = SideTraits {
            tints,
            highlight,
            secondary: material.secondary,
            has_specular_color,
            has_odd_power: !power.has_fit() || power.shows_everywhere(),
            shines_from_behind: material.facing != Facing::Front,
            is_opaque: diffuse[3] == 1.0,
        };
        Self { material: *material, traits, facing_above: facing_above(material.facing), power }
    }

    /// By term: what multiplies its light. That is white where a vertex colour has `replaced` the
    /// material's.
    #[inline(always)]
    pub(crate) fn factors(&self, replaced: &[bool; 4]) -> [Quad; 4] {
        each!(term < 4 => Quad::from_array(*if replaced[term] { &[1.0; 4] } else { &self.material.colors[term] }))
    }

    /// Whether one base and one power serve this side and `back`.
    #[inline(always)]
    pub(super) fn is_like(&self, back: &Self) -> bool {
        let key = |Self { traits, facing_above, power, .. }: &Self| {
            (traits.highlight, *facing_above, power.shininess, power.visible_above)
        };
        key(self) == key(back)
    }
}
