//! glTF's own lights.

use lighting::gltf::{self, LightType};
use lighting::{IDENTITY, Light, Part};

use super::header::*;
use super::scene::set_scene;
use super::shader::{CLight, set_light, vertexlight_shader};
use super::status::{MADE_BY_DEFAULT, Result, check_made, choose};

impl CLight for vertexlight_gltf_light {
    fn convert(&self, part: Part) -> Result<Light> {
        check_made(part, "gltf_light", self.made_by_default, &self.reserved)?;
        let types = [LightType::Directional, LightType::Point, LightType::Spot];
        let light = copy_fields!(self => gltf::Light {
            color, intensity, inner_cone_half_radians, outer_cone_half_radians;
            light_type: choose(part, "light_type", self.light_type, VERTEXLIGHT_GLTF_DIRECTIONAL, &types)?,
            range: Some(self.range),
        });
        Ok(light.on_node(&bytemuck::cast(self.world)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_gltf_light(light_type: u32) -> vertexlight_gltf_light {
    copy_fields!(gltf::Light::new(LightType::Point) => vertexlight_gltf_light {
        color, intensity, inner_cone_half_radians, outer_cone_half_radians;
        made_by_default: MADE_BY_DEFAULT,
        light_type,
        world: bytemuck::cast(IDENTITY),
        ..Default::default()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_gltf(
    shader: *mut vertexlight_shader,
    scene: *const vertexlight_scene,
    lights: *const vertexlight_gltf_light,
    light_count: usize,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_scene(shader, scene, lights, light_count) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_gltf_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const vertexlight_gltf_light,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_light(shader, index, light) }
}
