//! Fixed-function lighting as in Direct3D 9, from Direct3D's own parameters.
//!
//! Lights are in camera space, and the model matrix is world × view. A `D3DMATRIX` is already laid
//! out as our four columns. Every default is Direct3D's, and where its documentation and Wine
//! differ this follows Wine. The highlight is always [its own output](crate::Outputs::with_specular).
//!
//! ```
#![doc = include_str!("../../examples/direct3d9.rs")]
//! ```

use super::rgb;
use crate::scene::{Attenuation, ColorSource, Cone, Normals, Scene, Term, Viewer};
use crate::{Error, Shader};

/// `D3DLIGHTTYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// `Range`. A negative one reaches nothing.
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
        light.with_ambient(rgb(d3d.ambient)).with_specular(rgb(d3d.specular)).lenient()
    }
}

/// `D3DMATERIAL9`. All zero by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// `D3DMCS_MATERIAL`.
    Material,
    /// `D3DMCS_COLOR1`: [`Vertices::with_colors`](crate::Vertices::with_colors).
    Color1,
    /// `D3DMCS_COLOR2`: [`Vertices::with_second_colors`](crate::Vertices::with_second_colors).
    Color2,
}

/// The material, and the render states that bear on lighting.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        Scene::new(lights, viewer)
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
    pub fn material(&self) -> crate::Material {
        let Material { diffuse, ambient, specular, emissive, power } = self.material;
        let mut material = if self.specular_enable {
            super::blinn(emissive, ambient, diffuse, specular, power)
        } else {
            let lambert = crate::Material::lambert(rgb(diffuse)).with_alpha(diffuse[3]);
            lambert.with_emissive(rgb(emissive)).with_ambient(rgb(ambient))
        };
        material.lenient = true;
        let specular_source =
            if self.specular_enable { self.specular_source } else { Source::Material };
        let sources = [
            (Term::Emissive, self.emissive_source),
            (Term::Ambient, self.ambient_source),
            (Term::Diffuse, self.diffuse_source),
            (Term::Specular, specular_source),
        ];
        sources.into_iter().fold(material, |material, (term, source)| match source {
            Source::Color1 if self.color_vertex => material.with_source(term, ColorSource::Colors),
            Source::Color2 if self.color_vertex => {
                material.with_source(term, ColorSource::SecondColors)
            }
            _ => material,
        })
    }

    /// Gives a kept shader this state, and leaves its matrix.
    ///
    /// # Errors
    /// As [`Shader::new`]. The shader is then unchanged.
    pub fn apply(&self, lights: &[crate::Light], shader: &mut Shader) -> Result<(), Error> {
        shader.set_state(&self.scene(lights), &self.material(), None)
    }

    /// The scene and the material in one shader.
    ///
    /// # Errors
    /// As [`Shader::new`].
    pub fn shader(
        &self,
        lights: &[crate::Light],
        world_view: &[[f32; 4]; 4],
    ) -> Result<Shader, Error> {
        Shader::new(&self.scene(lights), &self.material(), world_view)
    }
}
