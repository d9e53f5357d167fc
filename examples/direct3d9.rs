//! Direct3D 9's default state, on a red vertex.

use vertexlight::{IDENTITY, Input, Output, Vertices, direct3d9};

fn main() -> Result<(), vertexlight::Error> {
    let lights = [direct3d9::Light::default().into()]; // white, along +z
    let shader = direct3d9::State::default().shader(&lights, &IDENTITY)?;

    let red = [[0, 0, 255, 255]];
    let vertices =
        Vertices::from_normals(Input::constant([0.0, 0.6, -0.8])).with_colors(Input::bgra8(&red));
    let mut colors = [[0; 4]];
    shader.shade(vertices, Output::bgra8(&mut colors))?;
    assert_eq!(colors, [[0, 0, 204, 255]]);
    println!("{colors:?}");
    Ok(())
}
