//! What a plan must get right: the order of reads and writes, and serving later calls.

use vertexlight::{
    Attenuation, ColorSource, Format, IDENTITY, InPlace, Input, Light, Material, Output, Outputs,
    Scene, Shader, Term, Vertices, Viewer,
};
use vertexlight_testkit::{Case, Dice, Engine, backends, checks};

/// A position, a normal and a colour.
type Vertex = [u32; 7];

fn mesh(len: usize) -> Vec<Vertex> {
    let vertex = |i: usize| {
        let [x, y, z] = [0.7, 1.3, 2.9].map(|rate| (rate * (i + 1) as f32).sin().to_bits());
        [x, y, z, z, x, y, (i as u32 + 1).wrapping_mul(2_654_435_761)]
    };
    (0..len).map(vertex).collect()
}

fn shader(lights: &[Light], shininess: [f32; 2]) -> Shader {
    let [front, back] = shininess.map(|power| Material::blinn_phong([0.9; 3], [0.5; 3], power));
    let scene = Scene::new(lights, Viewer::in_direction([0.0, 0.0, 1.0])).with_ambient([0.2; 3]);
    Shader::new(&scene, &front, &IDENTITY).unwrap().with_back_material(&back).unwrap()
}

/// The front and the back, from vertices that are only read.
fn both_sides(shader: &Shader, mesh: &[Vertex]) -> [Vec<[u8; 4]>; 2] {
    let field = |format: Format, offset| Input::strided(mesh, format.at(offset));
    let vertices = Vertices::new(field(Format::F32x3, 0), field(Format::F32x3, 12))
        .with_colors(field(Format::Rgba8, 24));
    let [mut front, mut back] = [(); 2].map(|()| vec![[0; 4]; mesh.len()]);
    let outputs = Outputs::new(Output::rgba8(&mut front)).with_back(Output::rgba8(&mut back));
    shader.shade(vertices, outputs).unwrap();
    [front, back]
}

/// The front is written while the back has yet to be finished, and the next tile to be read.
#[test]
fn the_front_may_replace_any_input() {
    let sun = Light::directional_from([1.0, 2.0, 3.0], [0.6; 3]);
    let lamp = Light::point([0.0, -2.0, 1.0], [0.02; 3], Attenuation::NONE);
    for lights in [vec![sun], vec![sun, lamp], vec![lamp; 40]] {
        for (shininess, backend) in [[9.0, 9.0], [9.0, 30.0]]
            .into_iter()
            .flat_map(|both| backends().map(move |backend| (both, backend)))
        {
            let shader = shader(&lights, shininess).with_backend(backend);
            // The longest end in a tile that is not full.
            let lengths = (1..70).chain([301, 1001]);
            for (len, word) in lengths.flat_map(|len| [0, 3, 6].map(|word| (len, word))) {
                let (mut mesh, mut back) = (mesh(len), vec![[0; 4]; len]);
                let expected = both_sides(&shader, &mesh);
                let vertices =
                    InPlace::new(&mut mesh, Format::F32x3.at(12), Format::Rgba8.at(4 * word))
                        .with_positions(Format::F32x3.at(0))
                        .with_colors(Format::Rgba8.at(24))
                        .with_back(Output::rgba8(&mut back));
                shader.shade_in_place(vertices).unwrap();
                let front = mesh.iter().map(|vertex| vertex[word].to_le_bytes()).collect();
                assert_eq!([front, back], expected, "{backend:?}, {len} vertices, word {word}");
            }
        }
    }
}

/// As under `glColorMaterial(GL_FRONT, …)`, or `GL_BACK`.
#[test]
fn one_side_may_take_the_vertex_colors_alone() {
    let (sun, mesh) = (Light::directional_from([1.0, 2.0, 3.0], [0.6; 3]), mesh(40));
    let tinted = Material::blinn_phong([0.9; 3], [0.5; 3], 9.0);
    let plain = tinted.with_source(Term::Diffuse, ColorSource::Material);
    for backend in backends() {
        let with = |front, back| {
            let mut shader = shader(&[sun], [9.0; 2]).with_backend(backend);
            shader.set_materials(front, Some(back)).unwrap();
            both_sides(&shader, &mesh)
        };
        let ([front, back], [plain_front, plain_back]) =
            (with(&tinted, &tinted), with(&plain, &plain));
        assert!(front != plain_front && back != plain_back);
        assert_eq!(with(&tinted, &plain), [front, plain_back], "{backend:?}");
        assert_eq!(with(&plain, &tinted), [plain_front, back], "{backend:?}");
    }
}

/// Such a call asks for its memory ahead of time.
#[test]
fn a_call_too_long_for_the_caches_gives_what_its_parts_give() {
    let (sun, mesh) = (Light::directional_from([1.0, 2.0, 3.0], [0.6; 3]), mesh(140_001));
    for backend in backends() {
        let shader = shader(&[sun], [9.0; 2]).with_backend(backend);
        let parts = Vec::from_iter(mesh.chunks(50_000).map(|part| both_sides(&shader, part)));
        let joined =
            [0, 1].map(|side| Vec::from_iter(parts.iter().flat_map(|part| part[side].clone())));
        assert!(both_sides(&shader, &mesh) == joined, "{backend:?}");
    }
}

/// The threads race to keep each plan, and there are more kinds of call than can be kept.
#[test]
fn a_plan_serves_calls_with_other_numbers() {
    let work = |scale: f32| {
        let engines = Engine::backends();
        for seed in 0..300_u64 {
            let bytes = Vec::from_iter((1..2000_u64).map(|i| {
                (i.pow(2).wrapping_mul(2 * seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56)
                    as u8
            }));
            let mut case = Case::generate(&mut Dice::new(&bytes));
            for _ in 0..2 {
                engines.iter().for_each(|engine| _ = checks::accurate(engine, &case));
                for light in &mut case.lights {
                    *light = light.with_diffuse(light.diffuse().map(|channel| scale * channel));
                }
                case.vertices.reverse();
            }
        }
    };
    std::thread::scope(|scope| [0.5, 0.25].map(|scale| _ = scope.spawn(move || work(scale))));
}
