//! Bad parameters and buffers get an error that names the cause, and nothing is written.

use vertexlight::{
    Attenuation, Cone, Error, Format, Harmonics, IDENTITY, InPlace, Input, Light, Material, Output,
    Outputs, Scene, Shader, Transform, Vertices, Viewer, opengl,
};
use vertexlight_testkit::{Case, backends};

const NAN: f32 = f32::NAN;
const ONE: [f32; 3] = [1.0; 3];
const BAD: [f32; 3] = [1.0, f32::INFINITY, 1.0];

fn good() -> Case {
    Case::new(
        &[Light::point([0.0, 0.0, 1.0], ONE, Attenuation::NONE)],
        Material::phong(ONE, ONE, 4.0),
    )
}

#[track_caller]
fn refused<T>(result: Result<T, Error>, message: &str) {
    assert_eq!(result.err().map(|error| error.to_string()).as_deref(), Some(message));
}

/// A new shader, the reference and a kept shader all refuse the case, and the kept one is unchanged.
#[track_caller]
fn refused_case(case: &Case, message: &str) {
    refused(case.shader(), message);
    refused(case.reference(), message);
    let mut kept = good().shader().unwrap();
    let before = format!("{kept:?}");
    let result = match message.split(':').next() {
        Some("material") => kept.set_material(&case.material),
        Some("back material") => kept.set_back_material(case.back_material.as_ref()),
        Some("matrix") => {
            kept.set_model_and_normal_matrix(&case.model, &case.normal_matrix.unwrap_or_default())
        }
        _ => kept.set_scene(&case.scene.with_lights(&case.lights)),
    };
    refused(result, message);
    assert_eq!(format!("{kept:?}"), before);
}

#[test]
fn bad_parameters_of_a_light() {
    let fading = |attenuation| Light::point(ONE, ONE, attenuation);
    let (plain, polynomial) = (fading(Attenuation::NONE), Attenuation::inverse_polynomial);
    let spot = |cone| plain.with_cone(ONE, cone);
    let cases = [
        (
            Light::point([0.0, NAN, 0.0], ONE, Attenuation::NONE),
            "position must be finite, found NaN",
        ),
        (
            opengl::Light { position: [1.0, 1.0, 1.0, f32::INFINITY], ..Default::default() }.into(),
            "position must be finite, found inf",
        ),
        (Light::directional_from(BAD, ONE), "direction must be finite, found inf"),
        (Light::directional_along([0.0; 3], ONE), "direction must be longer than zero, found 0"),
        (plain.with_diffuse(BAD), "diffuse color must be finite, found inf"),
        (plain.with_specular(BAD), "specular color must be finite, found inf"),
        (plain.with_ambient(BAD), "ambient color must be finite, found inf"),
        (
            fading(polynomial(-1.0, 0.0, 0.0)),
            "constant attenuation must be finite and at least 0, found -1",
        ),
        (
            fading(polynomial(0.0, NAN, 0.0)),
            "linear attenuation must be finite and at least 0, found NaN",
        ),
        (
            fading(polynomial(0.0, 0.0, f32::INFINITY)),
            "quadratic attenuation must be finite and at least 0, found inf",
        ),
        (
            fading(Attenuation::NONE.with_cap(0.0)),
            "attenuation cap must be finite and above 0, found 0",
        ),
        (
            fading(Attenuation::NONE.with_range(-2.0)),
            "range must be finite and at least 0, found -2",
        ),
        (
            fading(Attenuation::NONE.with_smooth_range(f32::NEG_INFINITY)),
            "range must be finite and above 0, found -inf",
        ),
        (
            plain.with_cone([0.0; 3], Cone::gltf_half_radians(0.0, 1.0)),
            "spot direction must be longer than zero, found 0",
        ),
        (
            spot(Cone::opengl_half_degrees(f32::INFINITY, 1.0)),
            "cone angle must be finite, found inf",
        ),
        (
            spot(Cone::opengl_half_degrees(9.0, -1.0)),
            "cone exponent must be finite and at least 0, found -1",
        ),
        (spot(Cone::direct3d_full_radians(NAN, 1.0, 1.0)), "cone angle must be finite, found NaN"),
        (
            spot(Cone::direct3d_full_radians(1.0, 1.0, NAN)),
            "cone falloff must be finite, found NaN",
        ),
        (spot(Cone::unity_light_atten(0.0, NAN)), "cone must be finite, found NaN"),
        (spot(Cone::gltf_half_cosines(1.0, NAN)), "cone angle must be finite, found NaN"),
    ];
    for (light, message) in cases {
        refused_case(
            &Case { lights: vec![plain, light], ..good() },
            &format!("light 1: {message}"),
        );
    }
}

#[test]
fn bad_parameters_of_a_material() {
    let cases = [
        (Material::phong(ONE, ONE, -1.0), "shininess must be finite and at least 0, found -1"),
        (Material::lambert(BAD), "diffuse color must be finite, found inf"),
        (Material::blinn_phong(ONE, BAD, 1.0), "specular color must be finite, found inf"),
        (Material::lambert(ONE).with_ambient(BAD), "ambient color must be finite, found inf"),
        (Material::lambert(ONE).with_emissive(BAD), "emissive color must be finite, found inf"),
        (Material::lambert(ONE).with_alpha(NAN), "alpha must be finite, found NaN"),
    ];
    for (material, message) in cases {
        refused_case(&Case { material, ..good() }, &format!("material: {message}"));
        refused_case(
            &Case { back_material: Some(material), ..good() },
            &format!("back material: {message}"),
        );
    }
}

#[test]
fn bad_parameters_of_a_scene() {
    let cases = [
        (Scene::new(&[], Viewer::at(BAD)), "viewer position must be finite, found inf"),
        (
            Scene::new(&[], Viewer::in_direction([0.0; 3])),
            "viewer direction must be longer than zero, found 0",
        ),
        (good().scene.with_ambient(BAD), "ambient color must be finite, found inf"),
        (
            good().scene.with_harmonics(Harmonics::from_polynomial([BAD; 9])),
            "harmonics must be finite, found inf",
        ),
    ];
    for (scene, message) in cases {
        refused_case(&Case { scene, ..good() }, &format!("scene: {message}"));
    }
}

#[test]
fn bad_parameters_of_a_matrix() {
    let with = |column: usize, row: usize, value| {
        let mut model = IDENTITY;
        model[column][row] = value;
        model
    };
    let projective = "matrix: the model matrix's bottom row must be (0, 0, 0, 1), not projective or transposed, found -1";
    for column in 0..4 {
        refused_case(&Case { model: with(column, 3, -1.0), ..good() }, projective);
    }
    refused(Transform::normals(&with(2, 3, -1.0)), projective);
    refused_case(
        &Case { model: with(3, 0, NAN), ..good() },
        "matrix: model matrix must be finite, found NaN",
    );
    refused_case(
        &Case { normal_matrix: Some([BAD; 3]), ..good() },
        "matrix: normal matrix must be finite, found inf",
    );
    refused(
        Transform::clip_positions(&with(0, 0, NAN)),
        "matrix: clip matrix must be finite, found NaN",
    );
    // What a general inverse leaves there is no projection.
    assert!(Case { model: with(3, 3, 0.999_999_9), ..good() }.shader().is_ok());
}

/// On every backend the call is refused, and 64 bytes that it could write are untouched.
#[track_caller]
fn refused_call(message: &str, call: impl Fn(&Shader, &mut [[f32; 4]; 4]) -> Result<(), Error>) {
    for backend in backends() {
        let mut memory = [[7.0; 4]; 4];
        refused(call(&good().shader().unwrap().with_backend(backend), &mut memory), message);
        assert_eq!(memory, [[7.0; 4]; 4]);
    }
}

#[test]
fn bad_inputs() {
    let fine = Input::packed(&[ONE; 4]);
    let plain = Vertices::new(fine, fine);
    let cases = [
        (
            Vertices::new(fine, Input::packed(&[ONE; 3])),
            "normals: 3 vertices, but the output has 4",
        ),
        (plain.with_colors(Input::packed(&[ONE; 5])), "colors: 5 vertices, but the output has 4"),
        (
            Vertices::new(Input::planar(&[0.0; 4], &[0.0; 4], &[0.0; 2]), fine),
            "positions: one plane has 4 values and another 2",
        ),
        (
            Vertices::new(Input::strided(&[ONE; 4], Format::F32x3.at(4)), fine),
            "positions: the element ends at byte 16, past the stride of 12",
        ),
        (
            Vertices::new(fine, Input::bytes(&[0; 59], 16, 4, Format::F32x3.at(0))),
            "normals: the last element ends at byte 60, but the buffer has 59",
        ),
        (
            Vertices::from_normals(fine),
            "positions: missing, but a light or the viewer is at a point",
        ),
        (
            Vertices::new(fine, Input::rgba8(&[[0; 4]; 4])),
            "normals: must be float or signed integer vectors, found RGBA8",
        ),
        (Vertices::new(fine.with_srgb(), fine), "positions: must be linear, found sRGB"),
        (
            plain.with_second_colors(Input::constant([1.0])),
            "second colors: must be float or 8-bit colors, found one float",
        ),
        (
            plain.with_surface(Input::bytes(&[0; 3], 0, 4, Format::Snorm8x3.at(0))),
            "surface colors: must be float or 8-bit colors, found three i8",
        ),
        (plain.with_occlusion(fine), "occlusion: must be one float per vertex, found three floats"),
    ];
    for (vertices, message) in cases {
        refused_call(message, |shader, memory| shader.shade(vertices, Output::packed4(memory)));
    }
    let huge = Vertices::new(Input::bytes(&[0; 16], usize::MAX / 2, 4, Format::F32x3.at(0)), fine);
    let message =
        format!("positions: the last element ends at byte {}, but the buffer has 16", usize::MAX);
    refused_call(&message, |shader, memory| shader.shade(huge, Output::packed4(memory)));
}

#[test]
fn bad_outputs() {
    let fine = Input::constant(ONE);
    let vertices = Vertices::new(fine, fine);
    refused_call("back specular output: 3 vertices, but the output has 4", |shader, memory| {
        shader.shade(
            vertices,
            Outputs::new(Output::packed4(memory)).with_back_specular(Output::packed(&mut [ONE; 3])),
        )
    });
    refused_call("output: the element ends at byte 16, past the stride of 8", |shader, memory| {
        shader.shade(
            vertices,
            Output::bytes(bytemuck::bytes_of_mut(memory), 8, 4, Format::F32x4.at(4)),
        )
    });
    refused_call("output: must be floats to be added to, found BGRA8", |shader, memory| {
        shader.shade(vertices, Output::strided(memory, Format::Bgra8.at(0).with_accumulation()))
    });
    refused_call("output: must be linear to be added to, found sRGB", |shader, memory| {
        shader.shade(vertices, Output::packed4(memory).with_srgb().with_accumulation())
    });
    refused_call(
        "normals: the element ends at byte 20, past the stride of 16",
        |shader, memory| {
            shader.shade_in_place(InPlace::new(memory, Format::F32x3.at(8), Format::Rgba8.at(0)))
        },
    );
    refused_call("output: must be four floats per vertex, found three floats", |_, memory| {
        Transform::clip_positions(&IDENTITY)?
            .apply(fine, Output::strided(memory, Format::F32x3.at(0)))
    });
    refused_call(
        "output: must be three or four floats per vertex, found three i16",
        |_, memory| {
            Transform::normals(&IDENTITY)?
                .apply(fine, Output::strided(memory, Format::Snorm16x3.at(0)))
        },
    );
}
