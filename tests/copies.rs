//! The loops have copies for the usual states and layouts, which random scenes seldom reach.

use glam::{Mat4, vec3};
use vertexlight::reference::Vertex;
use vertexlight::{
    Attenuation, ColorSource, Format, Input, Light, Material, Normals, Output, Shader, Term,
    Vertices, Viewer,
};
use vertexlight_testkit::{Case, Engine, backends, checks};

/// Enough for several tiles, and no whole number of registers.
const LEN: usize = 301;

/// Each usual state, with vertex colours and without.
fn cases() -> Vec<Case> {
    let sun = |i: usize| Light::directional_from([1.0 - i as f32, 0.5, 1.0], [0.3, 0.2, 0.1]);
    let lamp = Light::point([0.0, 1.0, 2.0], [0.4; 3], Attenuation::NONE).with_ambient([0.05; 3]);
    let (diffuse, specular) = ([0.9, 0.5, 0.7], [0.5; 3]);
    let materials = [
        Material::lambert(diffuse),
        // As Direct3D's defaults have it, the vertex colour leaves the ambient light alone.
        Material::lambert(diffuse).with_source(Term::Diffuse, ColorSource::Colors),
        Material::blinn_phong(diffuse, specular, 9.0)
            .with_source(Term::Diffuse, ColorSource::Colors),
        Material::blinn_phong(diffuse, specular, 9.0),
        Material::phong(diffuse, specular, 9.0),
    ];
    let viewers = [Viewer::in_direction([0.0, 0.0, 1.0]), Viewer::at([0.0, 0.0, 4.0])];
    let models = [Mat4::IDENTITY, Mat4::from_scale(vec3(1.0, 0.7, 1.2))];
    let mut cases = Vec::new();
    for (suns, material) in (0..=5).flat_map(|suns| materials.map(|material| (suns, material))) {
        for options in 0..64 {
            let [has_lamp, is_local, is_scaled, is_unchanged, has_cap, has_colors] =
                [1, 2, 4, 8, 16, 32].map(|bit| options & bit != 0);
            let lights = Vec::from_iter((0..suns).map(sun).chain(has_lamp.then_some(lamp)));
            let mut case = Case::new(&lights, material)
                .seen_by(viewers[usize::from(is_local)])
                .with_ambient(0.1)
                .with_model(models[usize::from(is_scaled)]);
            let normals = if is_unchanged { Normals::Unchanged } else { Normals::Normalized };
            case.scene = case.scene.with_normals(normals).with_diffuse_cap(has_cap);
            case.vertices = (0..LEN).map(|index| vertex(index, has_colors)).collect();
            cases.push(case);
        }
    }
    cases
}

/// The normals turn slowly, so that some registers face a light and some do not.
fn vertex(index: usize, has_colors: bool) -> Vertex {
    let [x, y, z] = [0.031, 0.047, 0.023].map(|rate| (rate * index as f32 + 1.0).sin());
    let mut vertex = Vertex::new([y, z, x], [x, y, z]);
    vertex.colors[0] = has_colors.then(|| color(index).map(|byte| f32::from(byte) / 255.0));
    vertex
}

fn color(index: usize) -> [u8; 4] {
    (index as u32 + 1).wrapping_mul(2_654_435_761).to_le_bytes()
}

#[test]
fn every_usual_state_is_within_the_bound() {
    let engines = Engine::backends();
    for mut case in cases() {
        case.vertices = case.vertices.into_iter().step_by(15).collect();
        engines.iter().for_each(|engine| _ = checks::accurate(engine, &case));
    }
}

/// The bits of float colours, and 8-bit colours.
type Shaded = (Vec<[u32; 3]>, Vec<[u8; 4]>);

fn shade(shader: &Shader, vertices: Vertices<'_>) -> Shaded {
    let (mut floats, mut bytes) = (vec![[0; 3]; LEN], vec![[0; 4]; LEN]);
    shader.shade(vertices, Output::strided(&mut floats, Format::F32x3.at(0))).unwrap();
    shader.shade(vertices, Output::rgba8(&mut bytes)).unwrap();
    (floats, bytes)
}

#[test]
fn rows_planes_and_tiles_give_the_same_bits() {
    for case in cases() {
        // Vertices of more than 64 bytes are not read as rows, but fetched into the tile.
        let [rows, fetched] = [7, 17].map(|words| {
            let mut buffer = vec![0_u32; words * LEN];
            for (index, (to, from)) in buffer.chunks_mut(words).zip(&case.vertices).enumerate() {
                to[..6].copy_from_slice(bytemuck::cast_slice(&[from.position, from.normal]));
                to[6] = u32::from_ne_bytes(color(index));
            }
            let field = |format: Format, offset| {
                Input::bytes(bytemuck::cast_slice(&buffer), 4 * words, LEN, format.at(offset))
            };
            let vertices = Vertices::new(field(Format::F32x3, 0), field(Format::F32x3, 12));
            shade_on_each(&case, vertices, field(Format::Rgba8, 24))
        });
        let [x, y, z, u, v, w] = [0, 1, 2, 3, 4, 5].map(|at| {
            Vec::from_iter(case.vertices.iter().map(|v| [v.position, v.normal][at / 3][at % 3]))
        });
        let colors = Vec::from_iter((0..LEN).map(color));
        let vertices = Vertices::new(Input::planar(&x, &y, &z), Input::planar(&u, &v, &w));
        let planes = shade_on_each(&case, vertices, Input::rgba8(&colors));
        let state = (&case.lights, case.material, case.scene, case.model);
        assert!(rows == fetched && rows == planes, "{state:?}");
    }
}

/// On each backend. The colours count only if the case has them.
fn shade_on_each(case: &Case, vertices: Vertices<'_>, colors: Input<'_>) -> Vec<Shaded> {
    let vertices = if case.colors(0).is_some() { vertices.with_colors(colors) } else { vertices };
    let on = |backend| shade(&case.shader().unwrap().with_backend(backend), vertices);
    backends().map(on).collect()
}
