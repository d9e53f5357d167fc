//! One side's material, as the plan wants it.
//!
//! Nothing here depends on a light, so a new material costs the same under any number of them.

use crate::scene::{Facing, Highlight, Material, Term};
use crate::simd::Quad;
use crate::terms::color::Tints;
use crate::terms::power::Power;
use crate::terms::specular::Gate;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) material: Material,
    pub(crate) tints: Tints,
    /// `None` also where the specular colour is always black.
    pub(crate) highlight: Highlight,
    /// Whether the material's own specular colour is not black.
    pub(crate) has_specular_color: bool,
    pub(crate) gate: Gate<f32>,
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
        let power = if highlight == Highlight::None {
            Power::UNUSED
        } else {
            Power::new(material.shininess)
        };
        Self {
            material: *material,
            tints,
            highlight,
            has_specular_color,
            gate: Gate::new(material),
            power,
        }
    }

    /// Whether one base and one power serve this side and `back`. Phong's base is the same on both
    /// sides. Blinn's changes sign, so the light must be on one side only.
    #[inline]
    pub(crate) fn shares_highlight_with(&self, back: &Self) -> bool {
        (self.highlight, self.gate, self.power.shininess)
            == (back.highlight, back.gate, back.power.shininess)
            && (self.highlight == Highlight::Phong || self.material.facing == Facing::Front)
    }
}
