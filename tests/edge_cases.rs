//! Inputs that have broken lighting code. Those that a GPU runs too are in `kit/src/edge_cases/`.

use approx::assert_abs_diff_eq;
use vertexlight::reference::Vertex;
use vertexlight::{
    Attenuation, ColorSource, IDENTITY, Input, Light, Material, Output, Scene, Shader, Term,
    Vertices, Viewer,
};
use vertexlight_testkit::{Case, Engine, backends};

vertexlight_testkit::edge_case_tests!(Engine::all());

/// On each backend, a shader that writes the first vertex colour as it is.
fn copiers() -> impl Iterator<Item = Shader> {
    let material = Material::lambert([0.0; 3])
        .with_source(Term::Emissive, ColorSource::Colors)
        .with_source(Term::Diffuse, ColorSource::Colors);
    let shader = Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &material, &IDENTITY).unwrap();
    backends().map(move |backend| shader.clone().with_backend(backend))
}

fn colored(colors: Input<'_>) -> Vertices<'_> {
    Vertices::from_normals(Input::constant([0.0, 0.0, 1.0])).with_colors(colors)
}

#[test]
fn byte_order() {
    for shader in copiers() {
        let (mut floats, mut bytes) = ([[9.0; 4]], [[9; 4]]);
        shader
            .shade(colored(Input::bgra8(&[[0, 0, 0xFF, 0xFF]])), Output::packed4(&mut floats))
            .unwrap();
        shader.shade(colored(Input::packed4(&floats)), Output::bgra8(&mut bytes)).unwrap();
        assert_eq!((floats, bytes), ([[1.0, 0.0, 0.0, 1.0]], [[0, 0, 0xFF, 0xFF]]));
    }
}

#[test]
fn srgb() {
    for shader in copiers() {
        let (mut floats, mut bytes) = ([[0.0; 4]], [[0; 4]]);
        shader
            .shade(colored(Input::rgba8(&[[128; 4]]).with_srgb()), Output::packed4(&mut floats))
            .unwrap();
        assert_abs_diff_eq!(floats[0][..], [0.2159, 0.2159, 0.2159, 128.0 / 255.0], epsilon = 5e-5);
        shader
            .shade(colored(Input::constant([0.25; 4])), Output::rgba8(&mut bytes).with_srgb())
            .unwrap();
        assert_eq!(bytes, [[137, 137, 137, 64]]);
    }
}

#[test]
fn every_byte_survives_a_round_trip() {
    let ramp: Vec<_> = (0..=255).map(|byte| [byte, 255 - byte, byte ^ 85, byte]).collect();
    for shader in copiers() {
        let (mut linear, mut encoded) = (vec![[0; 4]; 256], vec![[0; 4]; 256]);
        shader.shade(colored(Input::rgba8(&ramp)), Output::rgba8(&mut linear)).unwrap();
        shader
            .shade(
                colored(Input::rgba8(&ramp).with_srgb()),
                Output::rgba8(&mut encoded).with_srgb(),
            )
            .unwrap();
        assert_eq!((&linear, &encoded), (&ramp, &ramp));
    }
}

#[test]
fn zero_attenuation_in_bytes() {
    let light = Light::point(
        [0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0],
        Attenuation::inverse_polynomial(0.0, 0.0, 0.0),
    );
    for backend in backends() {
        let shader = Case::new(&[light], Material::lambert([1.0; 3]))
            .shader()
            .unwrap()
            .with_backend(backend);
        let (vertices, mut bytes) =
            (Vertices::new(Input::constant([0.0; 3]), Input::constant([0.0, 0.0, 1.0])), [[9; 4]]);
        shader.shade(vertices, Output::rgba8(&mut bytes)).unwrap();
        assert_eq!(bytes, [[255, 0, 0, 255]]);
    }
}

#[test]
fn lanes_and_tails() {
    let lights = [
        Light::point([1.0, 2.0, 3.0], [1.0; 3], Attenuation::INVERSE_SQUARE),
        Light::directional_from([0.1, 0.2, 1.0], [1.0; 3]),
    ];
    for (engine, lights) in
        Engine::backends().iter().flat_map(|engine| [(engine, &lights[..1]), (engine, &lights[..])])
    {
        let mut case = Case::new(lights, Material::phong([0.5; 3], [1.0; 3], 50.0))
            .with_vertex([0.1, 0.2, 0.3], [0.1, 0.2, 1.0]);
        let (vertex, alone) = (case.vertices[0], engine.shade(&case)[0][0]);
        for (count, index) in
            (1..=130).flat_map(|count| (0..count).map(move |index| (count, index)))
        {
            case.vertices = vec![Vertex::new([0.0; 3], [0.0, 0.0, -1.0]); count];
            case.vertices[index] = vertex;
            assert_eq!(
                engine.shade(&case)[index][0].bits(),
                alone.bits(),
                "{}: {index} of {count}",
                engine.name
            );
        }
    }
}

/// A register that skips its highlight and one that does not must agree on such a vertex.
#[test]
fn an_overflowed_highlight_adds_nothing() {
    let mut case = Case::new(
        &[Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])],
        Material::blinn_phong([1.0; 3], [1.0; 3], 3.0),
    );
    case.scene = Scene::new(&[], Viewer::in_direction([1.0, 0.0, 0.0]))
        .with_ambient([0.25; 3])
        .with_normals(vertexlight::Normals::Unchanged);
    case.vertices.push(Vertex::new([0.0; 3], [3e38, 0.0, -1.0]));
    for engine in Engine::backends() {
        assert_eq!(engine.shade(&case)[1][0].color, [0.25, 0.25, 0.25, 1.0], "{}", engine.name);
    }
}

/// Rounding puts such a light a hair off the vertex, on any side, and the envelope must allow that.
#[test]
fn light_on_a_turned_vertex() {
    let (a, b, c, at) = (-0.325_628_52, 0.575_291_34, 0.750_337_2, -0.152_941_23);
    let light = Light::point([-0.203_921_62; 3], [1.0; 3], Attenuation::NONE);
    let case = Case::new(&[light], Material::phong([1.0; 3], [1.0; 3], 999.0))
        .seen_by(Viewer::at([-2.0; 3]));
    let model = [[a, b, c, 0.0], [c, a, b, 0.0], [b, c, a, 0.0], [at, at, at, 1.0]];
    let case = Case { model, ..case.with_vertex([-0.050_980_39; 3], [-1.0; 3]) };
    for engine in Engine::all() {
        vertexlight_testkit::checks::accurate(&engine, &case);
    }
}

#[test]
fn a_light_too_far_to_square_darkens_nothing() {
    let one_over_distance = Attenuation::inverse_polynomial(0.0, 1.0, 0.0);
    let light = Light::point([0.0, 0.0, 1e30], [1.0; 3], one_over_distance).with_ambient([1.0; 3]);
    let case = Case::new(&[light], Material::phong([1.0; 3], [1.0; 3], 4.0)).with_ambient(0.25);
    for engine in Engine::all() {
        assert_eq!(engine.shade(&case)[0][0].color, [0.25, 0.25, 0.25, 1.0], "{}", engine.name);
    }
}

/// The contract's limit, against the exact value and not its envelope.
#[test]
fn a_vertex_may_be_a_thousand_times_farther_from_the_origin_than_from_its_light() {
    for step in 0..200 {
        let (sine, cosine) = (0.1 * step as f32).sin_cos();
        let mut model = IDENTITY;
        (model[0], model[1]) = ([cosine, sine, 0.0, 0.0], [-sine, cosine, 0.0, 0.0]);
        let place = [1e3 * cosine + 0.6, 1e3 * sine, 0.8];
        let light = Light::point(place, [1.0; 3], Attenuation::INVERSE_SQUARE);
        let case = Case { model, ..Case::new(&[light], Material::lambert([1.0; 3])) }
            .with_vertex([1e3, 0.0, 0.0], [0.0, 0.0, 1.0]);
        let offset = [place[0], place[1]].map(f64::from);
        let (x, y) = (offset[0] - 1e3 * f64::from(cosine), offset[1] - 1e3 * f64::from(sine));
        let expected = 0.8 / (x * x + y * y + 0.64).powf(1.5);
        for engine in Engine::all() {
            let red = f64::from(engine.shade(&case)[0][0].color[0]);
            assert_abs_diff_eq!(red, expected, epsilon = 2e-4);
        }
    }
}

/// The product of their squared distances underflows.
#[test]
fn a_light_and_a_viewer_almost_on_the_vertex_make_no_flare() {
    for near in [1e-9, 1e-10, 1e-11, 1e-13].map(|z| [0.0, 0.0, z]) {
        let light = Light::point(near, [1.0; 3], Attenuation::NONE);
        let case = Case::new(&[light], Material::phong([0.0; 3], [1.0; 3], 10.0))
            .seen_by(Viewer::at(near));
        for engine in Engine::all() {
            let red = engine.shade(&case)[0][0].color[0];
            assert!((0.0..=1.0).contains(&red), "{}: {red} at {near:?}", engine.name);
        }
    }
}

#[test]
fn srgb_keeps_the_largest_floats_finite() {
    for shader in copiers() {
        let mut floats = [[0.0; 3]];
        let colors = colored(Input::constant([-3e38, 3e38, 0.0]));
        shader.shade(colors, Output::packed(&mut floats).with_srgb()).unwrap();
        let [[low, high, _]] = floats;
        assert!(low == f32::MIN && high > 1.0 && high.is_finite(), "{floats:?}");
    }
}

/// The guard against a zero length shortens such a normal a little, and the power magnifies that.
#[test]
fn the_shortest_normal_under_a_sharp_highlight() {
    let light = Light::point([0.0; 3], [1.0; 3], Attenuation::NONE);
    let case = Case::new(&[light], Material::phong([0.0; 3], [1.0; 3], 300.0))
        .seen_by(Viewer::at([0.0; 3]))
        .with_vertex([-1e-4; 3], [1e-12 / 3.0_f32.sqrt(); 3]);
    for engine in Engine::all() {
        assert_abs_diff_eq!(
            engine.shade(&case)[0][0].color[0],
            1.0,
            epsilon = 2e-4 * 300.0 / 128.0
        );
    }
}
