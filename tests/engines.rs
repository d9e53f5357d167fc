//! The ways in which an engine hands over its vertices all give the same bits.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use vertexlight::{
    Attenuation, ColorSource, Field, Format, IDENTITY, InPlace, Input, Light, Material, Output,
    Outputs, Scene, Shader, Term, VertexBuffer, Vertices, Viewer,
};
use vertexlight_testkit::backends;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    color: [u8; 4],
    specular: [u8; 4],
    occlusion: f32,
}

const POSITION: Field = Format::F32x3.at(offset_of!(Vertex, position));
const NORMAL: Field = Format::F32x3.at(offset_of!(Vertex, normal));
const COLOR: Field = Format::Bgra8.at(offset_of!(Vertex, color));
const SPECULAR: Field = Format::Bgra8.at(offset_of!(Vertex, specular)).with_alpha_kept();
const OCCLUSION: Field = Format::F32.at(offset_of!(Vertex, occlusion));

fn mesh(len: usize) -> Vec<Vertex> {
    let vertex = |i: usize| {
        let position = [0.11, 0.07, 0.013].map(|rate| (rate * i as f32).sin());
        let color = (i as u32).wrapping_mul(2_654_435_761).to_le_bytes();
        Vertex { position, normal: position, color, specular: color, occlusion: position[0].abs() }
    };
    (0..len).map(vertex).collect()
}

fn shaders(material: Material) -> impl Iterator<Item = Shader> {
    let lights = [
        Light::point([1.0, 2.0, 3.0], [9.0; 3], Attenuation::INVERSE_SQUARE),
        Light::directional_along([1.0; 3], [0.5; 3]),
    ];
    let shader =
        Shader::new(&Scene::new(&lights, Viewer::at([0.0, 0.0, 4.0])), &material, &IDENTITY)
            .unwrap();
    backends().map(move |backend| shader.clone().with_backend(backend))
}

fn phong() -> Material {
    Material::phong([0.8, 0.5, 0.2], [1.0; 3], 12.0)
}

fn geometry(mesh: &[Vertex]) -> Vertices<'_> {
    Vertices::new(Input::strided(mesh, POSITION), Input::strided(mesh, NORMAL))
}

fn floats(shader: &Shader, vertices: Vertices<'_>, len: usize) -> Vec<[f32; 3]> {
    let mut colors = vec![[0.0; 3]; len];
    shader.shade(vertices, Output::packed(&mut colors)).unwrap();
    colors
}

/// Every stream at once, with the colours written over the ones read.
fn in_place<'a>(mesh: &'a mut [Vertex], back: &'a mut [[u8; 4]]) -> InPlace<'a> {
    let (color, specular) = back.split_at_mut(mesh.len());
    let vertices =
        InPlace::new(mesh, NORMAL, COLOR).with_positions(POSITION).with_occlusion(OCCLUSION);
    let vertices = vertices
        .with_colors(COLOR.with_srgb())
        .with_second_colors(SPECULAR)
        .with_surface(Input::constant([0.9; 4]));

    vertices
        .with_specular(SPECULAR)
        .with_back(Output::rgba8(color))
        .with_back_specular(Output::rgba8(specular))
}

fn tinted() -> Material {
    phong()
        .with_source(Term::Diffuse, ColorSource::Colors)
        .with_source(Term::Specular, ColorSource::MaterialTimesSecondColors)
}

/// What [`in_place`] must leave, by way of a copy.
fn copied(shader: &Shader, original: &[Vertex]) -> (Vec<Vertex>, Vec<[u8; 4]>) {
    let (mut lit, mut highlights, mut back) =
        (original.to_vec(), original.to_vec(), vec![[0; 4]; 2 * original.len()]);
    let field = |field| Input::strided(original, field);
    let vertices =
        geometry(original).with_occlusion(field(OCCLUSION)).with_colors(field(COLOR).with_srgb());
    let surface = vec![[0.9; 4]; original.len()];
    let vertices =
        vertices.with_second_colors(field(SPECULAR)).with_surface(Input::packed4(&surface));
    let (color, specular) = back.split_at_mut(original.len());
    let outputs = Outputs::new(Output::strided(&mut lit, COLOR))
        .with_specular(Output::strided(&mut highlights, SPECULAR));
    shader
        .shade(
            vertices,
            outputs.with_back(Output::rgba8(color)).with_back_specular(Output::rgba8(specular)),
        )
        .unwrap();
    lit.iter_mut().zip(highlights).for_each(|(vertex, other)| vertex.specular = other.specular);
    (lit, back)
}

#[test]
fn in_place_split_anywhere_across_threads() {
    let original = mesh(700);
    for shader in shaders(tinted()) {
        let expected = copied(&shader, &original);
        assert!(
            expected
                .0
                .iter()
                .zip(&original)
                .all(|(after, before)| after.specular[3] == before.specular[3])
        );
        assert_ne!(expected.0, original);
        for index in [0, 1, 31, 257, 699, 700, 9999] {
            let (mut mesh, mut back) = (original.clone(), vec![[0; 4]; 1400]);
            let (head, tail) = in_place(&mut mesh, &mut back).split_at(index);
            std::thread::scope(|scope| {
                scope.spawn(|| shader.shade_in_place(head).unwrap());
                shader.shade_in_place(tail).unwrap();
            });
            assert!((mesh, back) == expected, "{:?} at {index}", shader.backend());
        }
    }
}

#[test]
#[cfg_attr(not(feature = "rayon"), ignore = "needs the rayon feature")]
fn any_number_of_rayon_threads() {
    #[cfg(feature = "rayon")]
    for (shader, threads) in shaders(tinted()).zip([2, 3, 8]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut mesh = mesh(300_001);
        let (expected, mut back) = (copied(&shader, &mesh), vec![[0; 4]; 2 * mesh.len()]);
        pool.install(|| shader.par_shade_in_place(in_place(&mut mesh, &mut back))).unwrap();
        assert!((&mesh, &back) == (&expected.0, &expected.1));

        // A stream that is one short is refused before the first half is written.
        let mut colors = vec![[7; 4]; mesh.len()];
        assert!(
            pool.install(|| shader.par_shade(geometry(&mesh[1..]), Output::rgba8(&mut colors)))
                .is_err()
        );
        assert!(colors.iter().all(|color| *color == [7; 4]));
    }
}

#[test]
fn a_field_named_after_a_split_starts_at_the_split() {
    let shader = shaders(phong()).next().unwrap();
    let (mut whole, mut parts) = (mesh(100), mesh(100));
    shader
        .shade_in_place(InPlace::new(&mut whole, NORMAL, COLOR).with_positions(POSITION))
        .unwrap();
    let (head, tail) = InPlace::new(&mut parts, NORMAL, COLOR).split_at(37);
    [head, tail]
        .into_iter()
        .for_each(|part| shader.shade_in_place(part.with_positions(POSITION)).unwrap());
    assert_eq!(whole, parts);
}

#[test]
fn a_colour_may_replace_the_normal() {
    for shader in shaders(phong()) {
        let mut mesh = mesh(300);
        let expected = floats(&shader, geometry(&mesh), 300);
        shader
            .shade_in_place(InPlace::new(&mut mesh, NORMAL, NORMAL).with_positions(POSITION))
            .unwrap();
        assert!(mesh.iter().map(|vertex| vertex.normal).eq(expected));
    }
}

/// Lighting a vertex twice, as the last register of a run does, would read back its own result.
#[test]
fn raw_planes_may_be_both_read_and_written() {
    for (shader, len) in
        shaders(phong()).flat_map(|shader| (90..200).map(move |len| (shader.clone(), len)))
    {
        let mesh = mesh(len);
        let mut expected = vec![[0.0; 4]; len];
        shader.shade(geometry(&mesh), Output::packed4(&mut expected)).unwrap();
        let mut expected_bytes = vec![[0; 4]; len];
        shader.shade(geometry(&mesh), Output::rgba8(&mut expected_bytes)).unwrap();

        // Planes 0 to 2 are the normals, and the result goes to these: four planes, or bytes.
        for written in
            [&[0, 1, 2, 3][..], &[0, 4, 5, 6], &[3, 1, 5, 6], &[3, 4, 2, 6], &[3, 4, 5, 0], &[1]]
        {
            let mut planes = [0, 1, 2, 0, 0, 0, 0]
                .map(|axis| Vec::from_iter(mesh.iter().map(|vertex| vertex.normal[axis])));
            let pointers = planes.each_mut().map(|plane| plane.as_mut_ptr());
            // SAFETY: each plane has four bytes per vertex, and only this call uses it.
            let (normals, output) = unsafe {
                let output = match *written {
                    [r, g, b, a] => Output::from_raw_planes([r, g, b, a].map(|i| pointers[i]), len),
                    _ => Output::from_raw_parts(
                        pointers[written[0]].cast(),
                        4,
                        len,
                        Format::Rgba8.at(0),
                    ),
                };
                (Input::from_raw_planes([0, 1, 2].map(|i| pointers[i].cast_const()), len), output)
            };

            shader.shade(Vertices::new(Input::strided(&mesh, POSITION), normals), output).unwrap();
            let right = |i: usize| match *written {
                [r, g, b, a] => [r, g, b, a].map(|plane| planes[plane][i]) == expected[i],
                _ => planes[written[0]][i].to_ne_bytes() == expected_bytes[i],
            };
            assert!((0..len).all(right), "{len} vertices into {written:?}");
        }
    }
}

#[test]
fn an_owned_buffer_constants_and_stride_zero() {
    let mesh = mesh(90);
    let mut buffer: VertexBuffer =
        mesh.iter().map(|vertex| (vertex.position, vertex.normal)).collect();
    for shader in shaders(phong()) {
        assert_eq!(floats(&shader, buffer.vertices(), 90), floats(&shader, geometry(&mesh), 90));
        let normal = [0.3, 0.4, 0.5];
        let lit = |normals| floats(&shader, Vertices::new(buffer.positions(), normals), 90);
        let expected = lit(Input::packed(&[[0.3, 0.4, 0.5]; 90]));
        assert_eq!(lit(Input::constant(normal)), expected);
        assert_eq!(
            lit(Input::bytes(bytemuck::bytes_of(&normal), 0, 90, Format::F32x3.at(0))),
            expected
        );
    }
    assert!(!buffer.is_empty());
    buffer.clear();
    assert_eq!((buffer.len(), buffer), (0, VertexBuffer::new()));
}

#[test]
fn a_specular_output_takes_the_highlight_unless_the_scene_says_otherwise() {
    let lights = [Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])];
    let scene = Scene::new(&lights, Viewer::in_direction([0.0, 0.0, 1.0]));
    let vertices = Vertices::from_normals(Input::constant([0.0, 0.0, 1.0]));
    let material = Material::blinn_phong([0.2; 3], [0.4; 3], 9.0);
    let cases = [
        (scene, 153, [51, 102]),
        (scene.with_separate_specular(true), 51, [51, 102]),
        (scene.with_separate_specular(false), 153, [153, 0]),
    ];
    for ((scene, alone, both), backend) in
        cases.into_iter().flat_map(|case| backends().map(move |backend| (case, backend)))
    {
        let shader = Shader::new(&scene, &material, &IDENTITY).unwrap().with_backend(backend);
        let (mut color, mut specular) = ([[9; 4]], [[9; 4]]);
        shader.shade(vertices, Output::rgba8(&mut color)).unwrap();
        assert_eq!(color[0][0], alone);
        shader
            .shade(
                vertices,
                Outputs::new(Output::rgba8(&mut color)).with_specular(Output::rgba8(&mut specular)),
            )
            .unwrap();
        assert_eq!(([color[0][0], specular[0][0]], specular[0][3]), (both, 255));
    }
}
