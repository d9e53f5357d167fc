//! Fixed-function lighting as in Direct3D 9, from Direct3D's own parameters.
//!
//! Lights are in world space, [`State::view`] is the view matrix, and the model matrix is the world
//! matrix. Both may be any finite matrix, and a `D3DMATRIX` is already laid out as our four columns.
//! Every default is Direct3D's, and where its documentation and Wine differ this follows Wine.
//!
//! The highlight is always [its own output](crate::Outputs::with_specular). With specular off, that
//! output gets the second vertex colour, or zeros in a call that has none. Under vertex fog its
//! alpha is the fog factor.
//!
//! ```
#![doc = include_str!("../../examples/direct3d9.rs")]
//! ```

use super::rgb;
use crate::error::Error;
use crate::math::matrix::{DRIFT, IDENTITY, Wide, rigid_rows};
use crate::scene::{
    Attenuation, ColorSource, Cone, Fog, Highlight, Models, Normals, Scene, Secondary, Term, Viewer,
};
use crate::shader::Shader;

/// `D3DLIGHTTYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LightType {
    /// `D3DLIGHT_POINT`.
    Point,
    /// `D3DLIGHT_SPOT`.
    Spot,
    /// `D3DLIGHT_DIRECTIONAL`.
    Directional,
}

/// `D3DLIGHT9`. Converts to a [`Light`](crate::Light), ignoring what its type does not use.
/// The default is what `LightEnable` makes of a light that was never set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Light {
    /// `Type`.
    pub light_type: LightType,
    /// `Diffuse`.
    pub diffuse: [f32; 4],
    /// `Specular`.
    pub specular: [f32; 4],
    /// `Ambient`.
    pub ambient: [f32; 4],
    /// `Position`.
    pub position: [f32; 3],
    /// `Direction`: the way the light travels. A zero one leaves a directional light only its
    /// ambient colour, and is at right angles to every ray of a spot light.
    pub direction: [f32; 3],
    /// `Range`. A negative one reaches nothing, and an infinite one everything.
    pub range: f32,
    /// `Falloff`. A negative one brightens towards the edge, by up to 2⁶⁴.
    pub falloff: f32,
    /// `Attenuation0` to `Attenuation2`. None is negative, which `SetLight` refuses too.
    pub attenuation: [f32; 3],
    /// `Theta`.
    pub theta_full_radians: f32,
    /// `Phi`.
    pub phi_full_radians: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            light_type: LightType::Directional,
            diffuse: [1.0, 1.0, 1.0, 0.0],
            specular: [0.0; 4],
            ambient: [0.0; 4],
            position: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            range: 0.0,
            falloff: 0.0,
            attenuation: [0.0; 3],
            theta_full_radians: 0.0,
            phi_full_radians: 0.0,
        }
    }
}

impl From<Light> for crate::Light {
    #[inline]
    fn from(d3d: Light) -> Self {
        let ([constant, linear, quadratic], diffuse) = (d3d.attenuation, rgb(d3d.diffuse));
        let attenuation = Attenuation::inverse_polynomial(constant, linear, quadratic);
        let point = Self::point(d3d.position, diffuse, attenuation.with_range(d3d.range));
        let light = match d3d.light_type {
            LightType::Directional => Self::directional_along(d3d.direction, diffuse),
            _ if d3d.range < 0.0 => {
                return Self::point(d3d.position, [0.0; 3], attenuation.with_range(0.0));
            }
            LightType::Point => point,
            LightType::Spot => {
                let (theta, phi) = (d3d.theta_full_radians, d3d.phi_full_radians);
                point.with_cone(d3d.direction, Cone::direct3d_full_radians(theta, phi, d3d.falloff))
            }
        };
        let light = Self { specular_alpha: d3d.specular[3], ..light };
        light.with_ambient(rgb(d3d.ambient)).with_specular(rgb(d3d.specular)).lenient()
    }
}

/// `D3DMATERIAL9`. All zero by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// `Diffuse`. Its alpha is the result's.
    pub diffuse: [f32; 4],
    /// `Ambient`.
    pub ambient: [f32; 4],
    /// `Specular`.
    pub specular: [f32; 4],
    /// `Emissive`.
    pub emissive: [f32; 4],
    /// `Power`. A negative one brightens as N·H falls, by up to 2⁶⁴.
    pub power: f32,
}

/// `D3DMATERIALCOLORSOURCE`. A colour that the vertices lack falls back to the material's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Source {
    /// `D3DMCS_MATERIAL`.
    Material,
    /// `D3DMCS_COLOR1`: [`Vertices::with_colors`](crate::Vertices::with_colors).
    Color1,
    /// `D3DMCS_COLOR2`: [`Vertices::with_second_colors`](crate::Vertices::with_second_colors).
    Color2,
}

/// `D3DFOGMODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FogMode {
    /// `D3DFOG_NONE`.
    #[default]
    None,
    /// `D3DFOG_EXP`.
    Exp,
    /// `D3DFOG_EXP2`.
    Exp2,
    /// `D3DFOG_LINEAR`.
    Linear,
}

/// The material, the view matrix, and the render states that bear on lighting and fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    /// `D3DRS_AMBIENT`, a `D3DCOLOR`: 0xAARRGGBB.
    pub ambient: u32,
    /// `D3DRS_LOCALVIEWER`: the eye is at the origin, not infinitely far along −z.
    pub local_viewer: bool,
    /// `D3DRS_SPECULARENABLE`.
    pub specular_enable: bool,
    /// `D3DRS_NORMALIZENORMALS`.
    pub normalize_normals: bool,
    /// `D3DRS_COLORVERTEX`.
    pub color_vertex: bool,
    /// `D3DRS_DIFFUSEMATERIALSOURCE`.
    pub diffuse_source: Source,
    /// `D3DRS_SPECULARMATERIALSOURCE`.
    pub specular_source: Source,
    /// `D3DRS_AMBIENTMATERIALSOURCE`.
    pub ambient_source: Source,
    /// `D3DRS_EMISSIVEMATERIALSOURCE`.
    pub emissive_source: Source,
    /// What `SetMaterial` was given.
    pub material: Material,
    /// `D3DTS_VIEW`.
    pub view: [[f32; 4]; 4],
    /// `D3DRS_FOGENABLE`.
    pub fog_enable: bool,
    /// `D3DRS_FOGVERTEXMODE`.
    pub fog_vertex_mode: FogMode,
    /// `D3DRS_FOGTABLEMODE`. Any but `None` asks for fog per pixel, and so turns vertex fog off.
    pub fog_table_mode: FogMode,
    /// `D3DRS_FOGSTART`.
    pub fog_start: f32,
    /// `D3DRS_FOGEND`.
    pub fog_end: f32,
    /// `D3DRS_FOGDENSITY`.
    pub fog_density: f32,
    /// `D3DRS_RANGEFOGENABLE`.
    pub range_fog_enable: bool,
}

impl Default for State {
    fn default() -> Self {
        Self {
            ambient: 0,
            local_viewer: true,
            specular_enable: false,
            normalize_normals: false,
            color_vertex: true,
            diffuse_source: Source::Color1,
            specular_source: Source::Color2,
            ambient_source: Source::Material,
            emissive_source: Source::Material,
            material: Material::default(),
            view: IDENTITY,
            fog_enable: false,
            fog_vertex_mode: FogMode::None,
            fog_table_mode: FogMode::None,
            fog_start: 0.0,
            fog_end: 1.0,
            fog_density: 1.0,
            range_fog_enable: false,
        }
    }
}

impl State {
    /// The scene of this state and its enabled lights.
    pub fn scene<'a>(&self, lights: &'a [crate::Light]) -> Scene<'a> {
        let viewer = if self.local_viewer {
            Viewer::at([0.0; 3])
        } else {
            Viewer::in_direction([0.0, 0.0, -1.0])
        };
        let [_, ambient @ ..] = self.ambient.to_be_bytes();
        let mut scene = Scene::new(lights, viewer);
        scene.setting.models = Models::Any;
        if self.view != IDENTITY {
            scene = scene.with_view(&self.view);
            // Moving the viewer out of a rigid view gives the same colours as moving all else
            // into it, and spares each draw a product of matrices.
            if rigid_rows(&self.view, DRIFT).0 {
                scene.setting.viewer = viewer.0.through(&Wide::new(&self.view).affine_inverse());
            } else {
                scene.setting.lights_in_eye_space = true;
            }
        }
        scene
            .with_ambient(ambient.map(|byte| f32::from(byte) / 255.0))
            .with_normals(if self.normalize_normals {
                Normals::Normalized
            } else {
                Normals::Unchanged
            })
            .with_diffuse_cap(true)
            .with_clamp(true)
            .with_separate_specular(true)
    }

    /// The material, with its sources.
    #[inline(always)]
    pub fn material(&self) -> crate::Material {
        let Material { diffuse, ambient, specular, emissive, power } = self.material;
        let source = |source| match source {
            Source::Material => ColorSource::Material,
            Source::Color1 => ColorSource::Colors,
            Source::Color2 => ColorSource::SecondColors,
        };
        // Whatever the highlight's own state holds is ignored while it is off.
        let (specular, specular_source, power) = match self.specular_enable {
            true => (specular, self.specular_source, power),
            false => ([0.0; 4], Source::Material, 0.0),
        };
        let sources = match self.color_vertex {
            true => {
                [self.emissive_source, self.ambient_source, self.diffuse_source, specular_source]
            }
            false => [Source::Material; 4],
        };
        let mut material =
            super::blinn([emissive, ambient, diffuse, specular], sources.map(source), power);
        (material.colors[Term::Specular as usize], material.lenient) = (specular, true);
        (material.highlight, material.secondary) = match self.specular_enable {
            true => (Highlight::Blinn, Secondary::Highlight),
            false => (Highlight::None, Secondary::SecondColors),
        };
        material
    }

    /// The vertex fog, if there is any.
    pub fn fog(&self) -> Option<Fog> {
        let fog = match self.fog_vertex_mode {
            _ if !self.fog_enable || self.fog_table_mode != FogMode::None => return None,
            FogMode::None => return None,
            FogMode::Exp => Fog::exponential(self.fog_density),
            FogMode::Exp2 => Fog::exponential_squared(self.fog_density),
            FogMode::Linear => Fog::linear(self.fog_start, self.fog_end),
        };
        Some(if self.range_fog_enable { fog.by_distance() } else { fog })
    }

    /// Gives a kept shader the material and nothing else: all that `SetMaterial`, the sources and
    /// `specular_enable` change. For one light there is [`Shader::set_light`].
    ///
    /// # Errors
    /// As [`Shader::new`]. The shader is then unchanged.
    #[inline(always)]
    pub fn apply_material(&self, shader: &mut Shader) -> Result<(), Error> {
        shader.set_materials(&self.material(), None)
    }

    /// Gives a kept shader this state, fog included. Its world matrix and projection stay.
    ///
    /// # Errors
    /// As [`Shader::new`]. The shader is then unchanged.
    pub fn apply(&self, lights: &[crate::Light], shader: &mut Shader) -> Result<(), Error> {
        shader.set_state(&self.scene(lights), &self.material(), None, self.fog())
    }

    /// The scene and the material in one shader.
    ///
    /// # Errors
    /// As [`Shader::new`].
    pub fn shader(&self, lights: &[crate::Light], world: &[[f32; 4]; 4]) -> Result<Shader, Error> {
        let mut shader = Shader::new(&self.scene(lights), &self.material(), world)?;
        self.fog().map_or(Ok(()), |fog| shader.set_fog(&fog))?;
        Ok(shader)
    }
}
