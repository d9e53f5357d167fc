//! Direct3D 9's own state.

use lighting::direct3d9::{self, FogMode, LightType, Source};
use lighting::{Light, Part};

use super::header::*;
use super::shader::{CLight, handle, set_light, vertexlight_shader, with_lights};
use super::status::{MADE_BY_DEFAULT, Result, check_made, choose, required};

const STATE: &str = "Direct3D state";

// In the order of Direct3D's values, which for a light's type start at 1.
const LIGHT_TYPES: [LightType; 3] = [LightType::Point, LightType::Spot, LightType::Directional];
const SOURCES: [Source; 3] = [Source::Material, Source::Color1, Source::Color2];
const FOG_MODES: [FogMode; 4] = [FogMode::None, FogMode::Exp, FogMode::Exp2, FogMode::Linear];

fn index_of<T: PartialEq>(value: T, table: &[T]) -> u32 {
    table.iter().take_while(|&other| *other != value).count() as u32
}

/// Converts a light either way.
macro_rules! light {
    ($from:expr => $($to:ident)::+, $light_type:expr) => {
        copy_fields!($from => $($to)::+ {
            diffuse, specular, ambient, position, direction, range, falloff, attenuation,
            theta_full_radians, phi_full_radians; light_type: $light_type
        })
    };
}

impl CLight for vertexlight_direct3d9_light {
    #[inline(always)]
    fn convert(&self, part: Part) -> Result<Light> {
        Ok(light!(self => direct3d9::Light, choose(part, "light_type", self.light_type, 1, &LIGHT_TYPES)?).into())
    }
}

impl vertexlight_direct3d9_state {
    #[inline(always)]
    fn convert(&self) -> Result<direct3d9::State> {
        check_made(STATE, "direct3d9_state", self.made_by_default, &self.reserved)?;
        Ok(copy_fields!(self => direct3d9::State {
            ambient, fog_start, fog_end, fog_density;
            local_viewer: self.local_viewer != 0,
            specular_enable: self.specular_enable != 0,
            normalize_normals: self.normalize_normals != 0,
            color_vertex: self.color_vertex != 0,
            diffuse_source: choose(STATE, "diffuse_source", self.diffuse_source, 0, &SOURCES)?,
            specular_source: choose(STATE, "specular_source", self.specular_source, 0, &SOURCES)?,
            ambient_source: choose(STATE, "ambient_source", self.ambient_source, 0, &SOURCES)?,
            emissive_source: choose(STATE, "emissive_source", self.emissive_source, 0, &SOURCES)?,
            material: copy_fields!(self.material => direct3d9::Material { diffuse, ambient, specular, emissive, power }),
            view: bytemuck::cast(self.view),
            fog_enable: self.fog_enable != 0,
            range_fog_enable: self.range_fog_enable != 0,
            fog_vertex_mode: choose(STATE, "fog_vertex_mode", self.fog_vertex_mode, 0, &FOG_MODES)?,
            fog_table_mode: choose(STATE, "fog_table_mode", self.fog_table_mode, 0, &FOG_MODES)?,
        }))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_direct3d9_light() -> vertexlight_direct3d9_light {
    let light = direct3d9::Light::default();
    light!(light => vertexlight_direct3d9_light, 1 + index_of(light.light_type, &LIGHT_TYPES))
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_direct3d9_material() -> vertexlight_direct3d9_material {
    vertexlight_direct3d9_material::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_direct3d9_state() -> vertexlight_direct3d9_state {
    let state = direct3d9::State::default();
    copy_fields!(state => vertexlight_direct3d9_state {
        ambient, fog_start, fog_end, fog_density;
        made_by_default: MADE_BY_DEFAULT,
        local_viewer: state.local_viewer.into(),
        color_vertex: state.color_vertex.into(),
        diffuse_source: index_of(state.diffuse_source, &SOURCES),
        specular_source: index_of(state.specular_source, &SOURCES),
        view: bytemuck::cast(state.view),
        ..Default::default()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_direct3d9(
    shader: *mut vertexlight_shader,
    state: *const vertexlight_direct3d9_state,
    lights: *const vertexlight_direct3d9_light,
    light_count: usize,
) -> vertexlight_status {
    entry! {
        let (state, (shader, lights)) = (required("state", state)?.convert()?, with_lights(shader, lights, light_count)?);
        Ok(state.apply(lights, shader)?)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_direct3d9_material(
    shader: *mut vertexlight_shader,
    state: *const vertexlight_direct3d9_state,
) -> vertexlight_status {
    entry! { Ok(required("state", state)?.convert()?.apply_material(handle(shader)?)?) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_direct3d9_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const vertexlight_direct3d9_light,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_light(shader, index, light) }
}
