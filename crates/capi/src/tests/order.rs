//! Streams in the usual order take a shorter way. They must give what they do in any other order.

use super::*;

type Change = fn(&mut vertexlight_input, &mut vertexlight_output);

/// Each changes one input or one output, and most make the call fail.
const CHANGES: [Change; 17] = [
    |_, _| {},
    |input, _| input.role = VERTEXLIGHT_IN_SURFACE,
    |input, _| input.format = VERTEXLIGHT_FORMAT_SNORM8X3,
    |input, _| input.data = null(),
    |input, _| input.stride = 3,
    |input, _| input.stride = usize::MAX / 2,
    |input, _| input.flags = VERTEXLIGHT_FLAG_SRGB,
    |input, _| input.reserved[0] = 1,
    |input, _| input.planes[3] = RGBA.as_ptr(),
    |_, output| output.role = VERTEXLIGHT_OUT_BACK_SPECULAR,
    |_, output| output.format = VERTEXLIGHT_FORMAT_U8,
    |_, output| output.data = null_mut(),
    |_, output| output.stride = 3,
    |_, output| output.stride = usize::MAX / 2,
    |_, output| output.flags = VERTEXLIGHT_FLAG_KEEP_ALPHA,
    |_, output| output.reserved[0] = 1,
    |_, output| output.planes[0] = std::ptr::dangling_mut(),
];

const BYTE_ORDERS: [u32; 2] = [VERTEXLIGHT_FORMAT_RGBA8, VERTEXLIGHT_FORMAT_BGRA8];

/// One call, whose streams are in the usual order unless they are reversed.
#[derive(Clone, Copy, Debug)]
struct Draw {
    color_format: Option<u32>,
    second_role: Option<u32>,
    /// An index into [`CHANGES`].
    change: usize,
    /// Picks the stream that is changed, and the outputs' byte orders.
    which: usize,
}

impl Draw {
    /// Its status and message, and both outputs.
    fn run(self, handle: &Handle, is_reversed: bool) -> ((u32, String), [[[u8; 4]; 3]; 2]) {
        let (mut inputs, mut outputs, mut colors) =
            (inputs()[..2].to_vec(), Vec::new(), [[[7; 4]; 3]; 2]);
        inputs
            .extend(self.color_format.map(|format| input(VERTEXLIGHT_IN_COLORS, &COLORS, format)));
        let roles = [VERTEXLIGHT_OUT_COLOR].into_iter().chain(self.second_role);
        for (index, (role, colors)) in roles.zip(&mut colors).enumerate() {
            let format = BYTE_ORDERS[(index + self.which / 3) % 2];
            outputs.push(output_at(role, format, colors.as_mut_ptr().cast(), 4));
        }
        let (read, written) = (self.which % inputs.len(), self.which % outputs.len());
        CHANGES[self.change](&mut inputs[read], &mut outputs[written]);
        if is_reversed {
            inputs.reverse();
            outputs.reverse();
        }
        (handle.shade(3, &inputs, &outputs), colors)
    }
}

#[test]
fn the_order_of_the_streams_changes_no_result_and_no_error() {
    let (handle, mut state) = (Handle::new(), made!(vertexlight_default_opengl_state()));
    (state.color_material, state.separate_specular, state.front.specular) = (1, 1, RGBA);
    ok!(vertexlight_shader_set_opengl(handle.0, &state, &vertexlight_default_opengl_light(0), 1));

    for color_format in [None, Some(BYTE_ORDERS[0]), Some(BYTE_ORDERS[1])] {
        for second_role in [None, Some(VERTEXLIGHT_OUT_SPECULAR), Some(VERTEXLIGHT_OUT_BACK)] {
            for (change, which) in (0..6 * CHANGES.len()).map(|case| (case / 6, case % 6)) {
                let draw = Draw { color_format, second_role, change, which };
                let usual @ ((status, _), [front, _]) = &draw.run(&handle, false);
                assert_eq!(*usual, draw.run(&handle, true), "{draw:?}");
                assert!(change > 0 || *status == VERTEXLIGHT_OK && front[0] != front[1]);
            }
        }
    }
}
