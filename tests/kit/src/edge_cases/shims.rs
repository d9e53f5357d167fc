//! States that an engine forwards without a thought.

use glam::{Mat4, Quat, Vec3, Vec4};
use vertexlight::{ColorSource, Term, direct3d9, opengl};

use super::*;

fn under_opengl(state: &opengl::State, light: opengl::Light) -> Case {
    Case { scene: state.scene(&[]), ..Case::new(&[light.into()], state.front_material()) }
}

fn under_direct3d(state: &direct3d9::State, light: direct3d9::Light) -> Case {
    Case {
        scene: state.scene(&[]),
        specular_output: true,
        ..Case::new(&[light.into()], state.material())
    }
}

/// A white diffuse material, no ambient light, and normalised normals.
fn white_opengl() -> opengl::State {
    let front = opengl::Material { diffuse: [1.0; 4], ..Default::default() };
    opengl::State { ambient: [0.0; 4], normalize: true, front, ..Default::default() }
}

fn white_direct3d() -> direct3d9::State {
    direct3d9::State {
        material: direct3d9::Material { diffuse: [1.0; 4], ..Default::default() },
        ..Default::default()
    }
}

/// It is at the eye, and fades by 1 / d.
fn headlamp() -> opengl::Light {
    opengl::Light {
        position: [0.0, 0.0, 0.0, 1.0],
        constant_attenuation: 0.0,
        linear_attenuation: 1.0,
        ..opengl::Light::LIGHT0
    }
}

pub fn vertex_colors_on_a_plain_material(engine: &Engine) {
    let mut case = lit_from(Z, lambert());
    case.vertices[0].colors[0] = Some([0.25; 4]);
    expect(engine, &case, 0.25);
    expect(engine, &case.clone().with_ambient(0.4), 0.35);
    // A material that names a source, and each API's, keeps its own rule.
    for material in [
        lambert().with_source(Term::Specular, ColorSource::Colors),
        white_opengl().front_material(),
    ] {
        expect(engine, &Case { material, ..case.clone() }, 1.0);
    }
}

pub fn a_matrix_that_drifted(engine: &Engine) {
    let lamp = Light::point([0.0, 0.0, 2.0], WHITE, ONE_OVER_D);
    let mut drifted = Mat4::IDENTITY;
    (drifted.x_axis.w, drifted.w_axis.w) = (4e-6, 0.99999);
    expect(engine, &Case::new(&[lamp], lambert()).with_model(drifted), 0.5);

    let projection = Mat4::from_cols(
        1.3 * Vec4::X,
        1.7 * Vec4::Y,
        Vec4::new(0.0, 0.0, -1.0002, -1.0),
        -0.20002 * Vec4::Z,
    );
    for step in 0..40 {
        let view = Mat4::from_rotation_translation(
            Quat::from_scaled_axis(Vec3::new(0.3, 0.5, -0.7) * step as f32),
            Vec3::new(1.0, -2.0, -3.0),
        );
        let recovered = projection.inverse() * (projection * view);
        expect(
            engine,
            &Case::new(&[lamp.transformed(&view.to_cols_array_2d())], lambert())
                .with_model(recovered),
            0.5,
        );
    }
}

pub fn a_homogeneous_factor(engine: &Engine) {
    let model = Mat4::from_translation(-2.0 * Vec3::Z) * 0.5;
    let case = under_opengl(&white_opengl(), headlamp()).with_model(model);
    expect(engine, &case, 0.5);
    expect(engine, &Case::new(&case.lights, lambert()).with_model(model), 0.5);
}

pub fn a_planar_shadows_matrix(engine: &Engine) {
    // It projects from the light onto the plane y = −1.
    let (light, plane) = (Vec4::new(1.0, 5.0, 2.0, 1.0), Vec4::new(0.0, 1.0, 0.0, 1.0));
    let shadow = Mat4::IDENTITY * plane.dot(light)
        - Mat4::from_cols_array_2d(&plane.to_array().map(|p| (light * p).into()));
    let front = opengl::Material {
        emission: [0.3; 4],
        ambient: [0.0; 4],
        diffuse: [0.0; 4],
        ..Default::default()
    };
    let material = direct3d9::Material { emissive: [0.3; 4], ..Default::default() };
    let gl = under_opengl(&opengl::State { front, ..Default::default() }, headlamp());
    for case in [
        gl,
        under_direct3d(&direct3d9::State { material, ..Default::default() }, Default::default()),
    ] {
        // The second vertex is level with the light, so its w is 0.
        for position in [[0.5, 0.5, 0.0], [0.0, 5.0, 0.0]] {
            expect(engine, &case.clone().with_model(shadow).with_vertex(position, Z), 0.3);
        }
    }
}

pub fn a_projective_model_view(engine: &Engine) {
    // The vertex goes to (0, 0, −8) with a w of 4.
    let mut model = Mat4::IDENTITY;
    model.z_axis.w = -0.375;
    expect(
        engine,
        &under_opengl(&white_opengl(), headlamp())
            .with_model(model)
            .with_vertex([0.0, 0.0, -8.0], Z),
        0.5,
    );
}

pub fn a_camera_that_turns(engine: &Engine) {
    let sun = direct3d9::Light { direction: [0.0, 0.0, -1.0], ..Default::default() };
    let lamp = direct3d9::Light {
        light_type: direct3d9::LightType::Point,
        position: [3.0, 0.0, 4.0],
        range: 6.0,
        attenuation: [0.0, 0.4, 0.0],
        ..sun
    };
    for step in 0..8 {
        let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_4 * step as f32);
        let view =
            Mat4::from_rotation_translation(turn, Vec3::new(1.0, 2.0, 7.0)).to_cols_array_2d();
        for (light, expected) in [(sun, 1.0), (lamp, 0.4)] {
            expect(
                engine,
                &under_direct3d(&direct3d9::State { view, ..white_direct3d() }, light),
                expected,
            );
        }
    }
}

pub fn gl_color_with_no_array(engine: &Engine) {
    let state = opengl::State {
        color_material: Some(Default::default()),
        current_color: [1.0, 0.0, 0.0, 0.5],
        ..Default::default()
    };
    assert_eq!(
        engine.shade(&under_opengl(&state, opengl::Light::LIGHT0))[0][0].color,
        [1.0, 0.0, 0.0, 0.5],
        "{}",
        engine.name
    );
}

pub fn gl_light_goes_through_the_model_view(engine: &Engine) {
    let model_view = (Mat4::from_translation(2.0 * Vec3::Z)
        * Mat4::from_rotation_y(std::f32::consts::PI))
    .to_cols_array_2d();
    let mut light = opengl::Light { spot_cutoff_half_degrees: 10.0, ..headlamp() };
    light.set_position([0.0, 0.0, -3.0, 1.0], &model_view);
    light.set_spot_direction(Z, &model_view);
    expect(engine, &under_opengl(&white_opengl(), light), 0.2);
}

pub fn specular_off(engine: &Engine) {
    let mut case = under_direct3d(
        &white_direct3d(),
        direct3d9::Light { direction: [0.0, 0.0, -1.0], specular: [1.0; 4], ..Default::default() },
    );
    assert_eq!(engine.shade(&case)[0][0].specular, [0.0; 4], "{}", engine.name);
    case.vertices[0].colors[1] = Some([0.2, 0.4, 0.6, 0.8]);
    assert_eq!(engine.shade(&case)[0][0].specular, [0.2, 0.4, 0.6, 0.8], "{}", engine.name);
}

pub fn direct3d_specular_alpha(engine: &Engine) {
    let material =
        direct3d9::Material { specular: [1.0, 1.0, 1.0, 0.5], power: 5.0, ..Default::default() };
    let state = direct3d9::State {
        material,
        specular_enable: true,
        local_viewer: false,
        ..Default::default()
    };
    let case = under_direct3d(
        &state,
        direct3d9::Light { specular: [1.0, 1.0, 1.0, 0.6], ..Default::default() },
    );
    let [.., alpha] = engine.shade(&case.with_vertex(BLACK, [0.0, 0.0, -1.0]))[0][0].specular;
    assert!((alpha - 0.3).abs() < 2e-4, "{}: {alpha}", engine.name);
}

pub fn infinite_range(engine: &Engine) {
    let far = [0.0, 0.0, 1e6];
    let d3d = direct3d9::Light {
        light_type: direct3d9::LightType::Point,
        position: far,
        range: f32::INFINITY,
        attenuation: X,
        ..Default::default()
    };
    let smooth = Light::point(far, WHITE, Attenuation::NONE.with_smooth_range(f32::INFINITY));
    for light in [d3d.into(), smooth] {
        expect(engine, &Case::new(&[light], lambert()), 1.0);
    }
}
