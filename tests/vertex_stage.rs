//! Positions, clip codes and fog beside the colours, in an engine's own structs.

use std::mem::offset_of;

use approx::assert_abs_diff_eq;
use bytemuck::{Pod, Zeroable};
use vertexlight::reference::Vertex;
use vertexlight::{
    ClipSummary, ColorSource, Field, Fog, Format, Harmonics, IDENTITY, InPlace, Input, Light,
    Material, Normals, Output, Outputs, Projection, Scene, Shader, Stream, Term, Vertices, Viewer,
    direct3d9, opengl,
};
use vertexlight_testkit::geometry::Stage;
use vertexlight_testkit::{Case, backends};

/// `glFrustum(-1, 1, -1, 1, 1, 3)`.
const FRUSTUM: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -2.0, -1.0], [0.0, 0.0, -3.0, 0.0]];

fn stage(positions: &[[f32; 3]], fog: Fog) -> Stage {
    let vertices =
        positions.iter().map(|&position| Vertex::new(position, [0.0, 0.0, 1.0])).collect();
    let case = Case {
        vertices,
        ..Case::new(&[Light::directional_from([0.0, 0.6, 0.8], [1.0; 3])], Material::default())
    };
    Stage {
        case,
        projection: Projection::opengl(&FRUSTUM)
            .with_viewport([10.0, 20.0, 640.0, 480.0], [0.0, 1.0]),
        fog,
    }
}

#[test]
fn on_the_eyes_plane() {
    for backend in backends() {
        let placed = stage(&[[1.0, -1.0, 0.0], [0.0; 3]], Fog::exponential(1.0)).place(backend);
        assert!(
            placed
                .iter()
                .all(|vertex| vertex.clip[3] == 0.0 && vertex.window.iter().all(|c| c.is_finite())),
            "{placed:?}"
        );
        assert_eq!([placed[0].codes, placed[1].codes], [0b01_0110, 0b01_0000]);
    }
}

#[test]
fn fog_with_start_equal_to_end() {
    for backend in backends() {
        let placed = stage(
            &[1.0, 1.999_999_9, 2.0, 3.0].map(|depth| [0.0, 0.0, -depth]),
            Fog::linear(2.0, 2.0),
        )
        .place(backend);
        assert_eq!(Vec::from_iter(placed.iter().map(|vertex| vertex.fog)), [1.0, 1.0, 0.0, 0.0]);
    }
}

#[test]
fn each_apis_window_by_hand() {
    for backend in backends() {
        let mut stage = stage(&[[1.0, 0.5, -2.0]], Fog::linear(1.0, 5.0));
        let found = stage.place(backend)[0];
        assert_eq!(
            (found.clip, found.window, found.codes, found.fog),
            ([1.0, 0.5, 1.0, 2.0], [490.0, 320.0, 0.75, 0.5], 0, 0.75)
        );
        stage.projection =
            Projection::direct3d9(&FRUSTUM).with_viewport([10.0, 20.0, 640.0, 480.0], [0.0, 1.0]);
        assert_eq!(stage.place(backend)[0].window, [490.0, 200.0, 0.5, 0.5]);
    }
}

#[test]
fn an_output_names_what_it_lacks() {
    let mut shader = Case::new(&[], Material::default()).shader().unwrap();
    let (vertices, mut results) =
        (Vertices::from_positions(Input::constant([0.0; 3])), [[7.0_f32; 4]]);
    let mut refused = |shader: &vertexlight::Shader, ask: fn(Outputs<'_>) -> Outputs<'_>| {
        shader.shade(vertices, ask(Outputs::fields_of(&mut results))).unwrap_err().to_string()
    };
    assert_eq!(
        refused(&shader, |all| all.with_clip_codes(Format::U8.at(0))),
        "clip codes: cannot be computed without a projection, from set_projection"
    );
    assert_eq!(
        refused(&shader, |all| all.with_fog(Format::F32.at(0))),
        "fog: cannot be computed without fog, from set_fog or an API's state"
    );
    shader.set_projection(&Projection::opengl(&IDENTITY)).unwrap();
    assert_eq!(
        refused(&shader, |all| all.with_window_positions(Format::F32x4.at(0))),
        "window positions: cannot be computed without a viewport in the projection"
    );
    assert_eq!(
        refused(&shader, |all| all.with_eye_normals(Format::F32x3.at(0))),
        "eye normals: cannot be computed without normals"
    );
    assert_eq!(
        refused(&shader, |all| all
            .with_clip_positions(Format::F32x4.at(0))
            .with_color(Format::Rgba8.at(0))),
        "output: cannot be computed without normals"
    );
    assert_eq!(
        refused(&shader, |all| all.with_clip_positions(Format::F32x3.at(0))),
        "clip positions: must be four floats per vertex, found three floats"
    );
    assert_eq!(results, [[7.0; 4]]);
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Transformed {
    clip: [f32; 4],
    color: [u8; 4],
    codes: u32,
    normal: [f32; 3],
}

fn fields(outputs: Outputs<'_>) -> Outputs<'_> {
    outputs
        .with_clip_positions(Format::F32x4.at(offset_of!(Transformed, clip)))
        .with_color(Format::Rgba8.at(offset_of!(Transformed, color)))
        .with_fog(Format::U8.at(offset_of!(Transformed, color) + 3))
        .with_clip_codes(Format::U8.at(offset_of!(Transformed, codes)))
}

#[test]
fn from_one_struct_to_another_in_place_and_on_threads() {
    let positions =
        Vec::from_iter((0..200_003).map(|i| [(i % 7 - 3) as f32, 0.0, -1.0 - (i % 3) as f32]));
    let stage = stage(&positions, Fog::linear(1.0, 3.0));
    let given = Vec::from_iter(positions.iter().map(|&[x, y, z]| Transformed {
        clip: [x, y, z, 9.0],
        normal: [0.0, 0.0, 1.0],
        ..Zeroable::zeroed()
    }));
    let (position, normal) =
        (Format::F32x3.at(0), Format::F32x3.at(offset_of!(Transformed, normal)));
    let vertices = Vertices::new(Input::strided(&given, position), Input::strided(&given, normal));
    for backend in backends() {
        let (shader, mut apart, mut in_place) =
            (stage.shader(backend).unwrap(), given.clone(), given.clone());
        let summary =
            shader.shade_with_summary(vertices, fields(Outputs::fields_of(&mut apart))).unwrap();
        assert_eq!(summary, ClipSummary { all: 0, any: 0b11 });
        assert_eq!(
            apart[1],
            Transformed { clip: [-2.0, 0.0, 1.0, 2.0], color: [204, 204, 204, 128], ..given[1] }
        );
        assert_eq!((apart[0].codes, apart[0].color[3]), (1, 255));

        let both = |mesh| {
            InPlace::from(fields(Outputs::fields_of(mesh)))
                .with_positions(position)
                .with_normals(normal)
        };
        assert_eq!(shader.shade_in_place_with_summary(both(&mut in_place)), Ok(summary));
        assert!(in_place == apart);
        #[cfg(feature = "rayon")]
        {
            let mut shared = given.clone();
            let mesh = InPlace::from(fields(Outputs::fields_of(&mut shared)))
                .with_positions(position)
                .with_normals(normal);
            assert_eq!(shader.par_shade_in_place_with_summary(mesh), Ok(summary));
            assert!(shared == apart);
        }
    }
}

#[test]
fn each_apis_own_fog() {
    let vertices =
        Vertices::new(Input::constant([3.0, 0.0, 4.0]), Input::constant([0.0, 0.0, 1.0]));
    let gl = opengl::State { fog: true, fog_density: 0.25, ..Default::default() };
    let d3d = direct3d9::State {
        fog_enable: true,
        fog_vertex_mode: direct3d9::FogMode::Linear,
        fog_end: 8.0,
        range_fog_enable: true,
        ..Default::default()
    };
    for backend in backends() {
        let (mut factor, mut specular) = ([0.0], [[9.0; 4]]);
        let mut shader = gl.shader(&[], &IDENTITY).unwrap().with_backend(backend);
        shader.shade(vertices, Outputs::default().with_fog(Output::scalars(&mut factor))).unwrap();
        assert_abs_diff_eq!(factor[0], (-1.0_f32).exp(), epsilon = 2e-5);

        d3d.apply(&[], &mut shader).unwrap();
        shader
            .shade(vertices, Outputs::default().with_specular(Output::packed4(&mut specular)))
            .unwrap();
        assert_eq!(specular, [[0.0, 0.0, 0.0, 0.375]]);
    }
}

/// An 8-bit colour that follows its normal has stages of its own, which must change no bit.
#[test]
fn a_packed_vertex_color_gives_what_its_floats_give() {
    let lights = [
        opengl::Light::LIGHT0.into(),
        opengl::Light { position: [1.0, 2.0, 3.0, 1.0], ..opengl::Light::LIGHT0 }.into(),
    ];
    let modes = [opengl::Mode::AmbientAndDiffuse, opengl::Mode::Diffuse, opengl::Mode::Ambient];
    for (step, len) in (0..40).chain([100, 700]).enumerate() {
        let front = opengl::Material {
            specular: [(step % 2) as f32; 4],
            shininess: 9.0,
            ..Default::default()
        };
        let state = opengl::State {
            color_material: Some((Default::default(), modes[step / 2 % 3])),
            front,
            ..Default::default()
        };
        let vertex = |i: u32| {
            let [x, y] = [0.3, 0.7].map(|rate| (rate * i as f32).sin().to_bits());
            [x, y, 0, y, x, 0.6_f32.to_bits(), i.wrapping_mul(0x9E37_79B9)]
        };
        let mesh = Vec::from_iter((0..len).map(vertex));
        let floats = Vec::from_iter(
            mesh.iter().map(|vertex| vertex[6].to_le_bytes().map(|byte| f32::from(byte) / 255.0)),
        );
        let swapped = Vec::from_iter(floats.iter().map(|&[b, g, r, a]| [r, g, b, a]));
        let vertices = Vertices::new(
            Input::strided(&mesh, Format::F32x3.at(0)),
            Input::strided(&mesh, Format::F32x3.at(12)),
        );
        for (backend, (format, floats)) in backends().flat_map(|backend| {
            [(Format::Rgba8, &floats), (Format::Bgra8, &swapped)].map(|form| (backend, form))
        }) {
            let shader = state.shader(&lights, &IDENTITY).unwrap().with_backend(backend);
            let [found, expected] = [Input::strided(&mesh, format.at(24)), Input::packed4(floats)]
                .map(|colors| {
                    let mut results = vec![0_u32; mesh.len()];
                    shader
                        .shade(
                            vertices.with_colors(colors),
                            Output::strided(&mut results, format.at(0)),
                        )
                        .unwrap();
                    results
                });
            assert_eq!(found, expected, "{backend:?}, {len} vertices");
        }
    }
}

/// The longest plan, with the most planes.
#[test]
fn every_output_at_once_has_the_bits_that_it_has_alone() {
    use Format::{Bgra8, F32x3, F32x4, U8};
    let outputs = [
        (Stream::Output, Bgra8.at(0).with_srgb().with_alpha_kept()),
        (Stream::SpecularOutput, F32x4.at(0).with_srgb()),
        (Stream::BackOutput, F32x4.at(0).with_srgb()),
        (Stream::BackSpecularOutput, F32x4.at(0).with_accumulation()),
        (Stream::ClipPositions, F32x4.at(0).with_accumulation()),
        (Stream::ClipCodes, U8.at(0)),
        (Stream::WindowPositions, F32x3.at(0).with_accumulation()),
        (Stream::EyePositions, F32x4.at(0).with_accumulation()),
        (Stream::EyeNormals, F32x4.at(0).with_accumulation()),
        (Stream::Fog, U8.at(0)),
    ];
    let light = |i: u8| {
        opengl::Light { position: [i.into(), 2.0, 9.0, 1.0], ..opengl::Light::LIGHT0 }.into()
    };
    let lights = Vec::from_iter((0..40).map(light));
    let scene =
        opengl::State::default().scene(&lights).with_separate_specular(true).with_clamp(false);
    let scene = scene.with_harmonics(Harmonics::from_polynomial([[0.1; 3]; 9]));
    let material = Material::blinn_phong([0.01; 3], [0.02; 3], 5.0)
        .with_source(Term::Diffuse, ColorSource::MaterialTimesColors)
        .with_source(Term::Specular, ColorSource::MaterialTimesSecondColors);
    let mut model = IDENTITY;
    model[0][3] = 0.1;
    let mut shader = Shader::new(&scene, &material, &model).unwrap();
    shader
        .set_projection(
            &Projection::opengl(&IDENTITY).with_viewport([0.0, 0.0, 8.0, 8.0], [0.0, 1.0]),
        )
        .unwrap();
    shader.set_fog(&Fog::exponential(0.5)).unwrap();

    let wave = |i: u8, rate: f32| (rate * f32::from(i)).sin();
    let positions =
        Vec::from_iter((0..100).map(|i| [wave(i, 0.3), wave(i, 0.7), wave(i, 1.1), 0.8]));
    let colors = Vec::from_iter((0..100).map(|i| [i, 2 * i, 255 - i, 100 + i]));
    let (colors, occlusion) = (Input::rgba8(&colors).with_srgb(), [0.9; 100]);
    let vertices = Vertices::new(Input::homogeneous(&positions), Input::packed4(&positions))
        .with_colors(colors)
        .with_second_colors(colors)
        .with_surface(colors)
        .with_occlusion(Input::scalars(&occlusion));

    for backend in backends() {
        shader.set_backend(backend);
        let shade = |wanted: &[(Stream, Field)]| {
            let (mut results, mut outputs) =
                (vec![[[0_u32; 4]; 100]; wanted.len()], Outputs::default());
            for (&(stream, field), result) in wanted.iter().zip(&mut results) {
                outputs.set(stream, Output::strided(result, field));
            }
            shader.shade(vertices, outputs).unwrap();
            results
        };
        for (together, output) in shade(&outputs).into_iter().zip(outputs) {
            assert_ne!(together, [[0; 4]; 100], "{backend:?}, {}", output.0);
            assert_eq!(together, shade(&[output])[0], "{backend:?}, {}", output.0);
        }
    }
}

#[test]
fn every_signed_normal_is_its_integer_over_the_largest() {
    let scene = Scene::new(&[], Viewer::at([0.0; 3])).with_normals(Normals::Unchanged);
    let shader = Shader::new(&scene, &Material::default(), &IDENTITY).unwrap();
    let check = |normals: Input<'_>, integers: Vec<f32>, largest: f32| {
        for backend in backends() {
            let mut written = vec![[0.0; 3]; integers.len()];
            let outputs = Outputs::default().with_eye_normals(Output::packed(&mut written));
            let shader = shader.clone().with_backend(backend);
            shader.shade(Vertices::from_normals(normals), outputs).unwrap();
            for (normal, integer) in written.iter().zip(&integers) {
                assert_eq!(*normal, [(integer / largest).max(-1.0); 3], "{integer} on {backend:?}");
            }
        }
    };
    let bytes = Vec::from_iter((i8::MIN..=i8::MAX).map(|value| [value; 3]));
    let shorts = Vec::from_iter((i16::MIN..=i16::MAX).map(|value| [value; 3]));
    let integers = bytes.iter().map(|normal| normal[0].into()).collect();
    check(Input::strided(&bytes, Format::Snorm8x3.at(0)), integers, 127.0);
    let integers = shorts.iter().map(|normal| normal[0].into()).collect();
    check(Input::strided(&shorts, Format::Snorm16x3.at(0)), integers, 32767.0);
}
