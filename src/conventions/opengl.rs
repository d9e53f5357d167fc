//! Fixed-function lighting as in OpenGL 2.1 and ES 1.1, from OpenGL's own parameters.
//!
//! Lights are in eye space, as `glGetLight` reports them, and [`Light::set_position`] takes them
//! there as `glLight` does. The model matrix is the model-view matrix, and may be any finite
//! matrix. Every default is OpenGL's. A state that OpenGL would refuse with `GL_INVALID_VALUE` may
//! be an error here too.
//!
//! ```
#![doc = include_str!("../../examples/opengl.rs")]
//! ```

use super::rgb;
use crate::error::Error;
use crate::math::matrix::Wide;
use crate::math::scalar::{narrow, saturate, widen};
use crate::scene::{Attenuation, ColorSource, Cone, Fog, Models, Normals, Place, Scene, Viewer};
use crate::shader::Shader;
use crate::simd::each;

/// The `glLight` parameters of one enabled light. Converts to a [`Light`](crate::Light).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Light {
    /// `GL_AMBIENT`.
    pub ambient: [f32; 4],
    /// `GL_DIFFUSE`.
    pub diffuse: [f32; 4],
    /// `GL_SPECULAR`.
    pub specular: [f32; 4],
    /// `GL_POSITION`: the point xyz / w, or for w = 0 a direction towards the light. A zero
    /// direction gives only the light's ambient colour.
    pub position: [f32; 4],
    /// `GL_SPOT_DIRECTION`. A zero one is at right angles to every ray.
    pub spot_direction: [f32; 3],
    /// `GL_SPOT_EXPONENT`.
    pub spot_exponent: f32,
    /// `GL_SPOT_CUTOFF`. 180 means no cone.
    pub spot_cutoff_half_degrees: f32,
    /// `GL_CONSTANT_ATTENUATION`.
    pub constant_attenuation: f32,
    /// `GL_LINEAR_ATTENUATION`.
    pub linear_attenuation: f32,
    /// `GL_QUADRATIC_ATTENUATION`.
    pub quadratic_attenuation: f32,
}

const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Light {
    /// `GL_LIGHT0` as it starts: white. The others start as the [`Default`], which is black.
    pub const LIGHT0: Self = Self {
        ambient: BLACK,
        diffuse: [1.0; 4],
        specular: [1.0; 4],
        position: [0.0, 0.0, 1.0, 0.0],
        spot_direction: [0.0, 0.0, -1.0],
        spot_exponent: 0.0,
        spot_cutoff_half_degrees: 180.0,
        constant_attenuation: 1.0,
        linear_attenuation: 0.0,
        quadratic_attenuation: 0.0,
    };

    /// `glLight` with `GL_POSITION`: takes it through the model-view matrix of the moment.
    pub fn set_position(&mut self, position: [f32; 4], model_view: &[[f32; 4]; 4]) {
        self.position = Wide::new(model_view).apply(position.map(f64::from)).map(saturate);
    }

    /// `glLight` with `GL_SPOT_DIRECTION`: takes it through the upper 3×3 of that matrix.
    pub fn set_spot_direction(&mut self, direction: [f32; 3], model_view: &[[f32; 4]; 4]) {
        self.spot_direction = narrow(Wide::new(model_view).turn(widen(direction)));
    }
}

impl Default for Light {
    fn default() -> Self {
        Self { diffuse: BLACK, specular: BLACK, ..Self::LIGHT0 }
    }
}

impl From<Light> for crate::Light {
    #[inline]
    fn from(gl: Light) -> Self {
        let (constant, linear) = (gl.constant_attenuation, gl.linear_attenuation);
        let attenuation =
            Attenuation::inverse_polynomial(constant, linear, gl.quadratic_attenuation);
        let (place, attenuation) = match gl.position.map(f64::from) {
            [x, y, z, 0.0] => (Place::Direction([x, y, z]), Attenuation::NONE),
            [x, y, z, w] if w.is_finite() => (Place::Point([x / w, y / w, z / w]), attenuation),
            [.., w] => (Place::Point([w; 3]), attenuation),
        };
        let light = Self::new(place, rgb(gl.diffuse), attenuation).lenient();
        let light = light.with_ambient(rgb(gl.ambient)).with_specular(rgb(gl.specular));
        match gl.spot_cutoff_half_degrees {
            180.0 => light,
            cutoff => light
                .with_cone(gl.spot_direction, Cone::opengl_half_degrees(cutoff, gl.spot_exponent)),
        }
    }
}

/// The `glMaterial` parameters of one face.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// `GL_EMISSION`.
    pub emission: [f32; 4],
    /// `GL_AMBIENT`.
    pub ambient: [f32; 4],
    /// `GL_DIFFUSE`. Its alpha is the result's.
    pub diffuse: [f32; 4],
    /// `GL_SPECULAR`.
    pub specular: [f32; 4],
    /// `GL_SHININESS`.
    pub shininess: f32,
}

impl Default for Material {
    fn default() -> Self {
        let (ambient, diffuse) = ([0.2, 0.2, 0.2, 1.0], [0.8, 0.8, 0.8, 1.0]);
        Self { emission: BLACK, ambient, diffuse, specular: BLACK, shininess: 0.0 }
    }
}

/// The first argument of `glColorMaterial`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Face {
    /// `GL_FRONT`.
    Front,
    /// `GL_BACK`.
    Back,
    /// `GL_FRONT_AND_BACK`.
    #[default]
    FrontAndBack,
}

/// The second argument of `glColorMaterial`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Mode {
    /// `GL_EMISSION`.
    Emission,
    /// `GL_AMBIENT`.
    Ambient,
    /// `GL_DIFFUSE`.
    Diffuse,
    /// `GL_SPECULAR`.
    Specular,
    /// `GL_AMBIENT_AND_DIFFUSE`.
    #[default]
    AmbientAndDiffuse,
}

/// `GL_FOG_MODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FogMode {
    /// `GL_LINEAR`.
    Linear,
    /// `GL_EXP`.
    #[default]
    Exp,
    /// `GL_EXP2`.
    Exp2,
}

/// All lighting and fog state but the lights. For `GL_LIGHT_MODEL_TWO_SIDE`, give the call a
/// [back output](crate::Outputs::with_back).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    /// `GL_LIGHT_MODEL_AMBIENT`.
    pub ambient: [f32; 4],
    /// `GL_LIGHT_MODEL_LOCAL_VIEWER`: the eye is at the origin, not infinitely far along +z.
    pub local_viewer: bool,
    /// Whether `GL_LIGHT_MODEL_COLOR_CONTROL` is `GL_SEPARATE_SPECULAR_COLOR`.
    pub separate_specular: bool,
    /// `GL_NORMALIZE`.
    pub normalize: bool,
    /// `GL_RESCALE_NORMAL`.
    pub rescale_normal: bool,
    /// `GL_CLAMP_VERTEX_COLOR`.
    pub clamp_vertex_color: bool,
    /// What [the vertex colours](crate::Vertices::with_colors) replace, if `GL_COLOR_MATERIAL` is on.
    pub color_material: Option<(Face, Mode)>,
    /// `glColor`, which takes the place of the vertex colours in a call that has none.
    pub current_color: [f32; 4],
    /// Whether `GL_FOG` is enabled.
    pub fog: bool,
    /// `GL_FOG_MODE`.
    pub fog_mode: FogMode,
    /// `GL_FOG_START`.
    pub fog_start: f32,
    /// `GL_FOG_END`.
    pub fog_end: f32,
    /// `GL_FOG_DENSITY`.
    pub fog_density: f32,
    /// The front material.
    pub front: Material,
    /// The back material.
    pub back: Material,
}

impl Default for State {
    fn default() -> Self {
        Self {
            ambient: [0.2, 0.2, 0.2, 1.0],
            local_viewer: false,
            separate_specular: false,
            normalize: false,
            rescale_normal: false,
            clamp_vertex_color: true,
            color_material: None,
            current_color: [1.0; 4],
            fog: false,
            fog_mode: FogMode::Exp,
            fog_start: 0.0,
            fog_end: 1.0,
            fog_density: 1.0,
            front: Material::default(),
            back: Material::default(),
        }
    }
}

impl State {
    /// The scene of this state and its enabled lights.
    pub fn scene<'a>(&self, lights: &'a [crate::Light]) -> Scene<'a> {
        let viewer = if self.local_viewer {
            Viewer::at([0.0; 3])
        } else {
            Viewer::in_direction([0.0, 0.0, 1.0])
        };
        let normals = match (self.normalize, self.rescale_normal) {
            (true, _) => Normals::Normalized,
            (false, true) => Normals::Rescaled,
            (false, false) => Normals::Unchanged,
        };
        let mut scene = Scene::new(lights, viewer);
        scene.setting.models = Models::Any;
        scene
            .with_ambient(rgb(self.ambient))
            .with_normals(normals)
            .with_clamp(self.clamp_vertex_color)
            .with_separate_specular(self.separate_specular)
    }

    /// The front face's material.
    #[inline(always)]
    pub fn front_material(&self) -> crate::Material {
        self.material(&self.front, Face::Front)
    }

    /// The back face's material.
    #[inline(always)]
    pub fn back_material(&self) -> crate::Material {
        self.material(&self.back, Face::Back)
    }

    /// The fog, if it is enabled.
    pub fn fog(&self) -> Option<Fog> {
        self.fog.then_some(match self.fog_mode {
            FogMode::Linear => Fog::linear(self.fog_start, self.fog_end),
            FogMode::Exp => Fog::exponential(self.fog_density),
            FogMode::Exp2 => Fog::exponential_squared(self.fog_density),
        })
    }

    /// Gives a kept shader both materials and nothing else: all that `glMaterial`, `glColor` and
    /// `glColorMaterial` change. For one light there is [`Shader::set_light`].
    ///
    /// # Errors
    /// As [`Shader::new`]. The shader is then unchanged.
    #[inline(always)]
    pub fn apply_materials(&self, shader: &mut Shader) -> Result<(), Error> {
        shader.set_materials(&self.front_material(), Some(&self.back_material()))
    }

    /// Gives a kept shader this state, fog included. Its model matrix and projection stay.
    ///
    /// # Errors
    /// As [`Shader::new`]. The shader is then unchanged.
    pub fn apply(&self, lights: &[crate::Light], shader: &mut Shader) -> Result<(), Error> {
        shader.set_state(
            &self.scene(lights),
            &self.front_material(),
            Some(&self.back_material()),
            self.fog(),
        )
    }

    /// The scene and both materials in one shader.
    ///
    /// # Errors
    /// As [`Shader::new`].
    pub fn shader(
        &self,
        lights: &[crate::Light],
        model_view: &[[f32; 4]; 4],
    ) -> Result<Shader, Error> {
        let mut shader = Shader::new(&self.scene(lights), &self.front_material(), model_view)?;
        shader.set_back_material(Some(&self.back_material()))?;
        self.fog().map_or(Ok(()), |fog| shader.set_fog(&fog))?;
        Ok(shader)
    }

    #[inline(always)]
    fn material(&self, gl: &Material, side: Face) -> crate::Material {
        let tracked =
            self.color_material.filter(|&(face, _)| face == side || face == Face::FrontAndBack);
        // By term: emissive, ambient, diffuse and specular.
        let is_tracked = match tracked.map(|(_, mode)| mode) {
            None => 0b0000,
            Some(Mode::Emission) => 0b1000,
            Some(Mode::Ambient) => 0b0100,
            Some(Mode::Diffuse) => 0b0010,
            Some(Mode::Specular) => 0b0001,
            Some(Mode::AmbientAndDiffuse) => 0b0110,
        };
        let (own, is_tracked) = (
            [gl.emission, gl.ambient, gl.diffuse, gl.specular],
            each!(term < 4 => is_tracked & 0b1000 >> term != 0),
        );
        let colors =
            each!(term < 4 => if is_tracked[term] { self.current_color } else { own[term] });
        let sources = each!(term < 4 => if is_tracked[term] { ColorSource::Colors } else { ColorSource::Material });
        super::blinn(colors, sources, gl.shininess).with_zero_to_the_zero_as_one(true)
    }
}
