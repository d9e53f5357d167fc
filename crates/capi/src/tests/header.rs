//! The header against the library.

use super::*;

/// The two functions in an array must have one signature, or this does not compile.
macro_rules! declared_and_defined {
    ($($module:ident: $($function:ident)*,)*) => {
        [$($({
            let _ = [crate::header::$function, crate::$module::$function];
            stringify!($function)
        },)*)*]
    };
}

#[test]
fn every_declaration_has_its_definitions_signature() {
    let checked = declared_and_defined! {
        status: vertexlight_version vertexlight_last_error,
        shader: vertexlight_shader_new vertexlight_shader_free vertexlight_shader_set_model
            vertexlight_shader_set_projection vertexlight_default_fog vertexlight_shader_set_fog
            vertexlight_backend_name vertexlight_shader_set_backend,
        shade: vertexlight_shade
            vertexlight_par_shade vertexlight_transform,
        light: vertexlight_default_light vertexlight_shader_set_light,
        scene: vertexlight_default_scene vertexlight_shader_set_scene,
        material: vertexlight_default_material vertexlight_shader_set_material,
        opengl: vertexlight_default_opengl_light vertexlight_default_opengl_material
            vertexlight_default_opengl_state vertexlight_opengl_light_set_position
            vertexlight_opengl_light_set_spot_direction vertexlight_shader_set_opengl
            vertexlight_shader_set_opengl_materials vertexlight_shader_set_opengl_light,
        direct3d9: vertexlight_default_direct3d9_light vertexlight_default_direct3d9_material
            vertexlight_default_direct3d9_state vertexlight_shader_set_direct3d9
            vertexlight_shader_set_direct3d9_material vertexlight_shader_set_direct3d9_light,
        unity: vertexlight_default_unity_light vertexlight_default_unity_surface
            vertexlight_shader_set_unity vertexlight_shader_set_unity_light
            vertexlight_shader_set_unity_surface,
        gltf: vertexlight_default_gltf_light vertexlight_shader_set_gltf
            vertexlight_shader_set_gltf_light,
        wgsl: vertexlight_default_wgsl_interface vertexlight_wgsl_source
            vertexlight_wgsl_parameters,
    };
    assert_eq!(checked.len(), include_str!("../header.rs").matches("pub fn vertexlight_").count());
}

#[test]
fn the_version_is_the_crates() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(
        crate::status::vertexlight_version(),
        parts.fold(0, |version, part| 100 * version + part)
    );
}

/// Compiled programs rely on these. A new field takes its room from `reserved`.
#[test]
fn no_struct_changes_its_size() {
    let pointer = size_of::<usize>();
    let sizes = [
        (size_of::<vertexlight_fog>(), 32),
        (size_of::<vertexlight_input>(), 16 + 6 * pointer),
        (size_of::<vertexlight_output>(), 16 + 6 * pointer),
        (size_of::<vertexlight_light>(), 128),
        (size_of::<vertexlight_scene>(), 80 + 2 * pointer),
        (size_of::<vertexlight_material>(), 112),
        (size_of::<vertexlight_opengl_light>(), 112),
        (size_of::<vertexlight_opengl_state>(), 256),
        (size_of::<vertexlight_direct3d9_light>(), 104),
        (size_of::<vertexlight_direct3d9_state>(), 232),
        (size_of::<vertexlight_unity_light>(), 152),
        (size_of::<vertexlight_unity_surface>(), 72),
        (size_of::<vertexlight_gltf_light>(), 112),
        (size_of::<vertexlight_wgsl_interface>(), 64),
    ];
    assert_eq!(sizes.map(|size| size.0), sizes.map(|size| size.1));
}
