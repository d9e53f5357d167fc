//! What the picture is, whatever the values: all of a shader that its source depends on.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::scene::{Highlight, Models, Normals, Secondary};
use crate::state::{Distortion, Shape, Side, State};
use crate::terms::color::Tints;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SceneOptions {
    pub(super) divides_by_w: bool,
    pub(super) normalizes: bool,
    pub(super) viewer_at_point: bool,
    pub(super) has_harmonics: bool,
    pub(super) caps_diffuse: bool,
    pub(super) clamps: bool,
    pub(super) separate_specular: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SideOptions {
    pub(super) highlight: Highlight,
    pub(super) zero_to_the_zero_is_one: bool,
    pub(super) tints: Tints,
    pub(super) secondary: Secondary,
}

impl SceneOptions {
    pub(super) fn of(state: &State) -> Self {
        let setting = &state.setting;
        Self {
            divides_by_w: setting.models == Models::Any
                || state.frame.distortion == Distortion::Projective,
            normalizes: setting.normals == Normals::Normalized,
            viewer_at_point: setting.viewer.is_point(),
            has_harmonics: setting.harmonics.is_some(),
            caps_diffuse: setting.cap_diffuse,
            clamps: setting.clamp,
            separate_specular: setting.separate_specular,
        }
    }
}

impl SideOptions {
    pub(super) fn of(side: &Side) -> Self {
        Self {
            highlight: side.declared_highlight,
            zero_to_the_zero_is_one: side.zero_to_the_zero_is_one,
            tints: side.traits.tints,
            secondary: side.traits.secondary,
        }
    }
}

/// Stands for the options of one side in the source and in the buffer, so that the GPU can tell
/// whether they agree.
pub(super) fn fingerprint(scene: SceneOptions, side: SideOptions) -> u32 {
    let mut hasher = DefaultHasher::new();
    (scene, side).hash(&mut hasher);
    hasher.finish() as u32
}

/// What a light's `shape` member holds.
pub(super) fn number(shape: Shape) -> u32 {
    let cone = shape.cone.map_or(0, |power| 1 + power as u32);
    u32::from(shape.at_point)
        | u32::from(shape.ambient) << 1
        | (shape.reach as u32) << 2
        | cone << 4
}
