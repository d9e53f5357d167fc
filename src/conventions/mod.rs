//! Each graphics API's own parameters, units and defaults, as options of the one equation.

pub mod direct3d9;
pub mod gltf;
pub mod opengl;
pub mod unity;

use crate::scene::{ColorSource, Material, Rgb};
use crate::simd::Quad;

#[inline]
fn rgb([r, g, b, _]: [f32; 4]) -> Rgb {
    [r, g, b]
}

/// The four-colour material of both fixed-function pipelines. The arrays are by [`Term`](crate::Term).
#[inline]
fn blinn(colors: [[f32; 4]; 4], sources: [ColorSource; 4], shininess: f32) -> Material {
    // Each is made whole, since reading four floats that were written apart would stall.
    let without_alpha = |color: [f32; 4]| {
        (Quad::from_array(color) & bytemuck::cast::<_, Quad>([!0_u32, !0, !0, 0])).to_array()
    };
    let [emissive, ambient, diffuse, specular] = colors;
    let colors =
        [without_alpha(emissive), without_alpha(ambient), diffuse, without_alpha(specular)];
    Material { colors, ..Material::blinn_phong([0.0; 3], [0.0; 3], shininess) }
        .with_sources(sources)
}
