//! The C interface against the Rust one. `example/` checks the header from C.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use lighting::*;

use super::conventions::*;
use super::scene::*;
use super::shader::*;
use super::status::*;
use super::streams::*;
use super::wgsl::*;

const POSITIONS: [[f32; 3]; 3] = [[0.1, 0.2, 0.0], [-0.6, 0.3, 0.2], [0.9, -0.8, 0.1]];
const NORMALS: [[f32; 3]; 3] = [[0.0, 0.1, 1.1], [0.5, 0.0, 0.7], [0.0, -0.9, -0.2]];
const COLORS: [[u8; 4]; 3] = [[200, 100, 50, 128], [10, 255, 90, 255], [77, 0, 255, 3]];
const PLACE: [f32; 3] = [0.3, 0.4, 2.0];
const RGBA: [f32; 4] = [0.9, 0.6, 0.3, 0.5];
const RGB: [f32; 3] = [0.9, 0.6, 0.3];
const GRAY: [f32; 3] = [0.2; 3];

struct Handle(*mut vertexlight_shader);

/// Calls a C function, whose pointers are all null or to live values, and expects success.
macro_rules! ok {
    ($call:expr) => {
        assert_eq!(outcome!($call), (VERTEXLIGHT_OK, String::new()))
    };
}

macro_rules! outcome {
    ($call:expr) => {{
        // SAFETY: every pointer is null, or to a live value with as many elements as its count.
        let status = unsafe { $call };
        (status, if status == VERTEXLIGHT_OK { String::new() } else { last_error() })
    }};
}

fn last_error() -> String {
    // SAFETY: the message is a C string until this thread's next failure.
    unsafe { CStr::from_ptr(vertexlight_last_error()) }.to_str().unwrap().to_owned()
}

fn input<T>(values: &[T], format: u32) -> vertexlight_input {
    vertexlight_input {
        data: values.as_ptr().cast(),
        stride: size_of::<T>(),
        format,
        ..Default::default()
    }
}

fn output(values: &mut [[f32; 4]]) -> vertexlight_output {
    vertexlight_output {
        data: values.as_mut_ptr().cast(),
        stride: 16,
        format: VERTEXLIGHT_FORMAT_F32X4,
        ..Default::default()
    }
}

fn vertices() -> vertexlight_vertices {
    vertexlight_vertices {
        positions: input(&POSITIONS, VERTEXLIGHT_FORMAT_F32X3),
        normals: input(&NORMALS, VERTEXLIGHT_FORMAT_F32X3),
        colors: input(&COLORS, VERTEXLIGHT_FORMAT_RGBA8),
        second_colors: vertexlight_input {
            flags: VERTEXLIGHT_FLAG_SRGB,
            ..input(&COLORS, VERTEXLIGHT_FORMAT_BGRA8)
        },
        surface: vertexlight_input { stride: 0, ..input(&RGBA, VERTEXLIGHT_FORMAT_F32X4) },
        occlusion: input(&RGB, VERTEXLIGHT_FORMAT_F32),
    }
}

impl Handle {
    fn new() -> Self {
        let mut shader = null_mut();
        ok!(vertexlight_shader_create(&mut shader));
        Self(shader)
    }

    /// Every stream, through both interfaces, gives the same bits.
    #[track_caller]
    fn matches(&self, shader: &Shader) {
        let [mut found, mut expected] = [[[[0.0; 4]; 3]; 4]; 2];
        let [color, specular, back, back_specular] = found.each_mut().map(|values| output(values));
        ok!(vertexlight_shade(
            self.0,
            3,
            &vertices(),
            &vertexlight_outputs { color, specular, back, back_specular }
        ));

        let vertices = Vertices::new(Input::packed(&POSITIONS), Input::packed(&NORMALS))
            .with_colors(Input::rgba8(&COLORS));
        let vertices = vertices
            .with_second_colors(Input::bgra8(&COLORS).with_srgb())
            .with_surface(Input::constant(RGBA));
        let [color, specular, back, back_specular] =
            expected.each_mut().map(|values| Output::packed4(values));
        let outputs = Outputs::new(color)
            .with_specular(specular)
            .with_back(back)
            .with_back_specular(back_specular);
        shader.shade(vertices.with_occlusion(Input::scalars(&RGB)), outputs).unwrap();
        assert_eq!(found, expected);
        assert!(found[0].iter().any(|color| color[0] > 0.0));
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: made by `new`, and dropped once.
        unsafe { vertexlight_shader_destroy(self.0) }
    }
}

fn white(scene: &Scene<'_>) -> Shader {
    Shader::new(scene, &Material::lambert([1.0; 3]), &IDENTITY).unwrap()
}

#[test]
fn every_kind_of_light() {
    let (axis, [a, b, c]) = ([0.0, 0.1, -1.0], [0.95, 0.6, 2.0]);
    let cones = [
        Cone::opengl_half_degrees(a, b),
        Cone::opengl_half_cosine(a, b),
        Cone::direct3d_full_radians(a, b, c),
        Cone::direct3d_half_cosines(a, b, c),
        Cone::unity_light_atten(a, b),
        Cone::gltf_half_radians(a, b),
        Cone::gltf_half_cosines(a, b),
    ];
    let open = Attenuation::inverse_polynomial(0.1, 0.2, 0.3).with_cap(0.55);
    let points = [open, open.with_range(2.2), open.with_smooth_range(2.2)]
        .map(|fading| Light::point(PLACE, RGB, fading));
    let plain = [
        (0, 0, points[0]),
        (0, 1, points[1]),
        (0, 2, points[2]),
        (1, 0, Light::directional_from(PLACE, RGB)),
        (2, 0, Light::directional_along(PLACE, RGB)),
    ];
    for ((kind, range_kind, light), cone_kind) in
        plain.into_iter().flat_map(|light| (0..8).map(move |cone| (light, cone)))
    {
        let (attenuation, attenuation_cap, range) = ([0.1, 0.2, 0.3], 0.55, 2.2);
        let c_light = vertexlight_light {
            kind,
            place: PLACE,
            diffuse: RGB,
            specular: GRAY,
            ambient: GRAY,
            attenuation,
            attenuation_cap,
            range_kind,
            range,
            cone_kind,
            cone_axis: axis,
            cone: [a, b, c],
        };
        let handle = Handle::new();
        ok!(vertexlight_shader_set_scene(
            handle.0,
            &vertexlight_scene {
                lights: &c_light,
                light_count: 1,
                ambient: GRAY,
                ..Default::default()
            }
        ));
        let light = light.with_specular(GRAY).with_ambient(GRAY);
        let light = if cone_kind == 0 {
            light
        } else {
            light.with_cone(axis, cones[cone_kind as usize - 1])
        };
        handle.matches(&white(&Scene::new(&[light], Viewer::at([0.0; 3])).with_ambient(GRAY)));
    }
}

#[test]
fn every_option_of_a_scene_and_a_material() {
    use ColorSource::{Colors, MaterialTimesColors, MaterialTimesSecondColors, SecondColors};
    let floats: [f32; 28] = std::array::from_fn(|i| 0.02 * (i + 1) as f32);
    let (colors, rows) =
        (std::array::from_fn(|i| [0, 1, 2].map(|j| floats[3 * i + j])), floats.as_chunks::<4>().0);
    let harmonics = [
        Harmonics::from_polynomial(colors),
        Harmonics::from_l2(colors),
        unity::harmonics([rows[0], rows[1], rows[2]], [rows[3], rows[4], rows[5]], rows[6]),
        Harmonics::sky_and_ground(colors[0], colors[1], colors[2]),
    ];
    let unity_light = vertexlight_unity_light { position: RGBA, color: RGBA, ..Default::default() };
    let gltf_light = vertexlight_gltf_light {
        color: RGB,
        intensity: 2.0,
        world: IDENTITY,
        ..Default::default()
    };
    let sun = gltf::Light {
        color: RGB,
        intensity: 2.0,
        ..gltf::Light::new(gltf::LightType::Directional)
    };
    let lights = [unity::forward_light(RGBA, RGBA), sun.on_node(&IDENTITY)];
    for step in 0..60_u32 {
        let (handle, pick) = (Handle::new(), |count: u32| step % count);
        let c_scene = vertexlight_scene {
            unity_lights: &unity_light,
            unity_light_count: 1,
            gltf_lights: &gltf_light,
            gltf_light_count: 1,
            viewer: PLACE,
            viewer_is_direction: 1,
            harmonics_kind: 1 + pick(4),
            harmonics: floats.as_ptr(),
            normals: pick(3),
            specular: 1 + pick(2),
            clamp: pick(2),
            cap_diffuse: pick(5),
            ..Default::default()
        };
        let c_material = vertexlight_material {
            model: 1 + pick(2),
            diffuse: RGBA,
            specular: RGB,
            ambient: GRAY,
            emissive: GRAY,
            shininess: pick(4) as f32,
            facing: 1 + pick(3),
            zero_to_the_zero_is_one: 1,
            diffuse_source: pick(5),
            emissive_source: 1,
            ..Default::default()
        };
        ok!(vertexlight_shader_set_scene(handle.0, &c_scene));
        ok!(vertexlight_shader_set_material(
            handle.0,
            &c_material,
            &vertexlight_material { diffuse: [1.0; 4], ambient: [1.0; 3], ..Default::default() }
        ));
        ok!(vertexlight_shader_set_model(
            handle.0,
            IDENTITY.as_ptr().cast(),
            NORMALS.as_ptr().cast()
        ));

        let scene = Scene::new(&lights, Viewer::in_direction(PLACE))
            .with_harmonics(harmonics[pick(4) as usize])
            .with_normals(
                [Normals::Normalized, Normals::Rescaled, Normals::Unchanged][pick(3) as usize],
            )
            .with_separate_specular(pick(2) == 1)
            .with_clamp(pick(2) == 1)
            .with_diffuse_cap(pick(5) != 0);
        let sources = [
            ColorSource::Material,
            Colors,
            SecondColors,
            MaterialTimesColors,
            MaterialTimesSecondColors,
        ];
        let material =
            [Material::phong, Material::blinn_phong][pick(2) as usize](RGB, RGB, pick(4) as f32)
                .with_alpha(RGBA[3])
                .with_ambient(GRAY)
                .with_emissive(GRAY)
                .with_facing([Facing::Front, Facing::FrontOrEdge, Facing::Any][pick(3) as usize])
                .with_zero_to_the_zero_as_one(true)
                .with_source(Term::Diffuse, sources[pick(5) as usize])
                .with_source(Term::Emissive, Colors);
        let shader = Shader::new(&scene, &material, &IDENTITY)
            .unwrap()
            .with_normal_matrix(&NORMALS)
            .unwrap();
        handle.matches(&shader.with_back_material(&Material::lambert([1.0; 3])).unwrap());
    }
}

#[test]
fn each_api_from_its_defaults() {
    let handle = Handle::new();
    let state =
        vertexlight_opengl_state { color_material: 1, ..vertexlight_opengl_default_state() };
    ok!(vertexlight_shader_set_opengl(
        handle.0,
        &state,
        [0, 1].map(|i| vertexlight_opengl_default_light(i)).as_ptr(),
        2
    ));
    let state = opengl::State { color_material: Some(Default::default()), ..Default::default() };
    let lights = [opengl::Light::LIGHT0.into(), opengl::Light::default().into()];
    handle.matches(&state.shader(&lights, &IDENTITY).unwrap());

    let surface = vertexlight_unity_surface {
        albedo: RGB,
        specular: 0.1,
        gloss: 0.5,
        is_blinn_phong: 1,
        spec_color: RGBA,
        ..Default::default()
    };
    ok!(vertexlight_shader_set_unity_surface(handle.0, &surface));
    let material =
        unity::SurfaceOutput { albedo: RGB, specular: 0.1, gloss: 0.5, ..Default::default() }
            .blinn_phong(RGBA);
    handle.matches(&Shader::new(&state.scene(&lights), &material, &IDENTITY).unwrap());

    let light = vertexlight_direct3d9_light {
        light_type: 3,
        diffuse: RGBA,
        direction: [0.0, 0.0, -1.0],
        ..Default::default()
    };
    ok!(vertexlight_shader_set_direct3d9(
        handle.0,
        &vertexlight_direct3d9_default_state(),
        &light,
        1
    ));
    let light =
        direct3d9::Light { diffuse: RGBA, direction: [0.0, 0.0, -1.0], ..Default::default() };
    handle.matches(&direct3d9::State::default().shader(&[light.into()], &IDENTITY).unwrap());
}

#[test]
fn backends_and_transforms() {
    let names =
        (0..).map(|index| vertexlight_backend_name(index)).take_while(|name| !name.is_null());
    assert_eq!(names.clone().count(), Backend::available().count());
    for name in names {
        ok!(vertexlight_shader_set_backend(Handle::new().0, name));
        let (mut results, matrix) = ([[9.0; 4]], IDENTITY.as_ptr().cast());
        ok!(vertexlight_transform_clip_positions(
            matrix,
            1,
            &input(&[PLACE], 0),
            &output(&mut results),
            name
        ));
        assert_eq!(results, [[0.3, 0.4, 2.0, 1.0]]);
        ok!(vertexlight_transform_normals(
            matrix,
            1,
            &input(&[[0_i8, -127, 0]], VERTEXLIGHT_FORMAT_SNORM8X3),
            &output(&mut results),
            name
        ));
        assert!((results[0][1] + 1.0).abs() < 1e-6);
    }
}

#[test]
fn failures_name_their_cause_and_change_nothing() {
    let handle = Handle::new();
    let (scene, material) = (
        vertexlight_scene { ambient: GRAY, ..Default::default() },
        vertexlight_material::default(),
    );
    ok!(vertexlight_shader_set_scene(handle.0, &scene));
    let mut results = [[7.0; 4]; 3];
    let color = output(&mut results);
    let shade = |vertices, color| {
        outcome!(vertexlight_shade(
            handle.0,
            3,
            &vertices,
            &vertexlight_outputs { color, ..Default::default() }
        ))
    };
    let set_scene = |scene| outcome!(vertexlight_shader_set_scene(handle.0, &scene));
    let mut bad_back = vertexlight_opengl_default_state();
    bad_back.back.shininess = -1.0;
    let failures = [
        (
            outcome!(vertexlight_shader_create(null_mut())),
            VERTEXLIGHT_BAD_POINTER,
            "created is null or misaligned",
        ),
        (
            outcome!(vertexlight_shader_set_scene(null_mut(), &scene)),
            VERTEXLIGHT_BAD_POINTER,
            "shader is null or misaligned",
        ),
        (
            outcome!(vertexlight_shader_set_model(handle.0, null(), null())),
            VERTEXLIGHT_BAD_POINTER,
            "model is null or misaligned",
        ),
        (
            set_scene(vertexlight_scene { light_count: 1, ..scene }),
            VERTEXLIGHT_BAD_POINTER,
            "lights is null or misaligned",
        ),
        (
            set_scene(vertexlight_scene { normals: 3, ..scene }),
            VERTEXLIGHT_BAD_ENUM,
            "the scene's normals cannot be 3",
        ),
        (
            outcome!(vertexlight_shader_set_material(
                handle.0,
                &material,
                &vertexlight_material { model: 9, ..material }
            )),
            VERTEXLIGHT_BAD_ENUM,
            "the material's model cannot be 9",
        ),
        (
            outcome!(vertexlight_shader_set_backend(handle.0, c"gpu".as_ptr())),
            VERTEXLIGHT_BAD_ENUM,
            "this CPU has no backend of that name",
        ),
        (
            outcome!(vertexlight_shader_set_opengl(handle.0, &bad_back, null(), 0)),
            VERTEXLIGHT_BAD_PARAMETER,
            "back material: shininess must be finite and at least 0, found -1",
        ),
        (
            shade(vertexlight_vertices::default(), color),
            VERTEXLIGHT_BAD_POINTER,
            "normals is null or misaligned",
        ),
        (
            shade(vertices(), vertexlight_output { format: VERTEXLIGHT_FORMAT_PLANAR3, ..color }),
            VERTEXLIGHT_BAD_POINTER,
            "color is null or misaligned",
        ),
        (
            shade(vertices(), vertexlight_output { flags: 8, ..color }),
            VERTEXLIGHT_BAD_ENUM,
            "an output's flags cannot be 8",
        ),
        (
            shade(vertices(), vertexlight_output { stride: 0, ..color }),
            VERTEXLIGHT_BAD_STREAM,
            "output: the element ends at byte 16, past the stride of 0",
        ),
    ];
    for (found, status, message) in failures {
        assert_eq!(found, (status, message.to_owned()));
    }
    assert_eq!(results, [[7.0; 4]; 3]);
    handle.matches(&white(&Scene::new(&[], Viewer::at([0.0; 3])).with_ambient(GRAY)));
}

#[test]
fn threads_give_the_same_bits() {
    const COUNT: usize = 300_001;
    let (handle, light) = (Handle::new(), vertexlight_opengl_default_light(0));
    ok!(vertexlight_shader_set_opengl(handle.0, &vertexlight_opengl_default_state(), &light, 1));
    let normals = Vec::from_iter((0..COUNT).map(|i| [0.1, 0.2, (i as f32).sin()]));
    let vertices = vertexlight_vertices {
        normals: input(&normals, VERTEXLIGHT_FORMAT_F32X3),
        surface: vertices().surface,
        ..Default::default()
    };
    let [alone, shared] = [vertexlight_shade, vertexlight_par_shade].map(|shade| {
        let mut colors = vec![[f32::NAN; 4]; COUNT];
        let outputs = vertexlight_outputs { color: output(&mut colors), ..Default::default() };
        ok!(shade(handle.0, COUNT, &vertices, &outputs));
        colors
    });
    assert!(alone == shared && alone[1] != alone[4]);
}

#[test]
fn wgsl_source_and_parameters() {
    let (handle, shader) = (Handle::new(), white(&Scene::new(&[], Viewer::at([0.0; 3]))));
    let bound = vertexlight_wgsl_interface { group: 1, binding: 2, ..Default::default() };
    let interfaces = [
        (vertexlight_wgsl_interface { colors: 1, ..bound }, Stream::Colors),
        (vertexlight_wgsl_interface { second_colors: 1, ..bound }, Stream::SecondColors),
        (vertexlight_wgsl_interface { surface: 1, ..bound }, Stream::Surface),
        (vertexlight_wgsl_interface { occlusion: 1, ..bound }, Stream::Occlusion),
        (vertexlight_wgsl_interface { specular: 1, ..bound }, Stream::SpecularOutput),
        (vertexlight_wgsl_interface { back: 1, ..bound }, Stream::BackOutput),
        (vertexlight_wgsl_interface { back_specular: 1, ..bound }, Stream::BackSpecularOutput),
    ];
    for (interface, stream) in interfaces {
        let mut size = 0;
        ok!(vertexlight_wgsl_source(handle.0, &interface, null_mut(), &mut size));
        let mut text = vec![7_u8; size];
        ok!(vertexlight_wgsl_source(handle.0, &interface, text.as_mut_ptr().cast(), &mut size));
        let program = wgsl::Program::new(&shader, wgsl::Interface::new(1, 2).with(stream));
        assert_eq!(CStr::from_bytes_with_nul(&text).unwrap().to_str(), Ok(&*program.source()));
    }

    let expected = wgsl::parameters(&shader);
    let (needed, short) = (expected.len(), expected.len() - 1);
    let (mut bytes, mut size) = (vec![7_u8; needed], short);
    assert_eq!(
        outcome!(vertexlight_wgsl_parameters(handle.0, bytes.as_mut_ptr().cast(), &mut size)),
        (VERTEXLIGHT_BAD_PARAMETER, format!("size must be at least {needed}, found {short}"))
    );
    assert_eq!((&bytes, size), (&vec![7; needed], short));
    size = needed;
    ok!(vertexlight_wgsl_parameters(handle.0, bytes.as_mut_ptr().cast(), &mut size));
    assert_eq!(bytes, expected);
    assert_eq!(
        outcome!(vertexlight_wgsl_parameters(handle.0, null_mut(), null_mut())),
        (VERTEXLIGHT_BAD_POINTER, "size is null or misaligned".to_owned())
    );
}
