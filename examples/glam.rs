//! A mesh of glam vectors under one lamp.

use glam::{Mat4, Vec3};
use vertexlight::{Attenuation, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer};

fn main() -> Result<(), vertexlight::Error> {
    let (positions, normals) = ([Vec3::ZERO; 2], [Vec3::Z, Vec3::NEG_Z]);
    let model = Mat4::from_translation(Vec3::Z);

    let lights = [Light::point((3.0 * Vec3::Z).into(), [4.0; 3], Attenuation::INVERSE_SQUARE)];
    let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0]));
    let shader =
        Shader::new(&scene, &Material::lambert([1.0, 0.5, 0.0]), &model.to_cols_array_2d())?;

    let mut colors = [Vec3::NAN; 2];
    let vertices = Vertices::new(Input::vectors(&positions), Input::vectors(&normals));
    shader.shade(vertices, Output::vectors(&mut colors))?;
    assert!(colors[0].abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 2e-4) && colors[1] == Vec3::ZERO);
    Ok(())
}
