//! Small inputs that have broken shipped lighting code, with their right answers, and values worked
//! out by hand from the published equations. `edge_case_tests!` makes each a named test.

use glam::{Mat4, Quat, Vec3};
use vertexlight::{
    Attenuation, Cone, Facing, Harmonics, Light, Material, Normals, Viewer, direct3d9, gltf,
    opengl, unity,
};

use crate::{Case, Engine, checks};

/// One `#[test]` per function of this module, run on each of `$engines`.
#[macro_export]
macro_rules! edge_case_tests {
    ($engines:expr) => {
        $crate::edge_case_tests!($engines;
            back_facing_light, back_facing_light_under_blinn, light_edge_on, tiny_exponent,
            zero_to_the_zero, zero_normal, light_on_the_vertex, ambient_of_a_light_on_the_vertex,
            viewer_on_the_vertex,
            light_opposite_the_viewer, non_uniform_scale, mirrored_model, flattened_model,
            extreme_units, zero_attenuation, exponent_zero_outside_a_cone, inner_cone_wider_than_outer,
            vertex_exactly_at_the_range, zero_directions_in_api_state, negative_direct3d_state,
            homogeneous_opengl_position, normal_lengths, unity_surface_models, unity_vertex_lights,
            unity_harmonics, sky_and_ground, gltf_lights, occlusion_and_surface
        );
    };
    ($engines:expr; $($name:ident),*) => {$(
        #[test]
        fn $name() {
            $engines.iter().for_each($crate::edge_cases::$name);
        }
    )*};
}

const WHITE: [f32; 3] = [1.0; 3];
const BLACK: [f32; 3] = [0.0; 3];
const X: [f32; 3] = [1.0, 0.0, 0.0];
const Z: [f32; 3] = [0.0, 0.0, 1.0];
const BEHIND: [f32; 3] = [0.8, 0.0, -0.6];
const ONE_OVER_D: Attenuation = Attenuation::inverse_polynomial(0.0, 1.0, 0.0);

fn phong(shininess: f32) -> Material {
    Material::phong(WHITE, WHITE, shininess)
}

fn blinn(shininess: f32) -> Material {
    Material::blinn_phong(WHITE, WHITE, shininess)
}

fn lambert() -> Material {
    Material::lambert(WHITE)
}

fn lit_from(towards: [f32; 3], material: Material) -> Case {
    Case::new(&[Light::directional_from(towards, WHITE)], material)
}

/// Red is `expected`: exactly where that is 0 or a bare ambient 0.25, and else within the bound.
#[track_caller]
fn expect(engine: &Engine, case: &Case, expected: f32) {
    let found = engine.shade(case)[0][0].color[0];
    let tolerance =
        if expected == 0.0 || expected == 0.25 { 0.0 } else { 2e-4 * expected.max(1.0) };
    assert!((found - expected).abs() <= tolerance, "{}: {found}, not {expected}", engine.name);
}

pub fn back_facing_light(engine: &Engine) {
    expect(
        engine,
        &lit_from(BEHIND, phong(1.0)).seen_by(Viewer::in_direction([-0.96, 0.0, 0.28])),
        0.0,
    );
}

pub fn back_facing_light_under_blinn(engine: &Engine) {
    expect(engine, &lit_from(BEHIND, blinn(1.0)), 0.0);
    let surface = unity::SurfaceOutput {
        albedo: WHITE,
        specular: 1.0 / 128.0,
        gloss: 1.0,
        ..Default::default()
    };
    expect(engine, &lit_from(BEHIND, surface.blinn_phong([1.0; 4])), 0.4472);
}

pub fn light_edge_on(engine: &Engine) {
    let viewer = Viewer::in_direction([-0.6, 0.0, 0.8]);
    for light in [Light::directional_from(X, WHITE), Light::point(X, WHITE, ONE_OVER_D)] {
        expect(engine, &Case::new(&[light], phong(1.0)).seen_by(viewer), 0.6);
        expect(engine, &Case::new(&[light], blinn(1.0)).seen_by(viewer), 0.0);
    }
}

pub fn tiny_exponent(engine: &Engine) {
    let case = lit_from([0.8, 0.0, 0.6], Material::phong(BLACK, WHITE, 0.001));
    expect(engine, &case.seen_by(Viewer::in_direction([0.8, 0.0, 0.6])), 0.0);
}

pub fn zero_to_the_zero(engine: &Engine) {
    let (diffuse, specular) = ([1.0; 4], [1.0; 4]);
    let gl = opengl::State {
        front: opengl::Material { diffuse, specular, ..Default::default() },
        ..Default::default()
    };
    let material = direct3d9::Material { diffuse, specular, ..Default::default() };
    let d3d = direct3d9::State { material, specular_enable: true, ..Default::default() };
    for (material, highlight) in [(gl.front_material(), 1.0), (d3d.material(), 0.0)] {
        expect(
            engine,
            &lit_from(BEHIND, material).with_vertex(BLACK, [0.28, 0.0, -0.96]),
            0.8 + highlight,
        );
    }
}

/// Every model, with the options that are likeliest to let a highlight through.
fn every_material() -> [Material; 7] {
    let eager =
        |material: Material| material.with_facing(Facing::Any).with_zero_to_the_zero_as_one(true);
    [
        lambert(),
        phong(10.0),
        blinn(10.0),
        eager(phong(0.0)),
        eager(blinn(0.0)),
        eager(phong(0.001)),
        eager(blinn(0.001)),
    ]
}

pub fn zero_normal(engine: &Engine) {
    for material in every_material() {
        for towards in [Z, [0.0, 0.0, -1.0]] {
            expect(
                engine,
                &lit_from(towards, material).with_vertex(BLACK, BLACK).with_ambient(0.25),
                0.25,
            );
        }
    }
}

pub fn light_on_the_vertex(engine: &Engine) {
    for material in every_material() {
        for at in [BLACK, [1.0, 2.0, 3.0]] {
            let case = Case::new(&[Light::point(at, WHITE, ONE_OVER_D)], material);
            expect(engine, &case.with_vertex(at, Z).with_ambient(0.25), 0.25);
        }
    }
}

pub fn ambient_of_a_light_on_the_vertex(engine: &Engine) {
    let light = Light::point(BLACK, WHITE, ONE_OVER_D).with_ambient([0.5 / Attenuation::MAX; 3]);
    expect(engine, &Case::new(&[light], lambert()), 0.5);
    // A zero L is at a right angle to a cone's axis.
    for (half_degrees, expected) in [(80.0, 0.0), (100.0, 0.5)] {
        let spot = light.with_cone(Z, Cone::opengl_half_degrees(half_degrees, 0.0));
        expect(engine, &Case::new(&[spot], lambert()), expected);
    }
}

pub fn viewer_on_the_vertex(engine: &Engine) {
    for material in every_material() {
        expect(engine, &lit_from(Z, material).seen_by(Viewer::at(BLACK)), 1.0);
    }
}

pub fn light_opposite_the_viewer(engine: &Engine) {
    for step in 0..50 {
        let l = Vec3::new((step as f32).sin(), 0.3, 0.5 + (step as f32 * 0.7).cos().abs());
        for light in
            [Light::directional_from(l.into(), WHITE), Light::point(l.into(), WHITE, ONE_OVER_D)]
        {
            let case = Case::new(&[light], Material::blinn_phong(BLACK, WHITE, 10.0));
            expect(engine, &case.clone().seen_by(Viewer::in_direction((-l).into())), 0.0);
            expect(engine, &case.seen_by(Viewer::at((-2.0 * l).into())), 0.0);
        }
    }
}

pub fn non_uniform_scale(engine: &Engine) {
    let case = lit_from(X, lambert()).with_vertex(BLACK, [1.0, 1.0, 0.0]);
    expect(engine, &case.with_model(Mat4::from_scale(Vec3::new(2.0, 1.0, 1.0))), 0.4472);
}

pub fn mirrored_model(engine: &Engine) {
    let case = lit_from([-1.0, 0.0, 0.0], lambert()).with_vertex(BLACK, X);
    expect(engine, &case.with_model(Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0))), 1.0);
}

pub fn flattened_model(engine: &Engine) {
    let flatten = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.0));
    for step in 0..200 {
        let turn = |rate: f32| Quat::from_scaled_axis(Vec3::new(0.3, rate, -0.7) * step as f32);
        let (before, after) = (turn(0.41), turn(-1.3));
        let case = lit_from((after * Vec3::Z).into(), lambert())
            .with_vertex(BLACK, (before.inverse() * Vec3::Z).into());
        expect(
            engine,
            &case.with_model(Mat4::from_quat(after) * flatten * Mat4::from_quat(before)),
            1.0,
        );
    }
}

pub fn extreme_units(engine: &Engine) {
    let turn = Quat::from_scaled_axis(Vec3::new(0.3, -0.2, 0.5));
    let placements = [(1e-15, 0.0), (1e-7, 0.0), (1.0, 0.0), (1.0, 1e7), (1e7, 0.0), (1e15, 0.0)];
    for (scale, offset) in placements {
        for (length, distance) in
            [1e-12, 1.0, 1e12].into_iter().flat_map(|n| [1e-4, 3.0, 1e6].map(|d| (n, d)))
        {
            for (shape, material) in
                [(Vec3::ONE, phong(20.0)), (Vec3::new(1.0, 0.5, 2.0), blinn(50.0))]
            {
                let model =
                    Mat4::from_scale_rotation_translation(shape * scale, turn, Vec3::splat(offset));
                let at = |x: f32| model.transform_point3(Vec3::new(x, 0.1, 1.0) * distance).into();
                // The light is matched by its attenuation, and then by its colour.
                let d = scale * distance;
                let lights = [
                    Light::point(
                        at(0.3),
                        WHITE,
                        Attenuation::inverse_polynomial(0.0, 1.0 / d, 0.0),
                    ),
                    Light::point(at(0.2), [d; 3], ONE_OVER_D),
                ];
                let case =
                    Case::new(&lights, material).seen_by(Viewer::at(at(-0.2))).with_model(model);
                checks::accurate(engine, &case.with_vertex(BLACK, [0.0, 0.1 * length, length]));
            }
        }
    }
}

pub fn zero_attenuation(engine: &Engine) {
    let light = Light::point(Z, X, Attenuation::inverse_polynomial(0.0, 0.0, 0.0));
    for material in every_material() {
        let [r, g, b, _] = engine.shade(&Case::new(&[light], material))[0][0].color;
        assert!(r.is_finite() && r > 1e31 && g == 0.0 && b == 0.0, "{}: {r} {g} {b}", engine.name);
    }
}

/// A spot light that the vertex is `angle` off the axis of.
fn off_axis(angle: f32, cone: Cone) -> Case {
    Case::new(
        &[Light::spot(Z, [angle.sin(), 0.0, -angle.cos()], WHITE, Attenuation::NONE, cone)],
        lambert(),
    )
}

pub fn exponent_zero_outside_a_cone(engine: &Engine) {
    for cone in [
        Cone::direct3d_full_radians(0.4, 1.0, 0.0),
        Cone::opengl_half_degrees(0.5_f32.to_degrees(), 0.0),
    ] {
        expect(engine, &off_axis(0.6, cone), 0.0);
        expect(engine, &off_axis(0.4, cone), 1.0);
    }
}

pub fn inner_cone_wider_than_outer(engine: &Engine) {
    for cone in [Cone::gltf_half_radians(0.5, 0.33), Cone::direct3d_full_radians(1.0, 0.66, 1.0)] {
        expect(engine, &off_axis(0.2, cone), 1.0);
        expect(engine, &off_axis(0.4, cone), 0.0);
    }
}

pub fn vertex_exactly_at_the_range(engine: &Engine) {
    for (range, expected) in [(5.0, 0.8), (4.9999, 0.0)] {
        let light = Light::point([3.0, 0.0, 4.0], WHITE, Attenuation::NONE.with_range(range));
        expect(engine, &Case::new(&[light], lambert()), expected);
    }
}

pub fn zero_directions_in_api_state(engine: &Engine) {
    let (ambient, material) = ([0.25; 4], blinn(1.0).with_facing(Facing::Any));
    let gl = opengl::Light { ambient, ..opengl::Light::LIGHT0 };
    let spot =
        |cutoff| opengl::Light { spot_direction: BLACK, spot_cutoff_half_degrees: cutoff, ..gl };
    let d3d =
        direct3d9::Light { ambient, direction: BLACK, specular: [1.0; 4], ..Default::default() };
    expect(
        engine,
        &Case::new(&[opengl::Light { position: [0.0; 4], ..gl }.into()], material),
        0.25,
    );
    expect(engine, &Case::new(&[spot(89.0).into()], material), 0.0);
    expect(engine, &Case::new(&[spot(90.0).into()], material), 2.25);
    expect(engine, &Case::new(&[d3d.into()], material), 0.25);
    expect(engine, &Case::new(&[unity::forward_light([0.0; 4], [1.0; 4])], material), 0.0);
    expect(
        engine,
        &Case::new(
            &[gltf::Light::new(gltf::LightType::Directional).on_node(&[[0.0; 4]; 4])],
            material,
        ),
        0.0,
    );
}

pub fn negative_direct3d_state(engine: &Engine) {
    let light_type = direct3d9::LightType::Point;
    let light =
        direct3d9::Light { light_type, ambient: [1.0; 4], range: -1.0, ..Default::default() };
    expect(engine, &Case::new(&[light.into()], lambert()), 0.0);
    // N·H = cos 30°, and its −2nd power is 4/3.
    let material = direct3d9::Material { specular: [1.0; 4], power: -2.0, ..Default::default() };
    let state = direct3d9::State { material, specular_enable: true, ..Default::default() };
    expect(engine, &lit_from([3.0_f32.sqrt(), 0.0, 1.0], state.material()), 4.0 / 3.0);
}

pub fn homogeneous_opengl_position(engine: &Engine) {
    let light = opengl::Light {
        position: [-6.0, 0.0, -8.0, -2.0],
        linear_attenuation: 0.2,
        ..opengl::Light::LIGHT0
    };
    expect(engine, &Case::new(&[light.into()], lambert()), 0.8 / 2.0);
}

pub fn normal_lengths(engine: &Engine) {
    let case = lit_from(Z, lambert())
        .with_vertex(BLACK, [0.0, 0.0, 3.0])
        .with_model(Mat4::from_scale(Vec3::splat(2.0)));
    let gl = |normalize, rescale_normal| opengl::State {
        normalize,
        rescale_normal,
        ambient: [0.0; 4],
        ..Default::default()
    };
    let scenes = [
        (gl(true, true).scene(&[]), 1.0),
        (gl(false, true).scene(&[]), 3.0),
        (gl(false, false).scene(&[]), 1.5),
        (direct3d9::State::default().scene(&[]), 1.0),
    ];
    for (scene, expected) in scenes {
        expect(engine, &Case { scene: scene.with_clamp(false), ..case.clone() }, expected);
    }
    let normal_matrix = Some([X, [0.0, 1.0, 0.0], [0.0, 0.0, 0.2]]);
    expect(
        engine,
        &Case { scene: case.scene.with_normals(Normals::Unchanged), normal_matrix, ..case },
        0.6,
    );
}

pub fn unity_surface_models(engine: &Engine) {
    let surface = unity::SurfaceOutput {
        albedo: [0.5; 3],
        emission: [0.1; 3],
        specular: 0.125,
        gloss: 0.8,
        alpha: 0.3,
    };
    let light = unity::forward_light([0.8, 0.0, 0.6, 0.0], [0.9; 4]);
    expect(engine, &Case::new(&[light], surface.lambert()), 0.1 + 0.5 * 0.9 * 0.6);
    // (N·H)² = (1 + 0.6) / 2, and the exponent is 16.
    let case = Case::new(&[light], surface.blinn_phong([0.7; 4]));
    expect(engine, &case, 0.37 + 0.9 * 0.7 * 0.8 * 0.8_f32.powi(8));
    assert_eq!(engine.shade(&case)[0][0].color[3], 0.3);
}

pub fn unity_vertex_lights(engine: &Engine) {
    let lit = |position, atten| {
        Case::new(
            &[unity::vertex_light(position, [1.0; 4], atten, [0.0, 0.0, 1.0, 0.0])],
            blinn(1.0),
        )
    };
    expect(engine, &lit([3.0, 0.0, 4.0, 1.0], [-1.0, 1.0, 0.04, 0.0]), 0.8 / 2.0);
    expect(
        engine,
        &lit([3.0, 0.0, 4.0, 1.0], [0.5, 2.0, 0.04, 0.0]),
        0.8 / 2.0 * (0.8 - 0.5) * 2.0,
    );
    expect(engine, &lit([3.0, 0.0, 4.0, 0.0], [-1.0, 1.0, 0.0, 0.0]), 0.8);
    expect(engine, &lit([0.0, 0.0, 1e-4, 1.0], [-1.0, 1.0, 1e6, 0.0]), 0.5);
}

fn under(harmonics: Harmonics, normal: [f32; 3]) -> Case {
    let case = Case::new(&[], lambert()).with_vertex(BLACK, normal);
    Case { scene: case.scene.with_harmonics(harmonics), ..case }
}

pub fn unity_harmonics(engine: &Engine) {
    let [x, y, z] = [2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0];
    let constants =
        unity::harmonics([[0.1, 0.2, 0.3, 0.4]; 3], [[0.5, 0.6, 0.7, 0.8]; 3], [0.9; 4]);
    let linear = 0.1 * x + 0.2 * y + 0.3 * z + 0.4;
    let quadratic = 0.5 * x * y + 0.6 * y * z + 0.7 * z * z + 0.8 * z * x + 0.9 * (x * x - y * y);
    expect(engine, &under(constants, [2.0, 3.0, 6.0]), linear + quadratic);

    let l2 = Harmonics::from_l2([0.4, 0.2, 0.3, 0.1, 0.5, 0.6, 0.7, 0.8, 0.9].map(|c| [c; 3]));
    expect(engine, &under(l2, [2.0, 3.0, 6.0]), linear + quadratic + 0.7 * (2.0 * z * z - 1.0));
}

pub fn sky_and_ground(engine: &Engine) {
    let sky = Harmonics::sky_and_ground([0.0, 5.0, 0.0], [0.9; 3], [0.1; 3]);
    expect(engine, &under(sky, [0.0, 1.0, 0.0]), 0.9);
    expect(engine, &under(sky, [0.0, -1.0, 0.0]), 0.1);
    expect(engine, &under(sky, X), 0.5);
    expect(
        engine,
        &under(sky, X).with_model(Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2)),
        0.9,
    );
}

pub fn gltf_lights(engine: &Engine) {
    use gltf::LightType::{Directional, Point, Spot};
    let node = |tilt: f32| {
        (Mat4::from_translation(5.0 * Vec3::Z)
            * Mat4::from_rotation_x(tilt)
            * Mat4::from_scale(Vec3::splat(3.0)))
        .to_cols_array_2d()
    };
    let lit = |light: gltf::Light, tilt| {
        Case::new(&[light.on_node(&node(tilt))], gltf::lambert([1.0; 4]))
    };
    let bright = |light_type| gltf::Light {
        intensity: 100.0,
        color: [0.2; 3],
        ..gltf::Light::new(light_type)
    };
    expect(engine, &lit(gltf::Light::new(Directional), 1.0), 1.0_f32.cos());
    expect(engine, &lit(bright(Point), 1.0), 20.0 / 25.0);
    expect(engine, &lit(gltf::Light { range: Some(10.0), ..bright(Point) }, 1.0), 20.0 * 0.0375);
    expect(engine, &lit(gltf::Light { range: Some(0.0), ..bright(Point) }, 1.0), 20.0 / 25.0);
    let outer = std::f32::consts::FRAC_1_SQRT_2;
    expect(
        engine,
        &lit(bright(Spot), 0.5),
        0.8 * ((0.5_f32.cos() - outer) / (1.0 - outer)).powi(2),
    );

    let mut case =
        Case::new(&[Light::directional_from(Z, WHITE)], gltf::lambert([0.5; 4])).with_ambient(0.2);
    case.vertices[0].colors[0] = Some([0.6; 4]);
    expect(engine, &case, 0.5 * 0.6 * 1.2);
    assert_eq!(engine.shade(&case)[0][0].color[3], 0.3);
}

pub fn occlusion_and_surface(engine: &Engine) {
    let mut case = lit_from(Z, blinn(5.0).with_emissive([0.3; 3])).with_ambient(0.2);
    (case.vertices[0].occlusion, case.vertices[0].surface) = (0.5, [0.4; 4]);
    expect(engine, &case, 0.4 * (0.3 + 0.5 * (0.2 + 1.0 + 1.0)));
}
