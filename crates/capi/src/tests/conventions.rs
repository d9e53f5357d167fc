//! Each API's own state.

use super::*;

#[test]
fn opengl_from_its_defaults_and_then_part_by_part() {
    let (handle, mut c_state) = (Handle::new(), made!(vertexlight_default_opengl_state()));
    let mut c_lights =
        [made!(vertexlight_default_opengl_light(0)), made!(vertexlight_default_opengl_light(1))];
    let (mut state, mut lights) =
        (opengl::State::default(), [opengl::Light::LIGHT0, opengl::Light::default()]);
    let shader = |state: &opengl::State, lights: [opengl::Light; 2]| {
        state.shader(&lights.map(Light::from), &IDENTITY).unwrap()
    };
    ok!(vertexlight_shader_set_opengl(handle.0, &c_state, c_lights.as_ptr(), 2));
    handle.matches(&shader(&state, lights));

    // Each face takes its own material, and leaves the other's.
    const FRONT: u32 = 0x0404;
    const BACK: u32 = 0x0405;
    const FRONT_AND_BACK: u32 = 0x0408;
    (c_state.front.ambient, c_state.back.emission, state.back.emission) = (RGBA, RGBA, RGBA);
    ok!(vertexlight_shader_set_opengl_materials(handle.0, BACK, &c_state));
    handle.matches(&shader(&state, lights));
    (c_state.back.diffuse, state.front.ambient) = (RGBA, RGBA);
    ok!(vertexlight_shader_set_opengl_materials(handle.0, FRONT, &c_state));
    handle.matches(&shader(&state, lights));

    c_state.color_material = 1;
    (state.color_material, state.back.diffuse) = (Some(Default::default()), RGBA);
    ok!(vertexlight_shader_set_opengl_materials(handle.0, FRONT_AND_BACK, &c_state));
    handle.matches(&shader(&state, lights));

    (
        c_lights[1].diffuse,
        c_lights[1].spot_cutoff_half_degrees,
        lights[1].diffuse,
        lights[1].spot_cutoff_half_degrees,
    ) = (RGBA, 80.0, RGBA, 80.0);
    ok!(vertexlight_opengl_light_set_position(
        &mut c_lights[1],
        RGBA.as_ptr(),
        TURNED.as_ptr().cast()
    ));
    ok!(vertexlight_opengl_light_set_spot_direction(
        &mut c_lights[1],
        [0.0, 0.0, -1.0].as_ptr(),
        TURNED.as_ptr().cast()
    ));
    lights[1].set_position(RGBA, &TURNED);
    lights[1].set_spot_direction([0.0, 0.0, -1.0], &TURNED);
    ok!(vertexlight_shader_set_opengl_light(handle.0, 1, &c_lights[1]));
    handle.matches(&shader(&state, lights));

    for (c_mode, mode) in [
        (0x0800, opengl::FogMode::Exp),
        (0x0801, opengl::FogMode::Exp2),
        (0x2601, opengl::FogMode::Linear),
    ] {
        ok!(vertexlight_shader_set_opengl(
            handle.0,
            &vertexlight_opengl_state { fog: 1, fog_mode: c_mode, ..c_state },
            c_lights.as_ptr(),
            2
        ));
        handle.fog_matches(&shader(&opengl::State { fog: true, fog_mode: mode, ..state }, lights));
    }
}

#[test]
fn gl_color_with_no_array() {
    let state = vertexlight_opengl_state {
        color_material: 1,
        current_color: [1.0, 0.0, 0.0, 0.5],
        ..made!(vertexlight_default_opengl_state())
    };
    let (handle, mut color) = (Handle::new(), [[9.0; 4]]);
    ok!(vertexlight_shader_set_opengl(handle.0, &state, &vertexlight_default_opengl_light(0), 1));
    handle.shade(1, &inputs()[..2], &[output(VERTEXLIGHT_OUT_COLOR, &mut color)]);
    assert_eq!(color, [[1.0, 0.0, 0.0, 0.5]]);
}

#[test]
fn direct3d_from_its_defaults_and_then_part_by_part() {
    let (handle, mut c_state, mut state) =
        (Handle::new(), made!(vertexlight_default_direct3d9_state()), direct3d9::State::default());
    let mut c_light = vertexlight_direct3d9_light {
        ambient: RGBA,
        ..made!(vertexlight_default_direct3d9_light())
    };
    let mut light = direct3d9::Light { ambient: RGBA, ..Default::default() };
    let shader = |state: &direct3d9::State, light: direct3d9::Light| {
        state.shader(&[light.into()], &IDENTITY).unwrap()
    };
    ok!(vertexlight_shader_set_direct3d9(handle.0, &c_state, &c_light, 1));
    handle.matches(&shader(&state, light));

    (c_state.view, c_state.fog_enable, c_state.range_fog_enable, c_state.fog_end) =
        (bytemuck::cast(TURNED), 1, 1, 9.0);
    (state.view, state.fog_enable, state.range_fog_enable, state.fog_end) =
        (TURNED, true, true, 9.0);
    for (c_mode, mode) in
        (1..).zip([direct3d9::FogMode::Exp, direct3d9::FogMode::Exp2, direct3d9::FogMode::Linear])
    {
        (c_state.fog_vertex_mode, state.fog_vertex_mode) = (c_mode, mode);
        ok!(vertexlight_shader_set_direct3d9(handle.0, &c_state, &c_light, 1));
        handle.fog_matches(&shader(&state, light));
    }

    c_state.material = vertexlight_direct3d9_material {
        ambient: RGBA,
        power: 3.0,
        ..made!(vertexlight_default_direct3d9_material())
    };
    (c_state.specular_enable, state.specular_enable) = (1, true);
    state.material = direct3d9::Material { ambient: RGBA, power: 3.0, ..Default::default() };
    ok!(vertexlight_shader_set_direct3d9_material(handle.0, &c_state));
    handle.matches(&shader(&state, light));

    (c_light.light_type, c_light.position, c_light.range, c_light.attenuation, c_light.specular) =
        (1, PLACE, 9.0, RGB, RGBA);
    (light.light_type, light.position, light.range, light.attenuation, light.specular) =
        (direct3d9::LightType::Point, PLACE, 9.0, RGB, RGBA);
    ok!(vertexlight_shader_set_direct3d9_light(handle.0, 0, &c_light));
    handle.matches(&shader(&state, light));
}

#[test]
fn unity_and_gltf() {
    let (handle, c_scene) =
        (Handle::new(), vertexlight_scene { viewer: PLACE, ..Default::default() });
    let surface = vertexlight_unity_surface {
        albedo: RGB,
        specular: 0.1,
        gloss: 0.5,
        is_blinn_phong: 1,
        spec_color: RGBA,
        ..made!(vertexlight_default_unity_surface())
    };
    ok!(vertexlight_shader_set_unity_surface(handle.0, &surface));
    let material =
        unity::SurfaceOutput { albedo: RGB, specular: 0.1, gloss: 0.5, ..Default::default() }
            .blinn_phong(RGBA);
    let matches = |lights: &[Light]| {
        handle.matches(
            &Shader::new(&Scene::new(lights, Viewer::at(PLACE)), &material, &IDENTITY).unwrap(),
        )
    };

    let (position, atten) = ([0.3, 0.4, 5.0, 1.0], [-1.0, 1.0, 0.0, 0.0]);
    let c_light = vertexlight_unity_light {
        position,
        color: RGBA,
        range: 9.0,
        matrix_v: bytemuck::cast(TURNED),
        ..made!(vertexlight_default_unity_light())
    };
    let c_lights = [VERTEXLIGHT_UNITY_FORWARD, VERTEXLIGHT_UNITY_POINT, VERTEXLIGHT_UNITY_VERTEX]
        .map(|kind| vertexlight_unity_light { kind, ..c_light });
    let lights = [
        unity::forward_light(position, RGBA),
        unity::point_light(position, RGBA, 9.0),
        unity::to_world(unity::vertex_light(position, RGBA, atten, [0.0; 4]), &TURNED),
    ];
    ok!(vertexlight_shader_set_unity(handle.0, &c_scene, c_lights.as_ptr(), 3));
    matches(&lights);

    let types = [gltf::LightType::Directional, gltf::LightType::Point, gltf::LightType::Spot];
    let c_nodes = [1, 2, 3].map(|light_type| vertexlight_gltf_light {
        world: bytemuck::cast(TURNED),
        ..made!(vertexlight_default_gltf_light(light_type))
    });
    let nodes = types.map(|light_type| gltf::Light::new(light_type).on_node(&TURNED));
    ok!(vertexlight_shader_set_gltf_light(handle.0, 1, &c_nodes[1]));
    matches(&[lights[0], nodes[1], lights[2]]);
    ok!(vertexlight_shader_set_gltf(handle.0, &c_scene, c_nodes.as_ptr(), 3));
    ok!(vertexlight_shader_set_unity_light(handle.0, 1, &c_lights[1]));
    matches(&[nodes[0], lights[1], nodes[2]]);
}
