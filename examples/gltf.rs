//! A glTF point light with a range, on a node.

use vertexlight::{IDENTITY, Input, Output, Scene, Shader, Vertices, Viewer, gltf};

fn main() -> Result<(), vertexlight::Error> {
    let mut node = IDENTITY;
    node[3][2] = 5.0;
    let lamp = gltf::Light { range: Some(10.0), ..gltf::Light::new(gltf::LightType::Point) };
    let lights = [lamp.on_node(&node)];
    let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0]));
    let shader = Shader::new(&scene, &gltf::lambert([1.0; 4]), &IDENTITY)?;

    let mut colors = [[0.0; 3]];
    let vertices = Vertices::new(Input::constant([0.0; 3]), Input::constant([0.0, 0.0, 1.0]));
    shader.shade(vertices, Output::packed(&mut colors))?;
    // One candela gives 0.0375 lux there, and a white surface reflects 1 / π of it.
    assert!((colors[0][0] - 0.0375 / std::f32::consts::PI).abs() < 1e-5);
    println!("{colors:?}");
    Ok(())
}
