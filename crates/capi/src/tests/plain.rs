//! Plain lights, scenes and materials.

use super::*;

#[test]
fn what_is_left_zero_is_as_in_rust() {
    let light = vertexlight_light {
        kind: VERTEXLIGHT_LIGHT_POINT,
        place: PLACE,
        color: RGB,
        attenuation: [1.0, 0.0, 0.0],
        ..Default::default()
    };
    let material = vertexlight_material {
        model: VERTEXLIGHT_MODEL_PHONG,
        diffuse: RGB,
        specular: GRAY,
        shininess: 4.0,
        ..Default::default()
    };
    let handle = Handle::new();
    ok!(vertexlight_shader_set_scene(
        handle.0,
        &vertexlight_scene { viewer: PLACE, ambient: GRAY, ..Default::default() },
        &light,
        1
    ));
    ok!(vertexlight_shader_set_material(handle.0, &material, null()));
    let lights = [Light::point(PLACE, RGB, Attenuation::NONE)];
    let scene = Scene::new(&lights, Viewer::at(PLACE)).with_ambient(GRAY);
    handle.matches(&Shader::new(&scene, &Material::phong(RGB, GRAY, 4.0), &IDENTITY).unwrap());
}

#[test]
fn the_defaults_are_rusts() {
    let handle = Handle::new();
    ok!(vertexlight_shader_set_scene(
        handle.0,
        &vertexlight_default_scene(),
        &vertexlight_default_light(),
        1
    ));
    ok!(vertexlight_shader_set_material(handle.0, &vertexlight_default_material(), null()));
    ok!(vertexlight_shader_set_fog(handle.0, &vertexlight_default_fog()));
    let mut shader = white(&Scene::new(
        &[Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])],
        Viewer::at([0.0; 3]),
    ));
    shader.set_fog(&Fog::linear(0.0, 1.0)).unwrap();
    handle.matches(&shader);
    handle.fog_matches(&shader);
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
    let plain = [
        (VERTEXLIGHT_LIGHT_POINT, VERTEXLIGHT_RANGE_NONE, Light::point(PLACE, RGB, open)),
        (
            VERTEXLIGHT_LIGHT_POINT,
            VERTEXLIGHT_RANGE_HARD,
            Light::point(PLACE, RGB, open.with_range(2.2)),
        ),
        (
            VERTEXLIGHT_LIGHT_POINT,
            VERTEXLIGHT_RANGE_SMOOTH,
            Light::point(PLACE, RGB, open.with_smooth_range(2.2)),
        ),
        (
            VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM,
            VERTEXLIGHT_RANGE_NONE,
            Light::directional_from(PLACE, RGB),
        ),
        (
            VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG,
            VERTEXLIGHT_RANGE_NONE,
            Light::directional_along(PLACE, RGB),
        ),
    ];
    let (handle, shiny) = (Handle::new(), Material::phong(RGB, RGB, 2.0));
    let material = vertexlight_material {
        model: VERTEXLIGHT_MODEL_PHONG,
        diffuse: RGB,
        specular: RGB,
        shininess: 2.0,
        ..Default::default()
    };
    ok!(vertexlight_shader_set_material(handle.0, &material, null()));
    ok!(vertexlight_shader_set_scene(
        handle.0,
        &vertexlight_scene { viewer: PLACE, ambient: GRAY, ..Default::default() },
        &vertexlight_default_light(),
        1
    ));
    for ((kind, range_kind, light), cone_kind) in
        plain.into_iter().flat_map(|light| (0..8).map(move |cone| (light, cone)))
    {
        let mut c_light = vertexlight_light {
            kind,
            place: PLACE,
            color: RGB,
            has_specular: 1,
            specular: GRAY,
            ambient: GRAY,
            attenuation: [0.1, 0.2, 0.3],
            attenuation_cap: 0.55,
            range_kind,
            range: if range_kind == VERTEXLIGHT_RANGE_NONE { 0.0 } else { 2.2 },
            ..Default::default()
        };
        let mut light = light.with_specular(GRAY).with_ambient(GRAY);
        if cone_kind != VERTEXLIGHT_CONE_NONE {
            (c_light.cone_kind, c_light.cone_axis, c_light.cone) = (cone_kind, axis, [a, b, c]);
            light = light.with_cone(axis, cones[cone_kind as usize - 1]);
        }
        ok!(vertexlight_shader_set_light(handle.0, 0, &c_light));
        handle.matches(
            &Shader::new(
                &Scene::new(&[light], Viewer::at(PLACE)).with_ambient(GRAY),
                &shiny,
                &IDENTITY,
            )
            .unwrap(),
        );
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
    let lights = [Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])];
    for step in 0..60_u32 {
        let (handle, pick) = (Handle::new(), |count: u32| step % count);
        let c_scene = vertexlight_scene {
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
            model: VERTEXLIGHT_MODEL_PHONG + pick(2),
            diffuse: RGB,
            has_alpha: 1,
            alpha: 0.5,
            specular: RGB,
            has_ambient: 1,
            ambient: GRAY,
            emissive: GRAY,
            shininess: pick(4) as f32,
            facing: 1 + pick(3),
            zero_to_the_zero_is_one: 1,
            diffuse_source: 1 + pick(5),
            emissive_source: VERTEXLIGHT_SOURCE_COLORS,
            ..Default::default()
        };
        ok!(vertexlight_shader_set_scene(handle.0, &c_scene, &vertexlight_default_light(), 1));
        ok!(vertexlight_shader_set_material(
            handle.0,
            &c_material,
            &vertexlight_default_material()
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
                .with_alpha(0.5)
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
        handle.matches(&shader.with_back_material(&Material::default()).unwrap());
    }
}

#[test]
fn every_kind_of_fog() {
    let (handle, mut shader) =
        (Handle::new(), white(&Scene::new(&[], Viewer::at([0.0; 3])).with_view(&TURNED)));
    ok!(vertexlight_shader_set_scene(
        handle.0,
        &vertexlight_scene { view: TURNED.as_ptr().cast(), ..Default::default() },
        null(),
        0
    ));
    for (kind, fog) in (VERTEXLIGHT_FOG_LINEAR..).zip([
        Fog::linear(1.0, 5.0),
        Fog::exponential(0.3),
        Fog::exponential_squared(0.3),
    ]) {
        for (by_distance, fog) in (0..).zip([fog, fog.by_distance()]) {
            ok!(vertexlight_shader_set_fog(
                handle.0,
                &vertexlight_fog {
                    kind,
                    start: 1.0,
                    end: 5.0,
                    density: 0.3,
                    by_distance,
                    ..Default::default()
                }
            ));
            shader.set_fog(&fog).unwrap();
            handle.fog_matches(&shader);
        }
    }
}

#[test]
fn wgsl_source_and_parameters() {
    let (handle, shader) = (Handle::new(), white(&Scene::new(&[], Viewer::at([0.0; 3]))));
    let (bound, plain) = (
        vertexlight_wgsl_interface {
            group: 1,
            binding: 2,
            ..made!(vertexlight_default_wgsl_interface())
        },
        wgsl::Interface::new(1, 2),
    );
    let interfaces = [
        (vertexlight_wgsl_interface { colors: 1, ..bound }, plain.with(Stream::Colors)),
        (
            vertexlight_wgsl_interface { second_colors: 1, ..bound },
            plain.with(Stream::SecondColors),
        ),
        (vertexlight_wgsl_interface { surface: 1, ..bound }, plain.with(Stream::Surface)),
        (vertexlight_wgsl_interface { occlusion: 1, ..bound }, plain.with(Stream::Occlusion)),
        (vertexlight_wgsl_interface { specular: 1, ..bound }, plain.with(Stream::SpecularOutput)),
        (vertexlight_wgsl_interface { back: 1, ..bound }, plain.with(Stream::BackOutput)),
        (
            vertexlight_wgsl_interface { back_specular: 1, ..bound },
            plain.with(Stream::BackSpecularOutput),
        ),
        (vertexlight_wgsl_interface { uniform_lights: 4, ..bound }, plain.with_uniform_lights(4)),
    ];
    for (c_interface, interface) in interfaces {
        let (program, mut size) = (wgsl::Program::new(&shader, interface), 0);
        ok!(vertexlight_wgsl_source(handle.0, &c_interface, null_mut(), &mut size));
        let mut text = vec![7_u8; size];
        ok!(vertexlight_wgsl_source(handle.0, &c_interface, text.as_mut_ptr().cast(), &mut size));
        assert_eq!(CStr::from_bytes_with_nul(&text).unwrap().to_str(), Ok(&*program.source()));

        let expected = program.parameters(&shader).unwrap();
        let (needed, short) = (expected.len(), expected.len() - 1);
        let (mut bytes, mut size) = (vec![7_u8; needed], short);
        assert_eq!(
            outcome!(vertexlight_wgsl_parameters(
                handle.0,
                &c_interface,
                bytes.as_mut_ptr().cast(),
                &mut size
            )),
            (VERTEXLIGHT_BAD_PARAMETER, format!("size must be at least {needed}, found {short}"))
        );
        assert_eq!(
            (&bytes, size),
            (&vec![7; needed], needed),
            "a short buffer receives only the size"
        );
        ok!(vertexlight_wgsl_parameters(
            handle.0,
            &c_interface,
            bytes.as_mut_ptr().cast(),
            &mut size
        ));
        assert_eq!(bytes, expected);
    }
}
