//! Unity's per-vertex Phong shader, under a point light.

use vertexlight::{IDENTITY, Input, Output, Scene, Shader, Vertices, Viewer, unity};

fn main() -> Result<(), vertexlight::Error> {
    let lights = [unity::forward_light([0.0, 0.0, 2.0, 1.0], [1.0; 4])];
    let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0])); // _WorldSpaceCameraPos
    let material = unity::vertex_phong([0.5; 4], [0.25; 4], 10.0);
    let shader = Shader::new(&scene, &material, &IDENTITY)?; // unity_ObjectToWorld

    let mut colors = [[0.0; 3]];
    let vertices = Vertices::new(Input::constant([0.0; 3]), Input::constant([0.0, 0.0, 1.0]));
    shader.shade(vertices, Output::packed(&mut colors))?;
    assert!((colors[0][0] - (0.5 + 0.25) / 2.0).abs() < 2e-4);
    println!("{colors:?}");
    Ok(())
}
