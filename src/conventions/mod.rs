//! Each graphics API's own parameters, units and defaults, as options of the one equation.

pub mod direct3d9;
pub mod gltf;
pub mod opengl;
pub mod unity;

use crate::scene::{ColorSource, Material, Rgb};

#[inline]
fn rgb([r, g, b, _]: [f32; 4]) -> Rgb {
    [r, g, b]
}

/// The four-colour material of both fixed-function pipelines. The arrays are by [`Term`](crate::Term).
#[inline]
fn blinn(colors: [[f32; 4]; 4], sources: [ColorSource; 4], shininess: f32) -> Material {
    let [emissive, ambient, diffuse, specular] = colors;
    Material::blinn_phong(rgb(diffuse), rgb(specular), shininess)
        .with_emissive(rgb(emissive))
        .with_ambient(rgb(ambient))
        .with_alpha(diffuse[3])
        .with_sources(sources)
}
