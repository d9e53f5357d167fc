//! OpenGL's own state.

use lighting::opengl::{self, Face, FogMode, Mode};
use lighting::{Light, Part};

use super::header::*;
use super::shader::{CLight, handle, set_light, vertexlight_shader, with_lights};
use super::status::{MADE_BY_DEFAULT, Result, bad_enum, check_made, required, required_mut};

const STATE: &str = "OpenGL state";

// Each `GLenum` with what it stands for.
const FACES: [(u32, Face); 3] =
    [(0x0408, Face::FrontAndBack), (0x0404, Face::Front), (0x0405, Face::Back)];
const MODES: [(u32, Mode); 5] = [
    (0x1602, Mode::AmbientAndDiffuse),
    (0x1200, Mode::Ambient),
    (0x1201, Mode::Diffuse),
    (0x1202, Mode::Specular),
    (0x1600, Mode::Emission),
];
const FOG_MODES: [(u32, FogMode); 3] =
    [(0x0800, FogMode::Exp), (0x0801, FogMode::Exp2), (0x2601, FogMode::Linear)];

#[inline(always)]
fn decode<T: Copy>(field: &str, value: u32, table: &[(u32, T)]) -> Result<T> {
    table
        .iter()
        .find(|row| row.0 == value)
        .map(|row| row.1)
        .ok_or_else(|| bad_enum(STATE, field, value))
}

fn default_of<T: Default + PartialEq>(table: &[(u32, T)]) -> u32 {
    table.iter().find(|row| row.1 == T::default()).map_or(0, |row| row.0)
}

/// Converts a light either way.
macro_rules! light {
    ($from:expr => $($to:ident)::+ { $($rest:tt)* }) => {
        copy_fields!($from => $($to)::+ {
            ambient, diffuse, specular, position, spot_direction, spot_exponent, spot_cutoff_half_degrees,
            constant_attenuation, linear_attenuation, quadratic_attenuation; $($rest)*
        })
    };
}

/// Converts a material either way.
macro_rules! material {
    ($from:expr => $($to:ident)::+) => {
        copy_fields!($from => $($to)::+ { emission, ambient, diffuse, specular, shininess })
    };
}

impl CLight for vertexlight_opengl_light {
    #[inline(always)]
    fn convert(&self, part: Part) -> Result<Light> {
        check_made(part, "opengl_light", self.made_by_default, &self.reserved)?;
        Ok(light!(self => opengl::Light {}).into())
    }
}

impl vertexlight_opengl_state {
    /// It lends the result, so that the compiler need not build the parts that are not used.
    #[inline(always)]
    fn convert<T>(&self, then: impl FnOnce(&opengl::State) -> Result<T>) -> Result<T> {
        check_made(STATE, "opengl_state", self.made_by_default, &self.reserved)?;
        let face = decode("color_material_face", self.color_material_face, &FACES)?;
        let mode = decode("color_material_mode", self.color_material_mode, &MODES)?;
        let fog_mode = decode("fog_mode", self.fog_mode, &FOG_MODES)?;
        then(&copy_fields!(self => opengl::State {
            ambient, current_color, fog_start, fog_end, fog_density;
            local_viewer: self.local_viewer != 0,
            separate_specular: self.separate_specular != 0,
            normalize: self.normalize != 0,
            rescale_normal: self.rescale_normal != 0,
            clamp_vertex_color: self.clamp_vertex_color != 0,
            color_material: (self.color_material != 0).then_some((face, mode)),
            fog: self.fog != 0,
            fog_mode,
            front: material!(self.front => opengl::Material),
            back: material!(self.back => opengl::Material),
        }))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_opengl_light(index: u32) -> vertexlight_opengl_light {
    let light = if index == 0 { opengl::Light::LIGHT0 } else { opengl::Light::default() };
    light!(light => vertexlight_opengl_light { made_by_default: MADE_BY_DEFAULT, reserved: [0; _] })
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_opengl_material() -> vertexlight_opengl_material {
    material!(opengl::Material::default() => vertexlight_opengl_material)
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_opengl_state() -> vertexlight_opengl_state {
    let state = opengl::State::default();
    copy_fields!(state => vertexlight_opengl_state {
        ambient, current_color, fog_start, fog_end, fog_density;
        made_by_default: MADE_BY_DEFAULT,
        clamp_vertex_color: state.clamp_vertex_color.into(),
        color_material_face: default_of(&FACES),
        color_material_mode: default_of(&MODES),
        fog_mode: default_of(&FOG_MODES),
        front: vertexlight_default_opengl_material(),
        back: vertexlight_default_opengl_material(),
        ..Default::default()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_opengl_light_set_position(
    light: *mut vertexlight_opengl_light,
    position: *const f32,
    model_view: *const f32,
) -> vertexlight_status {
    entry! {
        let mut moved = opengl::Light::default();
        moved.set_position(*required("position", position.cast())?, required("model_view", model_view.cast())?);
        required_mut("light", light)?.position = moved.position;
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_opengl_light_set_spot_direction(
    light: *mut vertexlight_opengl_light,
    direction: *const f32,
    model_view: *const f32,
) -> vertexlight_status {
    entry! {
        let mut turned = opengl::Light::default();
        turned.set_spot_direction(*required("direction", direction.cast())?, required("model_view", model_view.cast())?);
        required_mut("light", light)?.spot_direction = turned.spot_direction;
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_opengl(
    shader: *mut vertexlight_shader,
    state: *const vertexlight_opengl_state,
    lights: *const vertexlight_opengl_light,
    light_count: usize,
) -> vertexlight_status {
    entry! {
        required("state", state)?.convert(|state| {
            let (shader, lights) = with_lights(shader, lights, light_count)?;
            Ok(state.apply(lights, shader)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_opengl_materials(
    shader: *mut vertexlight_shader,
    face: u32,
    state: *const vertexlight_opengl_state,
) -> vertexlight_status {
    entry! {
        let (shader, face) = (handle(shader)?, decode("face", face, &FACES)?);
        required("state", state)?.convert(|state| Ok(match face {
            Face::Front => shader.set_material(&state.front_material()),
            Face::Back => shader.set_back_material(Some(&state.back_material())),
            _ => state.apply_materials(shader),
        }?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_opengl_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const vertexlight_opengl_light,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_light(shader, index, light) }
}
