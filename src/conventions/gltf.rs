//! The lights of glTF's `KHR_lights_punctual`, from the extension's own properties.
//!
//! Only the lights are glTF's: its physically based material is not one of ours.
//!
//! ```
#![doc = include_str!("../../examples/gltf.rs")]
//! ```

use super::rgb;
use crate::scene::{Attenuation, ColorSource, Cone, Material, Term};

/// A light's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LightType {
    /// `directional`.
    Directional,
    /// `point`.
    Point,
    /// `spot`.
    Spot,
}

/// One entry of the extension's `lights`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Light {
    /// `type`.
    pub light_type: LightType,
    /// `color`, linear.
    pub color: [f32; 3],
    /// `intensity`, in candela or for a directional light in lux. A white surface that faces the light
    /// reflects 1 / π of it.
    pub intensity: f32,
    /// `range`. One of 0 or less, which glTF forbids and exporters write, counts as none.
    pub range: Option<f32>,
    /// `spot.innerConeAngle`.
    pub inner_cone_half_radians: f32,
    /// `spot.outerConeAngle`.
    pub outer_cone_half_radians: f32,
}

impl Light {
    /// With glTF's defaults: white, intensity 1, no range, and a cone from 0 to π/4.
    pub const fn new(light_type: LightType) -> Self {
        Self {
            light_type,
            color: [1.0; 3],
            intensity: 1.0,
            range: None,
            inner_cone_half_radians: 0.0,
            outer_cone_half_radians: core::f32::consts::FRAC_PI_4,
        }
    }

    /// The light of a node with this world matrix: at its origin, shining along its −Z. The node's
    /// scale changes nothing, unless it is zero: a directional light is then dark, and a spot's
    /// axis is at right angles to every ray.
    pub fn on_node(&self, world: &[[f32; 4]; 4]) -> crate::Light {
        let (position, travel) = (rgb(world[3]), rgb(world[2]).map(|c| -c));
        let color = self.color.map(|c| c * (self.intensity * core::f32::consts::FRAC_1_PI));
        let attenuation = match self.range {
            Some(range) if range > 0.0 || range.is_nan() => {
                Attenuation::INVERSE_SQUARE.with_smooth_range(range)
            }
            _ => Attenuation::INVERSE_SQUARE,
        };
        match self.light_type {
            LightType::Directional => crate::Light::directional_along(travel, color),
            LightType::Point => crate::Light::point(position, color, attenuation),
            LightType::Spot => {
                let cone = Cone::gltf_half_radians(
                    self.inner_cone_half_radians,
                    self.outer_cone_half_radians,
                );
                crate::Light::spot(position, travel, color, attenuation, cone)
            }
        }
        .lenient()
    }
}

/// A diffuse material from `baseColorFactor`, which `COLOR_0` multiplies where the call
/// [has colours](crate::Vertices::with_colors).
pub fn lambert(base_color: [f32; 4]) -> Material {
    Material::lambert(rgb(base_color)).with_alpha(base_color[3])
}

/// Lets `COLOR_0` multiply the diffuse and ambient colours of a material that
/// [names other sources](Material::with_source).
pub fn times_color_0(material: Material) -> Material {
    let source = ColorSource::MaterialTimesColors;
    material.with_source(Term::Diffuse, source).with_source(Term::Ambient, source)
}
