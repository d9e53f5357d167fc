//! One side's material, as the plan wants it.
//!
//! Nothing here depends on a light, so a new material costs the same under any number of them.

use crate::scene::{Facing, Highlight, Material, Term};
use crate::simd::{Quad, each};
use crate::terms::color::{TintOf, Tints};
use crate::terms::power::Power;
use crate::terms::specular::facing_above;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) material: Material,
    pub(crate) tints: Tints,
    /// `None` also where the specular colour is always black.
    pub(crate) highlight: Highlight,
    /// Whether the material's own specular colour is not black.
    pub(crate) has_specular_color: bool,
    /// N·L must be above this for a highlight.
    pub(crate) facing_above: f32,
    pub(crate) power: Power,
}

impl Side {
    #[inline(always)]
    pub(super) fn new(material: &Material) -> Self {
        let tints = Tints::new(material.sources);
        let specular = Term::Specular as usize;
        let has_specular_color = Quad::from_array(material.colors[specular]) != Quad::ZERO;
        let may_show = has_specular_color || tints.replaces(Term::Specular);
        let highlight = if may_show { material.highlight } else { Highlight::None };
        let power = if highlight == Highlight::None { Power::UNUSED } else { Power::new(material) };
        Self {
            material: *material,
            tints,
            highlight,
            has_specular_color,
            facing_above: facing_above(material.facing),
            power,
        }
    }

    /// By term: what multiplies its light. That is white where a vertex colour takes the place of
    /// the material's.
    #[inline(always)]
    pub(crate) fn factors(&self, tint_of: TintOf) -> [Quad; 4] {
        let replaced = self.tints.replaced(tint_of);
        each!(term < 4 => Quad::from_array(*if replaced[term] != 0 { &[1.0; 4] } else { &self.material.colors[term] }))
    }

    /// Whether neither its base nor its facing test hides the highlight of a zero normal.
    #[inline(always)]
    pub(crate) fn shows_without_a_normal(&self) -> bool {
        self.power.shows_everywhere() && self.facing_above < 0.0
    }

    /// Whether one base and one power serve this side and `back`. Phong's base is the same on both
    /// sides. Blinn's changes sign, so the light must be on one side only.
    #[inline]
    pub(crate) fn shares_highlight_with(&self, back: &Self) -> bool {
        let key = |Self { highlight, facing_above, power, .. }: &Self| {
            (*highlight, *facing_above, power.shininess, power.visible_above)
        };
        key(self) == key(back)
            && (self.highlight == Highlight::Phong || self.material.facing == Facing::Front)
    }
}
