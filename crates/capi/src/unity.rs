//! Unity's own shader variables.

use lighting::{IDENTITY, Light, Part, unity};

use super::header::*;
use super::scene::set_scene;
use super::shader::{CLight, handle, set_light, vertexlight_shader};
use super::status::{Result, bad_enum, check_reserved, required};

impl CLight for vertexlight_unity_light {
    fn convert(&self, part: Part) -> Result<Light> {
        let Self { kind, position, color, range, atten, spot_direction, matrix_v, reserved } =
            *self;
        check_reserved(part, &reserved)?;
        let given = |field: &str, values: &[f32]| {
            ensure!(
                values.iter().any(|&value| value != 0.0),
                VERTEXLIGHT_BAD_PARAMETER,
                "{part}: its kind needs {field}, which is 0"
            );
            Ok(())
        };
        match kind {
            VERTEXLIGHT_UNITY_FORWARD => Ok(unity::forward_light(position, color)),
            VERTEXLIGHT_UNITY_POINT => {
                given("range", &[range]).map(|()| unity::point_light(position, color, range))
            }
            VERTEXLIGHT_UNITY_VERTEX => {
                given("matrix_v", &matrix_v)?;
                // A slot that no light uses is black, and its other values mean nothing.
                if color[..3] != [0.0; 3] {
                    given("atten", &atten)?;
                }
                Ok(unity::to_world(
                    unity::vertex_light(position, color, atten, spot_direction),
                    &bytemuck::cast(matrix_v),
                ))
            }
            other => Err(bad_enum(part, "kind", other)),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_unity_light() -> vertexlight_unity_light {
    vertexlight_unity_light {
        kind: VERTEXLIGHT_UNITY_FORWARD,
        position: [0.0, 0.0, 1.0, 0.0],
        color: [1.0; 4],
        atten: [-1.0, 1.0, 0.0, 0.0],
        matrix_v: bytemuck::cast(IDENTITY),
        ..Default::default()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_unity_surface() -> vertexlight_unity_surface {
    vertexlight_unity_surface::default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_unity(
    shader: *mut vertexlight_shader,
    scene: *const vertexlight_scene,
    lights: *const vertexlight_unity_light,
    light_count: usize,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_scene(shader, scene, lights, light_count) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_unity_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const vertexlight_unity_light,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_light(shader, index, light) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_unity_surface(
    shader: *mut vertexlight_shader,
    surface: *const vertexlight_unity_surface,
) -> vertexlight_status {
    entry! {
        let given = required("surface", surface)?;
        check_reserved("surface", &given.reserved)?;
        let surface = copy_fields!(given => unity::SurfaceOutput { albedo, emission, specular, gloss, alpha });
        let material = if given.is_blinn_phong != 0 { surface.blinn_phong(given.spec_color) } else { surface.lambert() };
        Ok(handle(shader)?.set_materials(&material, None)?)
    }
}
