//! The lighting of Unity's built-in pipeline, from its own shader variables.
//!
//! The scene is in world space, and the model matrix is `unity_ObjectToWorld`. Unity's materials
//! ignore vertex colours. These things still differ from Unity:
//!
//! - A project in gamma space encodes the harmonics' sum as sRGB, and we add it as it is.
//! - There are no cookies, so a per-pixel spot light has no equal, and no shadows but
//!   [occlusion](crate::Vertices::with_occlusion).
//! - A point light's falloff is the curve from which Unity fills its table, not the table.
//!
//! ```
#![doc = include_str!("../../examples/unity.rs")]
//! ```

use super::rgb;
use crate::math::matrix::Wide;
use crate::scene::{Attenuation, ColorSource, Cone, Facing, Harmonics, Light, Material, Range};

/// The main light, from `_WorldSpaceLightPos0` and `_LightColor0`: for w = 0 a direction towards
/// it, and otherwise a point that fades by 1 / d. A zero direction gives no light.
///
/// That 1 / d is the per-vertex Phong shader's own rule. For Unity's, see [`point_light`].
pub fn forward_light(position: [f32; 4], color: [f32; 4]) -> Light {
    from_position(position, color, Attenuation::inverse_polynomial(0.0, 1.0, 0.0))
}

/// A point light as surface shaders have it, from `_WorldSpaceLightPos0`, `_LightColor0` and the
/// light's range r.
///
/// It fades by `1 / (1 + 25 · (d / r)²)`, and from 0.8 r on also linearly in d², to 0 at r.
pub fn point_light(position: [f32; 4], color: [f32; 4], range: f32) -> Light {
    let quadratic = (25.0 / (range * range)).min(f32::MAX);
    let attenuation = Attenuation::inverse_polynomial(1.0, 0.0, quadratic);
    from_position(position, color, attenuation.limited(Range::Faded(range)))
}

/// A [`vertex_light`] in world space, where the main light and the harmonics are. `matrix_v` is
/// `UNITY_MATRIX_V`.
pub fn to_world(vertex_light: Light, matrix_v: &[[f32; 4]; 4]) -> Light {
    vertex_light.through(&Wide::new(matrix_v).affine_inverse())
}

/// A vertex light, from `unity_LightPosition`, `unity_LightColor`, `unity_LightAtten` and
/// `unity_SpotDirection`, which points back at the light. Those are in view space, so pass the
/// result through [`to_world`] unless the model matrix is `UNITY_MATRIX_MV`.
///
/// It has no highlight, and fades by `1 / (1 + atten.z · d²)` with d² at least 1e-6. Unity gives a
/// light that is not a spot `atten.xy = (−1, 1)`. A zero spot direction is at right angles to
/// every ray.
pub fn vertex_light(
    position: [f32; 4],
    color: [f32; 4],
    atten: [f32; 4],
    spot_direction: [f32; 4],
) -> Light {
    let [x, y, z, _] = atten;
    let attenuation =
        Attenuation::inverse_polynomial(1.0, 0.0, z).with_cap(1.0 / (1.0 + z.abs() * 1e-6));
    let light = from_position(position, color, attenuation).with_specular([0.0; 3]);
    if (x, y) == (-1.0, 1.0) {
        return light;
    }
    light.with_cone(rgb(spot_direction).map(|c| -c), Cone::unity_light_atten(x, y))
}

/// The per-vertex Phong shader's `_Color`, `_SpecColor` and `_Shininess`. Alpha is 1.
pub fn vertex_phong(color: [f32; 4], spec_color: [f32; 4], shininess: f32) -> Material {
    Material::phong(rgb(color), rgb(spec_color), shininess).with_sources([ColorSource::Material; 4])
}

/// A surface shader's `SurfaceOutput`, less the normal. All zero by default, as Unity starts it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SurfaceOutput {
    /// `Albedo`.
    pub albedo: [f32; 3],
    /// `Emission`.
    pub emission: [f32; 3],
    /// `Specular`: the shininess, in units of 128.
    pub specular: f32,
    /// `Gloss`: the highlight's strength.
    pub gloss: f32,
    /// `Alpha`.
    pub alpha: f32,
}

impl SurfaceOutput {
    /// The `Lambert` lighting model.
    pub fn lambert(&self) -> Material {
        self.finish(Material::lambert(self.albedo))
    }

    /// The `BlinnPhong` lighting model, with `_SpecColor`. It has no facing test, so a light
    /// behind the surface can give a highlight. Where N·H ≤ 0 there is none, whatever `specular` is.
    pub fn blinn_phong(&self, spec_color: [f32; 4]) -> Material {
        let saturate = |x: f32, factor: f32| {
            if x.is_finite() { (x * factor).clamp(f32::MIN, f32::MAX) } else { x }
        };
        let (specular, shininess) =
            (rgb(spec_color).map(|c| saturate(c, self.gloss)), saturate(self.specular, 128.0));
        let material =
            Material::blinn_phong(self.albedo, specular, shininess).with_facing(Facing::Any);
        Material { lenient: true, ..self.finish(material) }
    }

    fn finish(&self, material: Material) -> Material {
        material
            .with_emissive(self.emission)
            .with_alpha(self.alpha)
            .with_sources([ColorSource::Material; 4])
    }
}

/// Ambient light from `unity_SHAr`, `unity_SHAg` and `unity_SHAb`, the same three of `unity_SHB`,
/// and `unity_SHC`, clamped at 0. For a `SphericalHarmonicsL2`, see [`Harmonics::from_l2`].
pub fn harmonics(sh_a: [[f32; 4]; 3], sh_b: [[f32; 4]; 3], sh_c: [f32; 4]) -> Harmonics {
    let (a, b) =
        (|i: usize| sh_a.map(|channel| channel[i]), |i: usize| sh_b.map(|channel| channel[i]));
    Harmonics::from_polynomial([a(3), a(0), a(1), a(2), b(0), b(1), b(2), b(3), rgb(sh_c)])
        .with_clamp()
}

fn from_position(position: [f32; 4], color: [f32; 4], attenuation: Attenuation) -> Light {
    match position {
        [x, y, z, 0.0] => Light::directional_from([x, y, z], rgb(color)),
        [x, y, z, w] => {
            Light::point(if w.is_finite() { [x, y, z] } else { [w; 3] }, rgb(color), attenuation)
        }
    }
    .lenient()
}
