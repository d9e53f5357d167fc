//! sRGB in and out, by way of the library's buffers.

use std::sync::LazyLock;

use glam::Vec4;
use vertexlight::{
    ColorSource, IDENTITY, Input, Material, Output, Scene, Shader, Term, Vertices, Viewer,
};

/// With no light, and vertex colours for emission and alpha, a shader only converts.
static COPIER: LazyLock<Shader> = LazyLock::new(|| {
    let material = Material::lambert([0.0; 3])
        .with_source(Term::Emissive, ColorSource::Colors)
        .with_source(Term::Diffuse, ColorSource::Colors);
    Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &material, &IDENTITY)
        .expect("a valid scene")
});

fn copy(colors: Input<'_>, output: Output<'_>) {
    COPIER
        .shade(Vertices::from_normals(Input::constant([0.0; 3])).with_colors(colors), output)
        .expect("equal lengths");
}

pub fn decode(encoded: &[Vec4]) -> Vec<Vec4> {
    let mut linear = vec![Vec4::ZERO; encoded.len()];
    copy(Input::vectors(encoded).with_srgb(), Output::vectors(&mut linear));
    linear
}

pub fn encode(linear: &[Vec4]) -> Vec<[u8; 4]> {
    let mut bytes = vec![[0; 4]; linear.len()];
    copy(Input::vectors(linear), Output::rgba8(&mut bytes).with_srgb());
    bytes
}
