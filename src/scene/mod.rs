//! What there is to light with: plain data, checked when a shader takes it.

mod attenuation;
pub(crate) mod check;
mod cone;
mod fog;
mod harmonics;
mod light;
mod material;
mod model;
mod projection;

pub use attenuation::Attenuation;
pub(crate) use attenuation::Range;
pub use cone::Cone;
pub(crate) use cone::Edge;
pub(crate) use fog::Curve;
pub use fog::Fog;
pub use harmonics::Harmonics;
pub use light::Light;
pub(crate) use light::{Place, Spot};
pub use material::{ColorSource, Facing, Material, Term};
pub(crate) use material::{Highlight, Secondary};
pub(crate) use model::{LEAST_W, Models};
pub(crate) use projection::{ClipSpace, Viewport};
pub use projection::{ClipSummary, Projection};

use crate::math::matrix::{Matrix4, Wide};
use crate::math::scalar::widen;

/// Linear red, green and blue.
pub(crate) type Rgb = [f32; 3];

/// Where highlights are seen from, in the space of the lights.
///
/// ```
/// let viewer = vertexlight::Viewer::at([0.0, 1.0, 5.0]);
/// assert_eq!((viewer.position(), viewer.direction()), (Some([0.0, 1.0, 5.0]), None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Viewer(pub(crate) Place);

impl Viewer {
    /// A viewer at a point, as with a perspective camera.
    #[inline]
    pub fn at(position: [f32; 3]) -> Self {
        Self(Place::Point(widen(position)))
    }

    /// A viewer infinitely far away, as with an orthographic camera. The vector points from the
    /// scene towards the viewer, and has any length but zero.
    #[inline]
    pub fn in_direction(towards_the_viewer: [f32; 3]) -> Self {
        Self(Place::Direction(widen(towards_the_viewer)))
    }

    /// `None` for a viewer that is infinitely far away.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.0.position()
    }

    /// The vector towards a viewer that is infinitely far away.
    pub fn direction(&self) -> Option<[f32; 3]> {
        self.0.direction()
    }
}

/// What happens to a normal's length after the normal matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Normals {
    /// Every normal is made unit.
    #[default]
    Normalized,
    /// All are scaled by the one factor that keeps a unit +z normal unit, which undoes a uniform
    /// scale: OpenGL's `GL_RESCALE_NORMAL`.
    Rescaled,
    /// They are used as they come, so a longer normal is brighter.
    Unchanged,
}

/// The lights, the viewer, and the settings that hold for every material.
///
/// ```
/// use vertexlight::{Light, Scene, Viewer};
///
/// let lights = [Light::directional_from([0.0, 1.0, 1.0], [1.0; 3])];
/// let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0])).with_ambient([0.1; 3]);
/// let moved = scene.with_viewer(Viewer::at([1.0, 0.0, 5.0]));
/// assert_eq!((moved.lights().len(), moved.ambient()), (1, [0.1; 3]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene<'a> {
    pub(crate) lights: &'a [Light],
    pub(crate) setting: Setting,
}

/// A scene less its lights, which therefore borrows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub(crate) viewer: Place,
    pub(crate) ambient: Rgb,
    pub(crate) harmonics: Option<Harmonics>,
    pub(crate) normals: Normals,
    pub(crate) clamp: bool,
    pub(crate) cap_diffuse: bool,
    /// `None` leaves it to the call: separate if it has a specular output.
    pub(crate) separate_specular: Option<bool>,
    pub(crate) models: Models,
    /// From the space of the lights to eye space.
    pub(crate) view: Option<Matrix4>,
    /// The lights and the model go through `view` before they are lit, and the viewer is in eye
    /// space. That is Direct3D's way, and shows only under a view that is not rigid.
    pub(crate) lights_in_eye_space: bool,
}

impl Setting {
    /// What the lights and the model go through before they are lit.
    #[inline]
    pub(crate) fn lighting_view(&self) -> Option<Wide> {
        self.view.as_ref().filter(|_| self.lights_in_eye_space).map(Wide::new)
    }
}

impl<'a> Scene<'a> {
    /// Any number of lights, with no ambient light, normalised normals and no clamp.
    #[inline]
    pub fn new(lights: &'a [Light], viewer: Viewer) -> Self {
        let setting = Setting {
            viewer: viewer.0,
            ambient: [0.0; 3],
            harmonics: None,
            normals: Normals::Normalized,
            clamp: false,
            cap_diffuse: false,
            separate_specular: None,
            models: Models::Affine,
            view: None,
            lights_in_eye_space: false,
        };
        Self { lights, setting }
    }

    /// The same viewer and settings, with other lights.
    #[inline]
    pub fn with_lights(self, lights: &[Light]) -> Scene<'_> {
        Scene { lights, setting: self.setting }
    }

    /// The same lights and settings, with another viewer.
    #[inline]
    #[must_use]
    pub fn with_viewer(mut self, viewer: Viewer) -> Self {
        self.setting.viewer = viewer.0;
        self
    }

    /// The matrix from the space of the lights to eye space, which is otherwise the same space.
    /// Positions and fog go through it. It changes no colour, so the viewer must agree with it.
    #[inline]
    #[must_use]
    pub fn with_view(mut self, view: &[[f32; 4]; 4]) -> Self {
        self.setting.view = Some(*view);
        self
    }

    /// Light that comes equally from everywhere.
    #[inline]
    #[must_use]
    pub fn with_ambient(mut self, color: [f32; 3]) -> Self {
        self.setting.ambient = color;
        self
    }

    /// Ambient light that varies with the normal, on top of [`with_ambient`](Self::with_ambient).
    #[inline]
    #[must_use]
    pub fn with_harmonics(mut self, harmonics: Harmonics) -> Self {
        self.setting.harmonics = Some(harmonics);
        self
    }

    /// Whether normals are normalised, rescaled or used as they come.
    #[inline]
    #[must_use]
    pub fn with_normals(mut self, normals: Normals) -> Self {
        self.setting.normals = normals;
        self
    }

    /// Whether every result, alpha too, is clamped to [0, 1]. 8-bit outputs clamp regardless.
    #[inline]
    #[must_use]
    pub fn with_clamp(mut self, clamp: bool) -> Self {
        self.setting.clamp = clamp;
        self
    }

    /// Whether N·L stops at 1 in the diffuse term, as in Direct3D. Only normals that are not
    /// normalised can pass it.
    #[inline]
    #[must_use]
    pub fn with_diffuse_cap(mut self, cap: bool) -> Self {
        self.setting.cap_diffuse = cap;
        self
    }

    /// Fixes where the highlight goes, whatever outputs a call has.
    ///
    /// By default it goes to the [specular output](crate::Outputs::with_specular) if there is
    /// one, and into the colour otherwise. With `true` it never enters the colour. With `false`
    /// it always does, and a specular output gets black.
    #[inline]
    #[must_use]
    pub fn with_separate_specular(mut self, separate: bool) -> Self {
        self.setting.separate_specular = Some(separate);
        self
    }

    /// Its lights.
    pub fn lights(&self) -> &'a [Light] {
        self.lights
    }

    /// Its viewer.
    pub fn viewer(&self) -> Viewer {
        Viewer(self.setting.viewer)
    }

    /// Its [view matrix](Self::with_view).
    pub fn view(&self) -> Option<[[f32; 4]; 4]> {
        self.setting.view
    }

    /// Its [ambient light](Self::with_ambient).
    pub fn ambient(&self) -> [f32; 3] {
        self.setting.ambient
    }

    /// Its [harmonics](Self::with_harmonics).
    pub fn harmonics(&self) -> Option<Harmonics> {
        self.setting.harmonics
    }

    /// How it [treats normals](Self::with_normals).
    pub fn normals(&self) -> Normals {
        self.setting.normals
    }

    /// Whether it [clamps](Self::with_clamp).
    pub fn clamps(&self) -> bool {
        self.setting.clamp
    }

    /// Whether it [caps N·L](Self::with_diffuse_cap).
    pub fn caps_diffuse(&self) -> bool {
        self.setting.cap_diffuse
    }

    /// [Where the highlight goes](Self::with_separate_specular), or `None` if each call decides.
    pub fn separate_specular(&self) -> Option<bool> {
        self.setting.separate_specular
    }
}
