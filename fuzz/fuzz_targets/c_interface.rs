//! Any sequence of C calls, with any numbers, enum values and null pointers.

#![no_main]

// The C library has no rlib to link, so its source is compiled in.
#[path = "../../crates/capi/src/lib.rs"]
#[allow(dead_code)]
mod capi;

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use capi::conventions::*;
use capi::scene::*;
use capi::shader::*;
use capi::status::*;
use capi::streams::*;
use capi::wgsl::*;
use vertexlight_testkit::Dice;

/// A struct of 32-bit fields. Those at `enums` are small integers, and the others floats.
fn words<T: Copy>(dice: &mut Dice<'_>, enums: &[usize]) -> T {
    let word = |index| match (enums.contains(&index), dice.one_in(200)) {
        (_, true) => dice.bits(),
        (true, _) => dice.pick(&[0, 1, 2, 1, 2, 3, 4, 7, 0x0408, 0x1602]),
        (false, _) => dice.between(0.0, 2.0).to_bits(),
    };
    let words: Vec<u32> = (0..size_of::<T>() / 4).map(word).collect();
    // SAFETY: every `T` here is `repr(C)` with only `u32` and `f32` fields.
    unsafe { words.as_ptr().cast::<T>().read() }
}

fn maybe<T>(dice: &mut Dice<'_>, value: &T) -> *const T {
    if dice.one_in(12) { null() } else { value }
}

/// Buffers of exactly the size that their stream needs, for the sanitizer to watch.
#[derive(Default)]
struct Buffers(Vec<Vec<u8>>, Vec<Vec<f32>>);

impl Buffers {
    fn output(
        &mut self,
        dice: &mut Dice<'_>,
        count: usize,
        formats: &[u32],
        wanted: bool,
    ) -> vertexlight_output {
        if !wanted {
            return vertexlight_output::default();
        }
        let format = if dice.one_in(30) { dice.below(10) as u32 } else { dice.pick(formats) };
        let size = [12, 16, 4, 4, 4, 3, 6].get(format as usize).copied().unwrap_or(0);
        let stride =
            if dice.one_in(30) { dice.below(8) } else { size + dice.pick(&[0, 1, 20, 70]) };
        self.0.push(vec![0x3E; count.checked_sub(1).map_or(0, |last| last * stride + size)]);
        let data = self.0.last_mut().expect("just pushed").as_mut_ptr().cast();
        let planes = [(); 4].map(|()| {
            self.1.push(vec![0.5; count]);
            if dice.one_in(60) {
                null_mut()
            } else {
                self.1.last_mut().expect("just pushed").as_mut_ptr()
            }
        });
        let flags = if dice.one_in(8) { dice.below(9) as u32 } else { 0 };
        vertexlight_output {
            data: if dice.one_in(60) { null_mut() } else { data },
            stride,
            format,
            flags,
            planes,
        }
    }

    fn input(
        &mut self,
        dice: &mut Dice<'_>,
        count: usize,
        formats: &[u32],
        wanted: bool,
    ) -> vertexlight_input {
        let vertexlight_output { data, stride, format, flags, planes } =
            self.output(dice, count, formats, wanted);
        vertexlight_input {
            data,
            stride,
            format,
            flags,
            planes: planes.map(<*mut f32>::cast_const),
        }
    }
}

const VECTORS: &[u32] = &[0, 1, 5, 6, 7, 8];
const COLORS: &[u32] = &[0, 1, 3, 4, 7, 8];

unsafe fn shade(dice: &mut Dice<'_>, shader: *mut vertexlight_shader) -> vertexlight_status {
    let (count, mut buffers) = (dice.below(300), Buffers::default());
    let [positions, normals] = [(); 2].map(|()| buffers.input(dice, count, VECTORS, true));
    let wanted = [(); 7].map(|()| dice.one_in(4));
    let [colors, second_colors, surface] =
        [0, 1, 2].map(|i| buffers.input(dice, count, COLORS, wanted[i]));
    let occlusion = buffers.input(dice, count, &[2], wanted[3]);
    let [color, specular, back, back_specular] =
        [true, wanted[4], wanted[5], wanted[6]].map(|on| buffers.output(dice, count, COLORS, on));
    let vertices =
        vertexlight_vertices { positions, normals, colors, second_colors, surface, occlusion };
    let (outputs, before) = (
        vertexlight_outputs { color, specular, back, back_specular },
        (buffers.0.clone(), buffers.1.clone()),
    );
    let matrix = lighting::IDENTITY.as_ptr().cast();
    // SAFETY: each stream has `count` elements, or is null.
    let status = unsafe {
        match dice.below(6) {
            4 => {
                vertexlight_transform_normals(matrix, count, maybe(dice, &normals), &color, null())
            }
            5 => vertexlight_transform_clip_positions(
                matrix,
                count,
                &positions,
                maybe(dice, &color),
                null(),
            ),
            3 => {
                vertexlight_par_shade(shader, count, maybe(dice, &vertices), maybe(dice, &outputs))
            }
            _ => vertexlight_shade(shader, count, maybe(dice, &vertices), maybe(dice, &outputs)),
        }
    };
    assert!(status == VERTEXLIGHT_OK || before == (buffers.0, buffers.1), "a failed call wrote");
    status
}

unsafe fn call(dice: &mut Dice<'_>, shader: *mut vertexlight_shader) -> vertexlight_status {
    let count = dice.below(3);
    // SAFETY: each pointer is null, or to a live value with at least `count` elements.
    unsafe {
        match dice.below(11) {
            0 => {
                let lights: [vertexlight_light; 2] = [(); 2].map(|()| words(dice, &[0, 17, 19]));
                let (unity, gltf, harmonics): (_, _, [f32; 28]) =
                    (words(dice, &[0]), words(dice, &[0]), words(dice, &[]));
                let [unity_light_count, gltf_light_count] = [(); 2].map(|()| dice.below(2));
                let [viewer_is_direction, harmonics_kind, normals, specular, clamp, cap_diffuse] =
                    [2, 6, 4, 4, 2, 2].map(|end| dice.below(end) as u32);
                let scene = vertexlight_scene {
                    lights: maybe(dice, &lights).cast(),
                    light_count: count,
                    unity_lights: maybe(dice, &unity),
                    unity_light_count,
                    gltf_lights: maybe(dice, &gltf),
                    gltf_light_count,
                    viewer: words(dice, &[]),
                    viewer_is_direction,
                    ambient: words(dice, &[]),
                    harmonics_kind,
                    harmonics: maybe(dice, &harmonics).cast(),
                    normals,
                    specular,
                    clamp,
                    cap_diffuse,
                };
                vertexlight_shader_set_scene(shader, maybe(dice, &scene))
            }
            1 => {
                let [front, back] = [(); 2].map(|()| words(dice, &[0, 15, 16, 17, 18, 19, 20]));
                vertexlight_shader_set_material(shader, maybe(dice, &front), maybe(dice, &back))
            }
            2 => {
                let model: [[f32; 4]; 4] =
                    [0.0, 0.0, 0.0, 1.0].map(|w| dice.vector(2.0).extend(w).into());
                let normals: [f32; 9] = words(dice, &[]);
                vertexlight_shader_set_model(
                    shader,
                    maybe(dice, &model).cast(),
                    dice.pick(&[null(), normals.as_ptr()]),
                )
            }
            3 => {
                let (state, lights) = (
                    words(dice, &[4, 5, 6, 7, 8, 9, 10, 11]),
                    [(); 2].map(|()| words::<vertexlight_opengl_light>(dice, &[])),
                );
                vertexlight_shader_set_opengl(
                    shader,
                    maybe(dice, &state),
                    maybe(dice, &lights).cast(),
                    count,
                )
            }
            4 => {
                let (state, lights) = (
                    words(dice, &[1, 2, 3, 4, 5, 6, 7, 8]),
                    [(); 2].map(|()| words::<vertexlight_direct3d9_light>(dice, &[0])),
                );
                vertexlight_shader_set_direct3d9(
                    shader,
                    maybe(dice, &state),
                    maybe(dice, &lights).cast(),
                    count,
                )
            }
            5 => vertexlight_shader_set_unity_surface(shader, &words(dice, &[9])),
            6 => vertexlight_shader_set_backend(shader, vertexlight_backend_name(count)),
            7 => {
                let mut size = dice.below(1 << 15);
                let mut buffer = vec![0_u8; size];
                let (to, interface) =
                    (buffer.as_mut_ptr(), words(dice, &[0, 1, 2, 3, 4, 5, 6, 7, 8]));
                if dice.one_in(2) {
                    vertexlight_wgsl_source(shader, maybe(dice, &interface), to.cast(), &mut size)
                } else {
                    vertexlight_wgsl_parameters(shader, to.cast(), &mut size)
                }
            }
            _ => shade(dice, shader),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (dice, mut shader) = (&mut Dice::wild(bytes), null_mut());
    // SAFETY: the shader is made here, used in between, and destroyed once.
    unsafe {
        assert_eq!(vertexlight_shader_create(&mut shader), VERTEXLIGHT_OK);
        for _ in 0..dice.below(10) {
            let target = if dice.one_in(40) { null_mut() } else { shader };
            let status = call(dice, target);
            assert_ne!(status, VERTEXLIGHT_INTERNAL_ERROR);
            assert!(
                status == VERTEXLIGHT_OK || !CStr::from_ptr(vertexlight_last_error()).is_empty()
            );
        }
        vertexlight_shader_destroy(shader);
    }
});
