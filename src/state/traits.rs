//! All that a plan depends on in a shader's state. None of it is a number, so most new matrices,
//! materials and lights leave it as it was.
//!
//! Each struct is one word of a plan's key. Its fields are in the order of that word's bytes, so that
//! the word is a single load.

use super::frame::Distortion;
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
    /// Neither the base nor the facing test of its highlight hides that of a zero normal.
    pub(crate) shows_everywhere: bool,
    /// The material's own alpha is 1.
    pub(crate) is_opaque: bool,
    /// This is 0 and fills the word, as do those of the other structs.
    pub(crate) spare: u8,
}

impl SideTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        let Self {
            tints,
            highlight,
            secondary,
            has_specular_color,
            shows_everywhere,
            is_opaque,
            spare,
        } = self;
        let [low, high] = tints.bits().to_le_bytes();
        u64::from_le_bytes([
            low,
            high,
            highlight as u8,
            secondary as u8,
            has_specular_color.into(),
            shows_everywhere.into(),
            is_opaque.into(),
            spare,
        ])
    }
}

/// The most directional lights that are added while their vertices are loaded.
pub(crate) const EARLY_LIGHTS: usize = 3;

/// A light has its own, and the lights together have each flag that any of them has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct LightTraits {
    pub(crate) at_point: bool,
    pub(crate) shines: bool,
    pub(crate) specular_alpha: bool,
    /// It has ambient light, and that differs between vertices.
    pub(crate) ambient_varies: bool,
    /// How many directional lights come first, counted up to one more than [`EARLY_LIGHTS`].
    pub(crate) leading: u8,
    pub(crate) spare: [u8; 3],
}

impl LightTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        let Self { at_point, shines, specular_alpha, ambient_varies, leading, spare: [f, g, h] } =
            self;
        let [a, b, c, d] = [at_point, shines, specular_alpha, ambient_varies].map(u8::from);
        u64::from_le_bytes([a, b, c, d, leading, f, g, h])
    }
}

/// How normals are made unit vectors. It is the same for both sides, so that asking for one changes
/// no bit of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Normalizing {
    #[default]
    No,
    /// To within 2⁻¹⁴.
    Roughly,
    /// Blinn's power would magnify any error, and so would harmonics.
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
    /// That of the frame.
    pub(crate) distortion: Distortion,
    pub(crate) space: Space,
    pub(crate) has_fog: bool,
    pub(crate) spare: u8,
}

impl SceneTraits {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        let Self {
            has_local_viewer,
            has_harmonics,
            specular,
            normalizing,
            distortion,
            space,
            has_fog,
            spare,
        } = self;
        u64::from_le_bytes([
            has_local_viewer.into(),
            has_harmonics.into(),
            specular as u8,
            normalizing as u8,
            distortion as u8,
            space as u8,
            has_fog.into(),
            spare,
        ])
    }
}
