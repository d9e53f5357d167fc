//! The functions.
//!
//! Each body is one `unsafe` block, for one reason: C vouches for the pointers that it passes, and
//! those that are null or misaligned are refused before use.

use std::ffi::{CStr, c_char};

use lighting::{Backend, IDENTITY, Light, Material, Scene, Shader, Transform, Viewer};

use super::conventions::*;
use super::scene::{refill, vertexlight_material, vertexlight_scene};
use super::status::{Failure, Result, guard, optional, required, slice, vertexlight_status};
use super::streams::{
    Call, vertexlight_input, vertexlight_output, vertexlight_outputs, vertexlight_vertices,
};

/// A scene, a material and a matrix, prepared. Keep one and change it between draws: nothing
/// allocates then, unless a scene has more than 8 lights and more than any before it. Any number
/// of threads may shade with it while none changes it.
pub struct vertexlight_shader {
    pub(super) shader: Shader,
    /// Where a scene's lights are converted.
    lights: Vec<Light>,
}

/// Runs a function's body, with its one reason for being unsafe.
macro_rules! entry {
    ($($body:tt)*) => {
        // SAFETY: see the module's comment.
        guard(|| unsafe { $($body)* })
    };
}
pub(super) use entry;

unsafe fn handle<'a>(shader: *mut vertexlight_shader) -> Result<&'a mut vertexlight_shader> {
    // SAFETY: passed on from the caller.
    unsafe { shader.as_mut() }.ok_or(Failure::Pointer("shader"))
}

/// A shader with no lights, a white Lambert material and the identity matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_create(
    created: *mut *mut vertexlight_shader,
) -> vertexlight_status {
    entry! {
        required("created", created.cast::<std::mem::MaybeUninit<usize>>())?;
        let shader = Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &Material::lambert([1.0; 3]), &IDENTITY)?;
        created.write(Box::into_raw(Box::new(vertexlight_shader { shader, lights: Vec::with_capacity(8) })));
        Ok(())
    }
}

/// Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_destroy(shader: *mut vertexlight_shader) {
    if !shader.is_null() {
        // SAFETY: it came from `vertexlight_shader_create`, and is not used again.
        drop(unsafe { Box::from_raw(shader) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_scene(
    shader: *mut vertexlight_shader,
    scene: *const vertexlight_scene,
) -> vertexlight_status {
    entry! {
        let vertexlight_shader { shader, lights } = handle(shader)?;
        Ok(shader.set_scene(&required("scene", scene)?.convert(lights)?)?)
    }
}

/// `back` lights the back outputs. If it is null they use `front`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_material(
    shader: *mut vertexlight_shader,
    front: *const vertexlight_material,
    back: *const vertexlight_material,
) -> vertexlight_status {
    entry! {
        let back = optional("back", back)?.map(vertexlight_material::convert).transpose()?;
        Ok(handle(shader)?.shader.set_materials(&required("front", front)?.convert()?, back.as_ref())?)
    }
}

/// `model` takes vertices into the space of the lights. `normal_matrix` is 9 floats, column by
/// column, or null for the model's inverse transpose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_model(
    shader: *mut vertexlight_shader,
    model: *const f32,
    normal_matrix: *const f32,
) -> vertexlight_status {
    entry! {
        let (shader, model) = (&mut handle(shader)?.shader, required("model", model.cast())?);
        Ok(match optional("normal_matrix", normal_matrix.cast())? {
            Some(normal_matrix) => shader.set_model_and_normal_matrix(model, normal_matrix),
            None => shader.set_model(model),
        }?)
    }
}

/// Sets the scene and both materials from OpenGL's state and its enabled lights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_opengl(
    shader: *mut vertexlight_shader,
    state: *const vertexlight_opengl_state,
    lights: *const vertexlight_opengl_light,
    light_count: usize,
) -> vertexlight_status {
    entry! {
        let (handle, state) = (handle(shader)?, required("state", state)?.convert()?);
        refill(&mut handle.lights, slice("lights", lights, light_count)?.iter().map(|light| Ok(light.convert())))?;
        Ok(state.apply(&handle.lights, &mut handle.shader)?)
    }
}

/// Sets the scene and the material from Direct3D's state and its enabled lights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_direct3d9(
    shader: *mut vertexlight_shader,
    state: *const vertexlight_direct3d9_state,
    lights: *const vertexlight_direct3d9_light,
    light_count: usize,
) -> vertexlight_status {
    entry! {
        let (handle, state) = (handle(shader)?, required("state", state)?.convert()?);
        refill(&mut handle.lights, slice("lights", lights, light_count)?.iter().map(|light| light.convert()))?;
        Ok(state.apply(&handle.lights, &mut handle.shader)?)
    }
}

/// Sets the material of both sides from a Unity surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_unity_surface(
    shader: *mut vertexlight_shader,
    surface: *const vertexlight_unity_surface,
) -> vertexlight_status {
    entry! { Ok(handle(shader)?.shader.set_materials(&required("surface", surface)?.convert(), None)?) }
}

/// The name of a backend that this CPU has, best first, or null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_backend_name(index: usize) -> *const c_char {
    let named = |backend: Backend| {
        [c"avx512", c"avx2", c"portable"]
            .into_iter()
            .find(|name| name.to_bytes() == backend.name().as_bytes())
    };
    Backend::available().nth(index).and_then(named).map_or(std::ptr::null(), CStr::as_ptr)
}

/// Null means the best.
unsafe fn find_backend(name: *const c_char) -> Result<Backend> {
    if name.is_null() {
        return Ok(Backend::best());
    }
    // SAFETY: passed on from the caller, and checked not to be null.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    Backend::available().find(|backend| backend.name().as_bytes() == name).ok_or(Failure::Backend)
}

/// Runs on the backend of that name, or for null on the best, as a new shader does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_backend(
    shader: *mut vertexlight_shader,
    backend: *const c_char,
) -> vertexlight_status {
    entry! {
        handle(shader)?.shader.set_backend(find_backend(backend)?);
        Ok(())
    }
}

/// Lights `count` vertices. With none, the streams are not looked at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shade(
    shader: *const vertexlight_shader,
    count: usize,
    vertices: *const vertexlight_vertices,
    outputs: *const vertexlight_outputs,
) -> vertexlight_status {
    entry! {
        let shader = &required("shader", shader)?.shader;
        let Some(call) = Call::new(count, vertices, outputs)? else { return Ok(()) };
        // A call of its own for the usual streams lets their views be built where they are read.
        if call.is_plain() {
            let (vertices, outputs) = call.plain_views();
            Ok(shader.shade(vertices, outputs)?)
        } else {
            let (vertices, outputs) = call.views();
            Ok(shader.shade(vertices, outputs)?)
        }
    }
}

/// vertexlight_shade, shared among threads where that is faster, with the same results. A shared
/// call allocates. The first starts a thread per core, or RAYON_NUM_THREADS of them, and they stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_par_shade(
    shader: *const vertexlight_shader,
    count: usize,
    vertices: *const vertexlight_vertices,
    outputs: *const vertexlight_outputs,
) -> vertexlight_status {
    entry! {
        let shader = &required("shader", shader)?.shader;
        let Some(call) = Call::new(count, vertices, outputs)? else { return Ok(()) };
        let (vertices, outputs) = call.views();
        Ok(shader.par_shade(vertices, outputs)?)
    }
}

unsafe fn apply(
    transform: Transform,
    backend: *const c_char,
    count: usize,
    input: *const vertexlight_input,
    output: *const vertexlight_output,
) -> Result {
    // SAFETY: passed on from the caller.
    unsafe {
        let (transform, input, output) = (
            transform.with_backend(find_backend(backend)?),
            required("input", input)?,
            required("output", output)?,
        );
        if count > 0 {
            input.check("input").and(output.check("output"))?;
            transform.apply(input.view(count), output.view(count))?;
        }
        Ok(())
    }
}

/// Unit normals, through the inverse transpose of `model`. `backend` is a name, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_transform_normals(
    model: *const f32,
    count: usize,
    input: *const vertexlight_input,
    output: *const vertexlight_output,
    backend: *const c_char,
) -> vertexlight_status {
    entry! { apply(Transform::normals(required("model", model.cast())?)?, backend, count, input, output) }
}

/// `mvp` times (x, y, z, 1), as four floats. `backend` is a name, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_transform_clip_positions(
    mvp: *const f32,
    count: usize,
    input: *const vertexlight_input,
    output: *const vertexlight_output,
    backend: *const c_char,
) -> vertexlight_status {
    entry! { apply(Transform::clip_positions(required("mvp", mvp.cast())?)?, backend, count, input, output) }
}
