//! An engine's draw loop: one kept shader, its own vertex struct lit in place, and its own threads.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use vertexlight::{
    Attenuation, Error, Format, IDENTITY, InPlace, Light, Material, Scene, Shader, Viewer,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    color: [u8; 4],
    uv: [u16; 2],
}

fn in_place(mesh: &mut [Vertex]) -> InPlace<'_> {
    let normal = Format::F32x3.at(offset_of!(Vertex, normal));
    // This engine keeps fog in alpha.
    let color = Format::Bgra8.at(offset_of!(Vertex, color)).with_srgb().with_alpha_kept();
    InPlace::new(mesh, normal, color).with_positions(Format::F32x3.at(offset_of!(Vertex, position)))
}

fn main() -> Result<(), Error> {
    let lights = [Light::point(
        [0.0, 0.0, 3.0],
        [4.0; 3],
        Attenuation::INVERSE_SQUARE.with_smooth_range(20.0),
    )];
    let scene = Scene::new(&lights, Viewer::at([0.0, 1.0, 5.0])).with_ambient([0.05; 3]);
    let mut shader = Shader::new(&scene, &Material::lambert([1.0; 3]), &IDENTITY)?;
    let mut mesh =
        vec![Vertex { normal: [0.0, 0.0, 1.0], color: [0, 0, 0, 77], ..Vertex::zeroed() }; 10_000];

    for (x, diffuse) in [(0.0, [0.8, 0.1, 0.1]), (2.0, [0.1, 0.8, 0.1])] {
        let mut model = IDENTITY;
        model[3][0] = x;
        shader.set_model(&model)?;
        shader.set_material(&Material::blinn_phong(diffuse, [0.3; 3], 40.0))?;

        let (first, second) = in_place(&mut mesh).split_at(5000);
        std::thread::scope(|scope| {
            let job = scope.spawn(|| shader.shade_in_place(first));
            shader.shade_in_place(second).and(job.join().expect("shading does not panic"))
        })?;
        println!("BGRA at x = {x}: {:?}", mesh[0].color);
    }
    Ok(())
}
