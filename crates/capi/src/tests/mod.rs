//! The C interface against the Rust one, called as the header declares it. `example/` calls it from C.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use lighting::*;

use crate::header::*;
use crate::shader::vertexlight_shader;

/// Calls a C function, and gives its status and message.
macro_rules! outcome {
    ($call:expr) => {{
        // SAFETY: every pointer is null, or to a live value with as many elements as its count.
        let status = unsafe { $call };
        (status, if status == VERTEXLIGHT_OK { String::new() } else { last_error() })
    }};
}

macro_rules! ok {
    ($call:expr) => {
        assert_eq!(outcome!($call), (VERTEXLIGHT_OK, String::new()))
    };
}

/// Calls a C function that takes no pointer.
macro_rules! made {
    ($function:ident($($argument:expr),*)) => {{
        // SAFETY: it only returns a value.
        unsafe { $function($($argument),*) }
    }};
}

mod conventions;
mod failures;
mod header;
mod order;
mod plain;
mod streams;

const POSITIONS: [[f32; 3]; 3] = [[0.1, 0.2, 0.0], [-0.6, 0.3, 0.2], [0.9, -0.8, 0.1]];
const NORMALS: [[f32; 3]; 3] = [[0.0, 0.1, 1.1], [0.5, 0.0, 0.7], [0.0, -0.9, -0.2]];
const COLORS: [[u8; 4]; 3] = [[200, 100, 50, 128], [10, 255, 90, 255], [77, 0, 255, 3]];
const PLACE: [f32; 3] = [0.3, 0.4, 2.0];
const RGBA: [f32; 4] = [0.9, 0.6, 0.3, 0.5];
const RGB: [f32; 3] = [0.9, 0.6, 0.3];
const GRAY: [f32; 3] = [0.2; 3];
const TURNED: [[f32; 4]; 4] =
    [[0.8, 0.0, -0.6, 0.0], [0.0, 1.0, 0.0, 0.0], [0.6, 0.0, 0.8, 0.0], [0.1, 0.2, 3.0, 1.0]];

fn last_error() -> String {
    // SAFETY: the message is a C string until this thread's next failure.
    unsafe { CStr::from_ptr(vertexlight_last_error()) }.to_str().unwrap().to_owned()
}

fn input<T>(role: u32, values: &[T], format: u32) -> vertexlight_input {
    vertexlight_input {
        role,
        format,
        data: values.as_ptr().cast(),
        stride: size_of::<T>(),
        ..Default::default()
    }
}

fn output(role: u32, values: &mut [[f32; 4]]) -> vertexlight_output {
    output_at(role, VERTEXLIGHT_FORMAT_F32X4, values.as_mut_ptr().cast(), 16)
}

fn inputs() -> [vertexlight_input; 6] {
    [
        input(VERTEXLIGHT_IN_POSITIONS, &POSITIONS, VERTEXLIGHT_FORMAT_F32X3),
        input(VERTEXLIGHT_IN_NORMALS, &NORMALS, VERTEXLIGHT_FORMAT_F32X3),
        input(VERTEXLIGHT_IN_COLORS, &COLORS, VERTEXLIGHT_FORMAT_RGBA8),
        vertexlight_input {
            flags: VERTEXLIGHT_FLAG_SRGB,
            ..input(VERTEXLIGHT_IN_SECOND_COLORS, &COLORS, VERTEXLIGHT_FORMAT_BGRA8)
        },
        vertexlight_input {
            stride: 0,
            flags: VERTEXLIGHT_FLAG_CONSTANT,
            ..input(VERTEXLIGHT_IN_SURFACE, &RGBA, VERTEXLIGHT_FORMAT_F32X4)
        },
        input(VERTEXLIGHT_IN_OCCLUSION, &RGB, VERTEXLIGHT_FORMAT_F32),
    ]
}

/// What [`inputs`] describes.
fn vertices() -> Vertices<'static> {
    Vertices::new(Input::packed(&POSITIONS), Input::packed(&NORMALS))
        .with_colors(Input::rgba8(&COLORS))
        .with_second_colors(Input::bgra8(&COLORS).with_srgb())
        .with_surface(Input::constant(RGBA))
        .with_occlusion(Input::scalars(&RGB))
}

fn white(scene: &Scene<'_>) -> Shader {
    Shader::new(scene, &Material::default(), &IDENTITY).unwrap()
}

struct Handle(*mut vertexlight_shader);

impl Handle {
    fn new() -> Self {
        let mut shader = null_mut();
        ok!(vertexlight_shader_new(&mut shader));
        Self(shader)
    }

    fn shade(
        &self,
        count: usize,
        inputs: &[vertexlight_input],
        outputs: &[vertexlight_output],
    ) -> (u32, String) {
        outcome!(vertexlight_shade(
            self.0,
            count,
            inputs.as_ptr(),
            inputs.len(),
            outputs.as_ptr(),
            outputs.len(),
            null_mut()
        ))
    }

    /// Every colour, through both interfaces, has the same bits.
    #[track_caller]
    fn matches(&self, shader: &Shader) {
        let [mut found, mut expected] = [[[[0.0; 4]; 3]; 4]; 2];
        let outputs = Vec::from_iter(
            (VERTEXLIGHT_OUT_COLOR..).zip(&mut found).map(|(role, values)| output(role, values)),
        );
        assert_eq!(self.shade(3, &inputs(), &outputs), (VERTEXLIGHT_OK, String::new()));

        let [color, specular, back, back_specular] =
            expected.each_mut().map(|values| Output::packed4(values));
        let outputs = Outputs::new(color)
            .with_specular(specular)
            .with_back(back)
            .with_back_specular(back_specular);
        shader.shade(vertices(), outputs).unwrap();
        assert_eq!(found, expected);
        assert!(found[0].iter().any(|color| color[0] > 0.0));
    }

    /// Likewise the fog factors.
    #[track_caller]
    fn fog_matches(&self, shader: &Shader) {
        let [mut found, mut expected] = [[9.0_f32; 3]; 2];
        let fog =
            output_at(VERTEXLIGHT_OUT_FOG, VERTEXLIGHT_FORMAT_F32, found.as_mut_ptr().cast(), 4);
        assert_eq!(self.shade(3, &inputs(), &[fog]), (VERTEXLIGHT_OK, String::new()));
        shader
            .shade(vertices(), Outputs::default().with_fog(Output::scalars(&mut expected)))
            .unwrap();
        assert_eq!(found, expected);
        assert!(found.iter().any(|&factor| 0.0 < factor && factor < 1.0), "{found:?}");
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: made by `new`, and dropped once.
        unsafe { vertexlight_shader_free(self.0) }
    }
}

fn output_at(
    role: u32,
    format: u32,
    data: *mut std::ffi::c_void,
    stride: usize,
) -> vertexlight_output {
    vertexlight_output { role, format, data, stride, ..Default::default() }
}
