//! The handle, and what every kind of state shares: matrices, fog, the backend and the lights.

use std::ffi::{CStr, c_char};

use lighting::{Backend, Fog, IDENTITY, Light, Material, Part, Projection, Scene, Shader, Viewer};

use super::header::*;
use super::status::{
    Result, check_pointer, check_reserved, choose, optional, required, required_mut, slice,
};

pub struct vertexlight_shader {
    pub(super) shader: Shader,
    /// Where an array of lights is converted.
    pub(super) lights: Vec<Light>,
}

/// One of the header's structs for a light.
pub(super) trait CLight {
    /// `part` is what an error calls it.
    fn convert(&self, part: Part) -> Result<Light>;
}

/// Converts an array of lights into the handle's storage.
///
/// # Safety
/// Each pointer is null, misaligned, or valid for its count during `'a`.
pub(super) unsafe fn with_lights<'a>(
    shader: *mut vertexlight_shader,
    given: *const impl CLight,
    count: usize,
) -> Result<(&'a mut Shader, &'a [Light])> {
    // SAFETY: passed on from the caller.
    let (vertexlight_shader { shader, lights }, given) =
        unsafe { (required_mut("shader", shader)?, slice("lights", given, count)?) };
    lights.clear();
    for (index, light) in given.iter().enumerate() {
        lights.push(light.convert(Part::Light(index))?);
    }
    Ok((shader, lights))
}

/// The whole of each `vertexlight_shader_set_*_light`.
///
/// # Safety
/// Each pointer is null, misaligned or valid.
#[inline(always)]
pub(super) unsafe fn set_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const impl CLight,
) -> vertexlight_status {
    entry! { Ok(handle(shader)?.set_light(index, &required("light", light)?.convert(Part::Light(index))?)?) }
}

/// # Safety
/// The pointer is null, misaligned, or valid during `'a`.
#[inline(always)]
pub(super) unsafe fn handle<'a>(shader: *mut vertexlight_shader) -> Result<&'a mut Shader> {
    // SAFETY: passed on from the caller.
    Ok(&mut unsafe { required_mut("shader", shader) }?.shader)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_new(
    created: *mut *mut vertexlight_shader,
) -> vertexlight_status {
    entry! {
        check_pointer("created", created)?;
        let shader = Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &Material::default(), &IDENTITY)?;
        created.write(Box::into_raw(Box::new(vertexlight_shader { shader, lights: Vec::with_capacity(8) })));
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_free(shader: *mut vertexlight_shader) {
    if !shader.is_null() {
        // SAFETY: it came from `vertexlight_shader_new`, and is not used again.
        drop(unsafe { Box::from_raw(shader) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_model(
    shader: *mut vertexlight_shader,
    model: *const f32,
    normal_matrix: *const f32,
) -> vertexlight_status {
    entry! {
        let (shader, model) = (handle(shader)?, required("model", model.cast())?);
        Ok(match optional("normal_matrix", normal_matrix.cast())? {
            Some(normal_matrix) => shader.set_model_and_normal_matrix(model, normal_matrix),
            None => shader.set_model(model),
        }?)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_projection(
    shader: *mut vertexlight_shader,
    clip_space: u32,
    projection: *const f32,
    viewport: *const f32,
) -> vertexlight_status {
    entry! {
        let matrix = required("projection", projection.cast())?;
        let spaces = [Projection::opengl(matrix), Projection::direct3d9(matrix)];
        let mut projection = choose(Part::Projection, "clip_space", clip_space, VERTEXLIGHT_CLIP_OPENGL, &spaces)?;
        if let Some(&[rectangle @ .., near, far]) = optional::<[f32; 6]>("viewport", viewport.cast())? {
            projection = projection.with_viewport(rectangle, [near, far]);
        }
        Ok(handle(shader)?.set_projection(&projection)?)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_fog() -> vertexlight_fog {
    vertexlight_fog { kind: VERTEXLIGHT_FOG_LINEAR, end: 1.0, density: 1.0, ..Default::default() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_fog(
    shader: *mut vertexlight_shader,
    fog: *const vertexlight_fog,
) -> vertexlight_status {
    entry! {
        let &vertexlight_fog { kind, start, end, density, by_distance, reserved } = required("fog", fog)?;
        check_reserved(Part::Fog, &reserved)?;
        let kinds = [Fog::linear(start, end), Fog::exponential(density), Fog::exponential_squared(density)];
        let fog = choose(Part::Fog, "kind", kind, VERTEXLIGHT_FOG_LINEAR, &kinds)?;
        Ok(handle(shader)?.set_fog(&if by_distance != 0 { fog.by_distance() } else { fog })?)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_backend_name(index: usize) -> *const c_char {
    let named = |backend: Backend| {
        [c"avx512", c"avx2", c"portable"]
            .into_iter()
            .find(|name| name.to_bytes() == backend.name().as_bytes())
    };
    Backend::available().nth(index).and_then(named).map_or(std::ptr::null(), CStr::as_ptr)
}

/// # Safety
/// The name is a C string, or null for the best.
#[inline]
pub(super) unsafe fn find_backend(name: *const c_char) -> Result<Backend> {
    if name.is_null() {
        return Ok(Backend::best());
    }
    // SAFETY: passed on from the caller.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let found = Backend::available().find(|backend| backend.name().as_bytes() == name);
    found.ok_or_else(|| {
        super::status::fail(
            VERTEXLIGHT_BAD_ENUM,
            format_args!("this CPU has no backend of that name"),
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_backend(
    shader: *mut vertexlight_shader,
    backend: *const c_char,
) -> vertexlight_status {
    entry! {
        handle(shader)?.set_backend(find_backend(backend)?);
        Ok(())
    }
}
