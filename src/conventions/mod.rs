//! Each graphics API's own parameters, units and defaults, as options of the one equation.

pub mod direct3d9;
pub mod gltf;
pub mod opengl;
pub mod unity;

use crate::scene::{Material, Rgb};

fn rgb([r, g, b, _]: [f32; 4]) -> Rgb {
    [r, g, b]
}

/// The four-colour material of both fixed-function pipelines.
fn blinn(
    emissive: [f32; 4],
    ambient: [f32; 4],
    diffuse: [f32; 4],
    specular: [f32; 4],
    shininess: f32,
) -> Material {
    Material::blinn_phong(rgb(diffuse), rgb(specular), shininess)
        .with_emissive(rgb(emissive))
        .with_ambient(rgb(ambient))
        .with_alpha(diffuse[3])
}
