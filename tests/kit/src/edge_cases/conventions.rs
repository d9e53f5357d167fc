//! Each API's own rules.

use std::f32::consts::PI;

use glam::{Mat4, Vec3};
use vertexlight::{Facing, Harmonics, Normals, direct3d9, gltf, opengl, unity};

use super::*;

pub fn zero_directions_in_api_state(engine: &Engine) {
    let (ambient, material) = ([0.25; 4], blinn(1.0).with_facing(Facing::Any));
    let gl = opengl::Light { ambient, ..opengl::Light::LIGHT0 };
    let spot =
        |cutoff| opengl::Light { spot_direction: BLACK, spot_cutoff_half_degrees: cutoff, ..gl };
    let d3d =
        direct3d9::Light { ambient, direction: BLACK, specular: [1.0; 4], ..Default::default() };
    expect_only_ambient(
        engine,
        &Case::new(&[opengl::Light { position: [0.0; 4], ..gl }.into()], material),
        0.25,
    );
    expect(engine, &Case::new(&[spot(89.0).into()], material), 0.0);
    expect(engine, &Case::new(&[spot(90.0).into()], material), 2.25);
    expect_only_ambient(engine, &Case::new(&[d3d.into()], material), 0.25);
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
        intensity: 100.0 * PI,
        color: [0.2; 3],
        ..gltf::Light::new(light_type)
    };
    expect(engine, &lit(gltf::Light::new(Directional), 1.0), 1.0_f32.cos() / PI);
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

pub fn one_lux(engine: &Engine) {
    let sun = gltf::Light::new(gltf::LightType::Directional).on_node(&vertexlight::IDENTITY);
    expect(engine, &Case::new(&[sun], gltf::lambert([1.0; 4])), 1.0 / PI);
}

pub fn harmonics_below_zero(engine: &Engine) {
    let constant = unity::harmonics([[0.0, 0.0, 0.0, -0.25]; 3], [[0.0; 4]; 3], [0.0; 4]);
    let l2 = Harmonics::from_l2(std::array::from_fn(|i| [if i == 0 { -0.25 } else { 0.0 }; 3]));
    for harmonics in [constant, l2] {
        expect(
            engine,
            &Case { lights: vec![Light::directional_from(Z, WHITE)], ..under(harmonics, Z) },
            1.0,
        );
    }
}

pub fn unity_point_light(engine: &Engine) {
    // At 0.9 of the range, (1 − 0.81) / (1 − 0.64) of the light is left.
    for (distance, expected) in [(2.0, 0.5), (9.0, 0.19 / 0.36 / 21.25), (10.1, 0.0)] {
        let light = unity::point_light([0.0, 0.0, distance, 1.0], [1.0; 4], 10.0);
        expect(engine, &Case::new(&[light], lambert()), expected);
    }
}

pub fn unity_vertex_lights_in_world_space(engine: &Engine) {
    let view = Mat4::from_translation(Vec3::new(1.0, 2.0, -9.0)) * Mat4::from_rotation_y(2.0);
    let (position, axis) =
        (view * Vec3::new(3.0, 0.0, 4.0).extend(1.0), view * Vec3::Z.extend(0.0));
    let spot = unity::vertex_light(position.into(), [1.0; 4], [0.5, 2.0, 0.04, 0.0], axis.into());
    let lights = [
        unity::to_world(spot, &view.to_cols_array_2d()),
        unity::forward_light([0.0, 0.0, 1.0, 0.0], [0.5; 4]),
    ];
    expect(engine, &Case::new(&lights, lambert()), 0.8 / 2.0 * (0.8 - 0.5) * 2.0 + 0.5);
}
