//! One side's material, as the stages want it.
//!
//! Nothing here depends on a light, so a new material costs the same under any number of them.

use bytemuck::cast;

use super::traits::SideTraits;
use crate::scene::{Facing, Highlight, Material, Term};
use crate::simd::Quad;
use crate::terms::color::Tints;
use crate::terms::power::Power;
use crate::terms::specular::facing_above;

/// A colour that a plan can name without knowing the material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Paint {
    Emissive,
    Ambient,
    Diffuse,
    Specular,
    White,
    /// Its alpha is 0 too.
    #[default]
    Black,
}

impl Paint {
    /// By [`Term`]: the material's own.
    pub(crate) const OWN: [Self; 4] =
        [Self::Emissive, Self::Ambient, Self::Diffuse, Self::Specular];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    /// By [`Paint`].
    paints: [Quad; 6],
    pub(crate) traits: SideTraits,
    /// The material's own, whatever its colours are.
    pub(crate) declared_highlight: Highlight,
    pub(crate) zero_to_the_zero_is_one: bool,
    /// N·L must be above this for a highlight.
    pub(crate) facing_above: f32,
    pub(crate) power: Power,
}

impl Side {
    /// To be [`set`](Self::set).
    #[inline(always)]
    pub(super) fn blank() -> Self {
        Self {
            paints: [Quad::ZERO, Quad::ZERO, Quad::ZERO, Quad::ZERO, Quad::ONE, Quad::ZERO],
            traits: SideTraits::default(),
            declared_highlight: Highlight::None,
            zero_to_the_zero_is_one: false,
            facing_above: 0.0,
            power: Power::UNUSED,
        }
    }

    #[inline(always)]
    pub(super) fn new(material: &Material) -> Self {
        let mut side = Self::blank();
        side.set(material);
        side
    }

    /// Becomes that material's, where it lies. A copy would have to wait for each of its small stores.
    #[inline(always)]
    pub(super) fn set(&mut self, material: &Material) {
        let (tints, colors) = (Tints::new(material.sources), cast::<_, [Quad; 4]>(material.colors));
        self.paints[..colors.len()].copy_from_slice(&colors);
        let has_specular_color = self.paint(Paint::Specular) != Quad::ZERO;
        let may_show = has_specular_color || tints.replaces(Term::Specular);
        let highlight = if may_show { material.highlight } else { Highlight::None };
        match highlight {
            Highlight::None => self.power = Power::UNUSED,
            _ => self.power.set(material.shininess, material.zero_to_the_zero_is_one),
        }
        self.traits = SideTraits {
            tints,
            highlight,
            secondary: material.secondary,
            has_specular_color,
            shows_everywhere: self.power.shows_everywhere() && material.facing != Facing::Front,
            is_opaque: material.colors[Term::Diffuse as usize][3] == 1.0,
            spare: 0,
        };
        self.declared_highlight = material.highlight;
        self.zero_to_the_zero_is_one = material.zero_to_the_zero_is_one;
        self.facing_above = facing_above(material.facing);
    }

    #[inline(always)]
    pub(crate) fn paint(&self, paint: Paint) -> Quad {
        self.paints[paint as usize]
    }
}
