//! What there is to light with: plain data, checked when a shader takes it.

mod attenuation;
pub(crate) mod check;
mod cone;
mod harmonics;
mod light;
mod material;

pub use attenuation::Attenuation;
pub(crate) use attenuation::Range;
pub use cone::Cone;
pub(crate) use cone::Edge;
pub use harmonics::Harmonics;
pub use light::Light;
pub(crate) use light::Place;
pub(crate) use material::Highlight;
pub use material::{ColorSource, Facing, Material, Term};

use crate::math::scalar::widen;

/// Linear red, green and blue.
pub(crate) type Rgb = [f32; 3];

/// Where highlights are seen from, in the space of the lights.
#[derive(Clone, Copy, Debug, PartialEq)]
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
}

/// What happens to a normal's length after the normal matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        };
        Self { lights, setting }
    }

    /// The same viewer and settings, with other lights.
    #[inline]
    pub fn with_lights(self, lights: &[Light]) -> Scene<'_> {
        Scene { lights, setting: self.setting }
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
}
