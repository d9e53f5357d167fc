//! OpenGL's default state, with light 0 enabled.

use vertexlight::{IDENTITY, Input, Output, Vertices, opengl};

fn main() -> Result<(), vertexlight::Error> {
    let lights = [opengl::Light::LIGHT0.into()];
    let shader = opengl::State::default().shader(&lights, &IDENTITY)?;

    let mut colors = [[0; 4]];
    shader.shade(
        Vertices::from_normals(Input::constant([0.0, 0.0, 1.0])),
        Output::rgba8(&mut colors),
    )?;
    assert_eq!(colors, [[214, 214, 214, 255]]); // 0.2 × 0.2 + 0.8
    println!("{colors:?}");
    Ok(())
}
