//! Any sequence of C calls, with any numbers, enum values and null pointers.

#![no_main]

// The C library has no rlib to link, so its source is compiled in.
#[path = "../../crates/capi/src/lib.rs"]
#[allow(dead_code)]
mod capi;

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use capi::header::*;
use capi::shader::vertexlight_shader;
use vertexlight_testkit::Dice;

/// A struct of 32-bit fields, some of which become small integers, floats or any bits.
fn spoiled<T: Copy>(dice: &mut Dice<'_>, mut value: T) -> T {
    // SAFETY: every `T` here is `repr(C)` with only `u32` and `f32` fields.
    let words = unsafe {
        std::slice::from_raw_parts_mut((&raw mut value).cast::<u32>(), size_of::<T>() / 4)
    };
    for _ in 0..dice.below(6) {
        words[dice.below(words.len())] = match dice.below(9) {
            0..=3 => dice.between(0.0, 2.0).to_bits(),
            4..=7 => dice.pick(&[0, 1, 2, 1, 2, 3, 4, 7, 0x0404, 0x1200, 0x2601]),
            _ => dice.bits(),
        };
    }
    value
}

fn maybe<T>(dice: &mut Dice<'_>, value: &T) -> *const T {
    if dice.one_in(12) { null() } else { value }
}

/// Buffers of exactly the size that their stream needs, for the sanitizer to watch.
#[derive(Clone, Default, PartialEq)]
struct Buffers {
    bytes: Vec<Vec<u8>>,
    planes: Vec<Vec<f32>>,
    /// The call only lights interleaved vertices, which has a way of its own.
    is_usual: bool,
}

impl Buffers {
    fn output(&mut self, dice: &mut Dice<'_>, count: usize, role: u32) -> vertexlight_output {
        let formats: &[u32] = match role {
            VERTEXLIGHT_IN_POSITIONS | VERTEXLIGHT_IN_NORMALS if self.is_usual => &[2],
            _ if self.is_usual => &[4, 5],
            VERTEXLIGHT_IN_POSITIONS | VERTEXLIGHT_IN_NORMALS => &[2, 3, 7, 8, 9, 10, 65, 66],
            VERTEXLIGHT_IN_OCCLUSION => &[1],
            VERTEXLIGHT_IN_COLORS..=VERTEXLIGHT_IN_SURFACE => &[2, 3, 4, 5, 65, 66],
            VERTEXLIGHT_OUT_COLOR..=VERTEXLIGHT_OUT_BACK_SPECULAR => &[1, 2, 3, 4, 5, 6, 65, 66],
            VERTEXLIGHT_OUT_CLIP_POSITIONS => &[3, 66],
            VERTEXLIGHT_OUT_CLIP_CODES => &[6],
            VERTEXLIGHT_OUT_FOG => &[1, 6],
            _ => &[2, 3, 65, 66],
        };
        let format = if dice.one_in(60) { dice.below(12) as u32 } else { dice.pick(formats) };
        let flags = if dice.one_in(12) { dice.below(17) as u32 } else { 0 };
        let role = if dice.one_in(100) { dice.below(80) as u32 } else { role };
        let mut stream = vertexlight_output { role, format, flags, ..Default::default() };

        let size = [0, 4, 12, 16, 4, 4, 1, 3, 6, 6, 16].get(format as usize).copied();
        if size.is_none() != dice.one_in(100) {
            stream.planes = [(); 4].map(|()| {
                self.planes.push(vec![0.5; count]);
                if dice.one_in(100) {
                    null_mut()
                } else {
                    self.planes.last_mut().expect("just pushed").as_mut_ptr()
                }
            });
        }
        if let Some(size) = size.filter(|_| !dice.one_in(100)) {
            stream.stride = match flags & VERTEXLIGHT_FLAG_CONSTANT {
                _ if dice.one_in(60) => dice.below(8),
                0 => size + dice.pick(&[0, 1, 20, 70]),
                _ => 0,
            };
            self.bytes.push(vec![
                0x3E;
                count.checked_sub(1).map_or(0, |last| last * stream.stride + size)
            ]);
            stream.data = self.bytes.last_mut().expect("just pushed").as_mut_ptr().cast();
        }
        stream
    }

    fn input(&mut self, dice: &mut Dice<'_>, count: usize, role: u32) -> vertexlight_input {
        let vertexlight_output { role, format, data, stride, flags, reserved, planes } =
            self.output(dice, count, role);
        vertexlight_input {
            role,
            format,
            data,
            stride,
            flags,
            reserved,
            planes: planes.map(<*mut f32>::cast_const),
        }
    }
}

unsafe fn shade(dice: &mut Dice<'_>, shader: *mut vertexlight_shader) -> vertexlight_status {
    let (count, is_usual) = (dice.below(300), dice.one_in(4));
    let mut buffers = Buffers { is_usual, ..Default::default() };
    let last_input = if is_usual { VERTEXLIGHT_IN_COLORS } else { VERTEXLIGHT_IN_OCCLUSION };
    let last_output = if is_usual { VERTEXLIGHT_OUT_BACK } else { VERTEXLIGHT_OUT_FOG };
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for role in VERTEXLIGHT_IN_POSITIONS..=last_input {
        if if role <= VERTEXLIGHT_IN_NORMALS { !dice.one_in(8) } else { dice.one_in(4) } {
            inputs.push(buffers.input(dice, count, role));
        }
    }
    for role in VERTEXLIGHT_OUT_COLOR..=last_output {
        if dice.one_in(5) != (role == VERTEXLIGHT_OUT_COLOR) {
            outputs.push(buffers.output(dice, count, role));
        }
    }
    let (from, to) = dice.pick(&[
        (VERTEXLIGHT_IN_POSITIONS, VERTEXLIGHT_OUT_CLIP_POSITIONS),
        (VERTEXLIGHT_IN_NORMALS, VERTEXLIGHT_OUT_EYE_NORMALS),
    ]);
    let (from, to) = (buffers.input(dice, count, from), buffers.output(dice, count, to));
    let (before, mut summary) = (buffers.clone(), vertexlight_clip_summary::default());
    let summary = dice.pick(&[null_mut(), null_mut(), &raw mut summary]);
    // SAFETY: each stream has `count` elements, or is null.
    let status = unsafe {
        match dice.pick(&[
            Some(vertexlight_shade as unsafe extern "C" fn(_, _, _, _, _, _, _) -> _),
            Some(vertexlight_par_shade),
            None,
        ]) {
            Some(shade) => shade(
                shader,
                count,
                inputs.as_ptr(),
                inputs.len(),
                outputs.as_ptr(),
                outputs.len(),
                summary,
            ),
            None => vertexlight_transform(
                lighting::IDENTITY.as_ptr().cast(),
                count,
                maybe(dice, &from),
                maybe(dice, &to),
                null(),
            ),
        }
    };
    assert!(status == VERTEXLIGHT_OK || before == buffers, "a failed call wrote");
    status
}

unsafe fn call(dice: &mut Dice<'_>, shader: *mut vertexlight_shader) -> vertexlight_status {
    let (count, floats) = (dice.below(3), [(); 28].map(|()| dice.between(-2.0, 2.0)));
    let [viewer_is_direction, harmonics_kind, normals, specular, clamp, cap_diffuse] =
        [2, 6, 4, 4, 2, 2].map(|end| dice.below(end) as u32);
    let scene = vertexlight_scene {
        viewer: dice.vector(2.0).into(),
        viewer_is_direction,
        harmonics_kind,
        harmonics: if harmonics_kind == 0 { null() } else { maybe(dice, &floats).cast() },
        view: dice.pick(&[null(), floats.as_ptr()]),
        normals,
        specular,
        clamp,
        cap_diffuse,
        ..Default::default()
    };
    // Sets a state with its lights, or else one of those.
    macro_rules! set_lights {
        ($all:ident, $one:ident, $state:expr, $light:expr) => {{
            let (state, lights) = ($state, [(); 2].map(|()| spoiled(dice, $light)));
            match dice.one_in(3) {
                false => $all(shader, maybe(dice, &state), maybe(dice, &lights).cast(), count),
                true => $one(shader, count, maybe(dice, &lights[0])),
            }
        }};
    }
    // SAFETY: each pointer is null, or to a live value with at least `count` elements.
    unsafe {
        let (gl, d3d) = (
            spoiled(dice, vertexlight_default_opengl_state()),
            spoiled(dice, vertexlight_default_direct3d9_state()),
        );
        match dice.below(20) {
            0 => set_lights!(
                vertexlight_shader_set_scene,
                vertexlight_shader_set_light,
                scene,
                vertexlight_default_light()
            ),
            1 => set_lights!(
                vertexlight_shader_set_opengl,
                vertexlight_shader_set_opengl_light,
                gl,
                vertexlight_default_opengl_light(0)
            ),
            2 => set_lights!(
                vertexlight_shader_set_direct3d9,
                vertexlight_shader_set_direct3d9_light,
                d3d,
                vertexlight_default_direct3d9_light()
            ),
            3 => set_lights!(
                vertexlight_shader_set_unity,
                vertexlight_shader_set_unity_light,
                scene,
                vertexlight_default_unity_light()
            ),
            4 => set_lights!(
                vertexlight_shader_set_gltf,
                vertexlight_shader_set_gltf_light,
                scene,
                vertexlight_default_gltf_light(count as u32 + 1)
            ),
            5 => {
                let [front, back] = [(); 2].map(|()| spoiled(dice, vertexlight_default_material()));
                vertexlight_shader_set_material(shader, maybe(dice, &front), maybe(dice, &back))
            }
            6 => vertexlight_shader_set_opengl_materials(
                shader,
                0x0404 + count as u32 % 5,
                maybe(dice, &gl),
            ),
            7 => vertexlight_shader_set_direct3d9_material(shader, maybe(dice, &d3d)),
            8 => vertexlight_shader_set_unity_surface(
                shader,
                &spoiled(dice, vertexlight_default_unity_surface()),
            ),
            9 => {
                let model = spoiled(dice, lighting::IDENTITY);
                vertexlight_shader_set_model(
                    shader,
                    maybe(dice, &model).cast(),
                    dice.pick(&[null(), floats.as_ptr()]),
                )
            }
            10 | 11 => vertexlight_shader_set_projection(
                shader,
                count as u32,
                maybe(dice, &floats).cast(),
                maybe(dice, &floats).cast(),
            ),
            12 => vertexlight_shader_set_fog(shader, &spoiled(dice, vertexlight_default_fog())),
            13 => vertexlight_shader_set_backend(shader, vertexlight_backend_name(count)),
            14 => {
                let (mut size, interface) =
                    (dice.below(1 << 15), spoiled(dice, vertexlight_default_wgsl_interface()));
                let mut buffer = vec![0_u8; size];
                match dice.one_in(2) {
                    true => vertexlight_wgsl_source(
                        shader,
                        maybe(dice, &interface),
                        buffer.as_mut_ptr().cast(),
                        &mut size,
                    ),
                    false => vertexlight_wgsl_parameters(
                        shader,
                        &interface,
                        buffer.as_mut_ptr().cast(),
                        &mut size,
                    ),
                }
            }
            15 => {
                let set = if dice.one_in(2) {
                    vertexlight_opengl_light_set_position
                } else {
                    vertexlight_opengl_light_set_spot_direction
                };
                set(
                    &mut vertexlight_default_opengl_light(0),
                    maybe(dice, &floats).cast(),
                    maybe(dice, &floats).cast(),
                )
            }
            _ => shade(dice, shader),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (dice, mut shader) = (&mut Dice::wild(bytes), null_mut());
    // SAFETY: the shader is made here, used in between, and freed once.
    unsafe {
        assert_eq!(vertexlight_shader_new(&mut shader), VERTEXLIGHT_OK);
        for _ in 0..dice.below(12) {
            let target = if dice.one_in(40) { null_mut() } else { shader };
            let status = call(dice, target);
            assert_ne!(status, VERTEXLIGHT_INTERNAL_ERROR);
            assert!(
                status == VERTEXLIGHT_OK || !CStr::from_ptr(vertexlight_last_error()).is_empty()
            );
        }
        vertexlight_shader_free(shader);
    }
});
