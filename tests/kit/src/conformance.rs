//! The colours, positions and fog that Mesa and Wine computed. `tests/conformance/FORMAT.md` describes the files.

use serde_json::Value;
use vertexlight::reference::Vertex;
use vertexlight::{Fog, IDENTITY, Projection, Viewer, direct3d9, opengl, unity};

use crate::geometry::Stage;
use crate::{Case, Engine, Shaded, backends};

const COLOR_TOLERANCE: f32 = 2e-4;
const CLIP_TOLERANCE: f32 = 1e-5;
const BYTE_TOLERANCE: f32 = 0.55;

/// Of a window coordinate, as a fraction of its size or of 1.
const WINDOW_TOLERANCE: f32 = 1e-4;

pub const SUITES: [&str; 7] = [
    "unity_vertex_phong",
    "opengl",
    "opengl_unnormalized",
    "opengl_rescaled",
    "opengl_view",
    "direct3d9",
    "direct3d9_view",
];

/// Checks the colours of every case of one file on every engine.
pub fn run(suite: &str, engines: &[Engine]) {
    let check = match suite.split('_').next() {
        Some("opengl") => opengl,
        Some("direct3d9") => direct3d9,
        _ => unity_vertex_phong,
    };
    for case in load(suite) {
        engines.iter().for_each(|engine| check(engine, &case));
    }
}

fn load(suite: &str) -> Vec<Value> {
    let path = format!("{}/../conformance/{suite}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Value =
        serde_json::from_str(&std::fs::read_to_string(&path).expect(&path)).expect(&path);
    let cases = list(&file["cases"]).to_vec();
    assert!(!cases.is_empty(), "{path} has no cases");
    cases
}

fn unity_vertex_phong(engine: &Engine, json: &Value) {
    let light = unity::forward_light(
        floats(&json["world_space_light_pos0"]),
        floats(&json["light_color0"]),
    );
    let material = unity::vertex_phong(
        floats(&json["color"]),
        floats(&json["spec_color"]),
        float(&json["shininess"]),
    );
    let mut case =
        Case::new(&[light], material).seen_by(Viewer::at(floats(&json["world_space_camera_pos"])));
    let [r, g, b, _] = floats(&json["lightmodel_ambient"]);
    (case.scene, case.model) =
        (case.scene.with_ambient([r, g, b]), matrix(&json["object_to_world"]));
    case.vertices = vertices(json, [None; 2], 1.0);
    compare(
        &engine.name,
        json,
        "color",
        engine.shade(&case).iter().map(|sides| sides[0].color),
        COLOR_TOLERANCE,
    );
}

/// `transform` takes the MVP matrix and the positions.
pub fn clip_positions(
    name: &str,
    transform: impl Fn(&[[f32; 4]; 4], &[[f32; 3]]) -> Vec<[f32; 4]>,
) {
    for json in &load("unity_vertex_phong") {
        let positions: Vec<_> = list(&json["positions"]).iter().map(floats).collect();
        compare(
            name,
            json,
            "clip_position",
            transform(&matrix(&json["matrix_mvp"]), &positions),
            CLIP_TOLERANCE,
        );
    }
}

fn opengl_case(json: &Value) -> Case {
    use opengl::{Face, Mode};
    let material = |json: &Value| opengl::Material {
        emission: floats(&json["emission"]),
        ambient: floats(&json["ambient"]),
        diffuse: floats(&json["diffuse"]),
        specular: floats(&json["specular"]),
        shininess: float(&json["shininess"]),
    };
    let light = |json: &Value| opengl::Light {
        ambient: floats(&json["ambient"]),
        diffuse: floats(&json["diffuse"]),
        specular: floats(&json["specular"]),
        position: floats(&json["position"]),
        spot_direction: floats(&json["spot_direction"]),
        spot_exponent: float(&json["spot_exponent"]),
        spot_cutoff_half_degrees: float(&json["spot_cutoff"]),
        constant_attenuation: float(&json["constant_attenuation"]),
        linear_attenuation: float(&json["linear_attenuation"]),
        quadratic_attenuation: float(&json["quadratic_attenuation"]),
    };
    let (model, tracking) = (&json["light_model"], &json["color_material"]);
    let faces =
        [("front", Face::Front), ("back", Face::Back), ("front_and_back", Face::FrontAndBack)];
    let modes = [
        ("emission", Mode::Emission),
        ("ambient", Mode::Ambient),
        ("diffuse", Mode::Diffuse),
        ("specular", Mode::Specular),
        ("ambient_and_diffuse", Mode::AmbientAndDiffuse),
    ];
    let state = opengl::State {
        ambient: floats(&model["ambient"]),
        local_viewer: model["local_viewer"] == true,
        separate_specular: model["color_control"] == "separate_specular_color",
        normalize: json.get("normal_mode").is_none_or(|mode| mode == "normalize"),
        rescale_normal: json["normal_mode"] == "rescale",
        current_color: json.get("current_color").map_or([1.0; 4], floats),
        clamp_vertex_color: json["clamp_vertex_color"] == true,
        color_material: tracking
            .is_object()
            .then(|| (named(&tracking["face"], &faces), named(&tracking["mode"], &modes))),
        front: material(&json["front_material"]),
        back: json.get("back_material").map(material).unwrap_or_default(),
        ..Default::default()
    };

    let view = json.get("view_matrix").map_or(IDENTITY, matrix);
    let in_eye_space = |mut light: opengl::Light| {
        light.set_position(light.position, &view);
        light.set_spot_direction(light.spot_direction, &view);
        light.into()
    };
    let lights: Vec<_> = list(&json["lights"]).iter().map(light).map(in_eye_space).collect();
    Case {
        scene: state.scene(&[]),
        back_material: Some(state.back_material()),
        model: matrix(&json["model_matrix"]),
        vertices: vertices(json, [json.get("colors"), None], 1.0),
        two_sided: model["two_side"] == true,
        specular_output: state.separate_specular,
        ..Case::new(&lights, state.front_material())
    }
}

fn opengl(engine: &Engine, json: &Value) {
    let case = opengl_case(json);
    let shaded = engine.shade(&case);
    for (side, name) in ["front", "back"].into_iter().enumerate().take(case.sides().len()) {
        let (colors, speculars) =
            (shaded.iter().map(|s| s[side].color), shaded.iter().map(|s| rgb(s[side].specular)));
        compare(&engine.name, json, &format!("{name}_color"), colors, COLOR_TOLERANCE);
        if case.specular_output {
            compare(
                &engine.name,
                json,
                &format!("{name}_secondary_color"),
                speculars,
                COLOR_TOLERANCE,
            );
        }
    }
}

fn direct3d9_case(json: &Value) -> (Case, direct3d9::State) {
    use direct3d9::{FogMode, LightType, Source};
    let types = [
        ("point", LightType::Point),
        ("spot", LightType::Spot),
        ("directional", LightType::Directional),
    ];
    let light = |json: &Value| direct3d9::Light {
        light_type: named(&json["type"], &types),
        diffuse: floats(&json["diffuse"]),
        specular: floats(&json["specular"]),
        ambient: floats(&json["ambient"]),
        position: floats(&json["position"]),
        direction: floats(&json["direction"]),
        range: float(&json["range"]),
        falloff: float(&json["falloff"]),
        attenuation: ["attenuation0", "attenuation1", "attenuation2"].map(|key| float(&json[key])),
        theta_full_radians: float(&json["theta"]),
        phi_full_radians: float(&json["phi"]),
    };
    let (states, material) = (&json["render_states"], &json["material"]);
    let sources =
        [("material", Source::Material), ("color1", Source::Color1), ("color2", Source::Color2)];
    let source = |term: &str| named(&states[format!("{term}_material_source")], &sources);
    let [r, g, b, a] = floats(&states["ambient"]).map(|byte| byte as u8);
    let fog_modes = [("exp", FogMode::Exp), ("exp2", FogMode::Exp2), ("linear", FogMode::Linear)];
    let [fog_start, fog_end, fog_density] =
        ["fog_start", "fog_end", "fog_density"].map(|key| states.get(key).map_or(0.0, float));
    let state = direct3d9::State {
        ambient: u32::from_be_bytes([a, r, g, b]),
        local_viewer: states["local_viewer"] == true,
        specular_enable: states["specular_enable"] == true,
        normalize_normals: states["normalize_normals"] != false,
        view: json.get("view_matrix").map_or(IDENTITY, matrix),
        fog_enable: states["fog_enable"] == true,
        fog_vertex_mode: states
            .get("fog_vertex_mode")
            .map_or(FogMode::None, |mode| named(mode, &fog_modes)),
        range_fog_enable: states["range_fog_enable"] == true,
        fog_start,
        fog_end,
        fog_density,
        color_vertex: states["color_vertex"] == true,
        diffuse_source: source("diffuse"),
        specular_source: source("specular"),
        ambient_source: source("ambient"),
        emissive_source: source("emissive"),
        material: direct3d9::Material {
            diffuse: floats(&material["diffuse"]),
            ambient: floats(&material["ambient"]),
            specular: floats(&material["specular"]),
            emissive: floats(&material["emissive"]),
            power: float(&material["power"]),
        },
        ..Default::default()
    };

    let lights: Vec<_> = list(&json["lights"]).iter().map(|json| light(json).into()).collect();
    let case = Case {
        scene: state.scene(&[]),
        model: matrix(&json["world_matrix"]),
        vertices: vertices(json, [json.get("color1"), json.get("color2")], 255.0),
        specular_output: true,
        ..Case::new(&lights, state.material())
    };
    (case, state)
}

fn direct3d9(engine: &Engine, json: &Value) {
    let (case, state) = direct3d9_case(json);
    let shaded: Vec<Shaded> = engine.shade(&case).iter().map(|sides| sides[0]).collect();
    compare(&engine.name, json, "diffuse", shaded.iter().map(|s| bytes(s.color)), BYTE_TOLERANCE);
    let speculars = shaded.iter().map(|s| bytes(s.specular));
    match json.get("color2") {
        // Wine's ProcessVertices writes black, where Direct3D passes the second colour on.
        Some(color2) if !state.specular_enable => {
            let passed =
                serde_json::json!({"name": json["name"], "expected": {"specular": color2}});
            compare(&engine.name, &passed, "specular", speculars, BYTE_TOLERANCE);
        }
        _ => compare(&engine.name, json, "specular", speculars.map(rgb), BYTE_TOLERANCE),
    }
}

fn bytes(color: [f32; 4]) -> [f32; 4] {
    color.map(|c| 255.0 * c)
}

/// The clip positions of `opengl_view`, on the reference and every backend.
pub fn opengl_clip_positions() {
    for json in &load("opengl_view") {
        let projection = Projection::opengl(&matrix(&json["projection_matrix"]))
            .with_viewport([0.0; 4], [0.0; 2]);
        let stage = Stage { case: opengl_case(json), projection, fog: Fog::exponential(1.0) };
        for (name, placed) in stage.place_everywhere() {
            compare(
                name,
                json,
                "clip_position",
                placed.iter().map(|vertex| vertex.clip),
                CLIP_TOLERANCE,
            );
        }
    }
}

/// The window positions and the fog of `direct3d9_view`, likewise.
pub fn direct3d9_windows_and_fog() {
    for json in &load("direct3d9_view") {
        let ((case, state), [rectangle @ .., near, far]) =
            (direct3d9_case(json), floats::<6>(&json["viewport"]));
        let projection = Projection::direct3d9(&matrix(&json["projection_matrix"]))
            .with_viewport(rectangle, [near, far]);
        let stage = Stage { case, projection, fog: state.fog().unwrap_or(Fog::exponential(0.0)) };
        let (name, expected) = (&json["name"], &json["expected"]);
        let fog_is = |index: usize, found: f32| {
            state.fog().is_none()
                || (255.0 * found - float(&expected["specular"][index][3])).abs() <= BYTE_TOLERANCE
        };
        for (engine, placed) in stage.place_everywhere() {
            for (index, vertex) in placed.iter().enumerate() {
                let window = floats::<4>(&expected["window_position"][index]);
                let is_close = vertex.window.iter().zip(window).all(|(found, expected)| {
                    (found - expected).abs() <= WINDOW_TOLERANCE * expected.abs().max(1.0)
                });
                assert!(
                    is_close && fog_is(index, vertex.fog),
                    "{engine}, {name}: {index} is {vertex:?}, not {window:?}"
                );
            }
        }
        for backend in backends() {
            let shader = state
                .shader(&stage.case.lights, &stage.case.model)
                .expect("a valid case")
                .with_backend(backend);
            let shaded = stage
                .case
                .run(|vertices, outputs| shader.shade(vertices, outputs))
                .expect("valid streams");
            assert!(
                shaded.iter().enumerate().all(|(index, sides)| fog_is(index, sides[0].specular[3])),
                "{backend:?}, {name}: the specular alpha"
            );
        }
    }
}

/// Compares the first `N` channels of every vertex.
fn compare<const N: usize>(
    engine: &str,
    json: &Value,
    key: &str,
    found: impl IntoIterator<Item = [f32; N]>,
    tolerance: f32,
) {
    let (found, expected) = (Vec::from_iter(found), list(&json["expected"][key]));
    assert_eq!(found.len(), expected.len(), "{}: the count of {key}", json["name"]);
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let close =
            (0..N).all(|channel| (found[channel] - float(&expected[channel])).abs() <= tolerance);
        assert!(close, "{engine}, {}: {key} {index} is {found:?}, not {expected}", json["name"]);
    }
}

fn vertices(json: &Value, colors: [Option<&Value>; 2], white: f32) -> Vec<Vertex> {
    let vertex = |(index, position)| {
        let mut vertex = Vertex::new(floats(position), floats(&json["normals"][index]));
        vertex.colors = colors.map(|stream| Some(floats(stream?.get(index)?).map(|c| c / white)));
        vertex
    };
    list(&json["positions"]).iter().enumerate().map(vertex).collect()
}

fn rgb([rgb @ .., _]: [f32; 4]) -> [f32; 3] {
    rgb
}

fn list(json: &Value) -> &[Value] {
    json.as_array().expect("an array")
}

fn float(json: &Value) -> f32 {
    json.as_f64().expect("a number") as f32
}

fn floats<const N: usize>(json: &Value) -> [f32; N] {
    assert_eq!(list(json).len(), N);
    std::array::from_fn(|i| float(&json[i]))
}

fn matrix(json: &Value) -> [[f32; 4]; 4] {
    bytemuck::cast(floats::<16>(json))
}

fn named<T: Copy>(json: &Value, choices: &[(&str, T)]) -> T {
    choices
        .iter()
        .find(|choice| json == choice.0)
        .unwrap_or_else(|| panic!("unknown name {json}"))
        .1
}
