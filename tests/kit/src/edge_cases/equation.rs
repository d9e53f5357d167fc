//! Where the equation jumps, divides by zero or meets an odd matrix.

use glam::{Mat4, Quat, Vec3};
use vertexlight::{Cone, Facing, Viewer, direct3d9, opengl, unity};

use super::*;
use crate::checks;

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
            expect_only_ambient(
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
            expect_only_ambient(engine, &case.with_vertex(at, Z).with_ambient(0.25), 0.25);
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

pub fn occlusion_and_surface(engine: &Engine) {
    let mut case = lit_from(Z, blinn(5.0).with_emissive([0.3; 3])).with_ambient(0.2);
    (case.vertices[0].occlusion, case.vertices[0].surface) = (0.5, [0.4; 4]);
    expect(engine, &case, 0.4 * (0.3 + 0.5 * (0.2 + 1.0 + 1.0)));
}
