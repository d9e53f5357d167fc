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
    #[cfg(feature = "wgsl")]
    pub(crate) material: Material,
    pub(crate) traits: SideTraits,
    /// N·L must be above this for a highlight.
    pub(crate) facing_above: f32,
    pub(crate) power: Power,
}

impl Side {
    #[inline(always)]
    pub(super) fn new(material: &Material) -> Self {
        let (tints, [emissive, ambient, diffuse, specular]) =
            (Tints::new(material.sources), material.colors);
        let has_specular_color = Quad::from_array(specular) != Quad::ZERO;
        let may_show = has_specular_color || tints.replaces(Term::Specular);
        let highlight = if may_show { material.highlight } else { Highlight::None };
        let power = if highlight == Highlight::None { Power::UNUSED } else { Power::new(material) };
        let traits = SideTraits {
            tints,
            highlight,
            secondary: material.secondary,
            has_specular_color,
            shows_everywhere: power.shows_everywhere() && material.facing != Facing::Front,
            is_opaque: diffuse[3] == 1.0,
            spare: 0,
        };
        let paints = cast([emissive, ambient, diffuse, specular, [1.0; 4], [0.0; 4]]);
        Self {
            paints,
            #[cfg(feature = "wgsl")]
            material: *material,
            traits,
            facing_above: facing_above(material.facing),
            power,
        }
    }

    #[inline(always)]
    pub(crate) fn paint(&self, paint: Paint) -> Quad {
        self.paints[paint as usize]
    }
}
