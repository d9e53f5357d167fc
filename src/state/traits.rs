//! All that a plan depends on in a shader's state. None of it is a number, so most new matrices,
//! materials and lights leave it as it was.
//!
//! Each struct is one word of a plan's key. Its fields are in the order of that word's bytes, so that
//! the word is a single load.

use crate::scene::{Highlight, Secondary};
use crate::terms::color::Tints;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct SideTraits {
    pub(crate) tints: Tints,
    /// `None` also where the specular colour is always black.
    pub(crate) highlight: Highlight,
    pub(crate) secondary: Secondary,
    /// The material's own specular colour is not black.
    pub(crate) has_specular_color: bool,
    /// Its shininess has no fit, or it has a highlight where the base is 0.
    pub(crate) has_odd_power: bool,
    /// A light that is not in front of it may give a highlight.
    pub(crate) shines_from_behind: bool,
    /// The material's own alpha is 1.
    pub(crate) is_opaque: bool,
}

impl SideTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        let Self {
            tints,
            highlight,
            secondary,
            has_specular_color,
            has_odd_power,
            shines_from_behind,
            is_opaque,
        } = self;
        let [low, high] = tints.bits().to_le_bytes();
        u64::from_le_bytes([
            low,
            high,
            highlight as u8,
            secondary as u8,
            has_specular_color.into(),
            has_odd_power.into(),
            shines_from_behind.into(),
            is_opaque.into(),
        ])
    }
}

/// The kinds of light that a copy of the light loop is for. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kinds {
    #[default]
    Directional,
    /// Point lights with no ambient colour, range or cone.
    Bare,
    /// Point lights with an ambient colour and a hard range, as OpenGL and Direct3D have them.
    Ranged,
    Any,
}

/// How many lights there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Count {
    One,
    #[default]
    Few,
    /// So many have a range that each tile chooses among them.
    Culled,
    /// More than one pass takes.
    Many,
}

/// A light has its own, and the lights together have what any of them has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct LightTraits {
    pub(crate) kinds: Kinds,
    pub(crate) shines: bool,
    pub(crate) specular_alpha: bool,
    pub(crate) count: Count,
}

impl LightTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u32 {
        let Self { kinds, shines, specular_alpha, count } = self;
        u32::from_le_bytes([kinds as u8, shines.into(), specular_alpha.into(), count as u8])
    }
}

/// What the light loop does to normals. It is the same for both sides, so that asking for one changes
/// no bit of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Normalizing {
    #[default]
    No,
    /// To within 2⁻¹⁴.
    Roughly,
    /// Blinn's power would magnify any error.
    Exactly,
}

/// Which output gets the highlight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Specular {
    /// The specular output if the call has one, and otherwise the colour.
    #[default]
    ByOutputs,
    Combined,
    Separate,
}

/// How far positions can be taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Space {
    #[default]
    Eye,
    Clip,
    Window,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct SceneTraits {
    pub(crate) has_local_viewer: bool,
    pub(crate) has_harmonics: bool,
    pub(crate) specular: Specular,
    pub(crate) normalizing: Normalizing,
    /// Both sides' highlights have one base and one power.
    pub(crate) sides_are_alike: bool,
    /// Positions are divided by w before they are lit.
    pub(crate) is_projective: bool,
    pub(crate) space: Space,
    pub(crate) has_fog: bool,
}

impl SceneTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        let Self {
            has_local_viewer,
            has_harmonics,
            specular,
            normalizing,
            sides_are_alike,
            is_projective,
            space,
            has_fog,
        } = self;
        u64::from_le_bytes([
            has_local_viewer.into(),
            has_harmonics.into(),
            specular as u8,
            normalizing as u8,
            sides_are_alike.into(),
            is_projective.into(),
            space as u8,
            has_fog.into(),
        ])
    }
}
