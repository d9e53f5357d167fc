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

#[test]
fn the_order_of_the_streams_changes_no_result_and_no_error() {
    let (handle, mut state) = (Handle::new(), made!(vertexlight_default_opengl_state()));
    (state.color_material, state.separate_specular, state.front.specular) = (1, 1, RGBA);
    ok!(vertexlight_shader_set_opengl(handle.0, &state, &vertexlight_default_opengl_light(0), 1));

    let orders = [VERTEXLIGHT_FORMAT_RGBA8, VERTEXLIGHT_FORMAT_BGRA8];
    let seconds = [None, Some(VERTEXLIGHT_OUT_SPECULAR), Some(VERTEXLIGHT_OUT_BACK)];
    for (read, second) in [None, Some(orders[0]), Some(orders[1])]
        .into_iter()
        .flat_map(|read| seconds.map(|second| (read, second)))
    {
        for (which, change) in
            (0..6).flat_map(|which| CHANGES.iter().enumerate().map(move |change| (which, change)))
        {
            let [usual, reversed] = [false, true].map(|is_reversed| {
                let (mut inputs, mut colors) = (inputs()[..2].to_vec(), [[[7_u8; 4]; 3]; 2]);
                inputs.extend(read.map(|format| input(VERTEXLIGHT_IN_COLORS, &COLORS, format)));
                let roles = [VERTEXLIGHT_OUT_COLOR].into_iter().chain(second).enumerate();
                let mut outputs =
                    Vec::from_iter(roles.zip(&mut colors).map(|((index, role), colors)| {
                        output_at(
                            role,
                            orders[(index + which / 3) % 2],
                            colors.as_mut_ptr().cast(),
                            4,
                        )
                    }));
                let (read, written) = (inputs.len(), outputs.len());
                change.1(&mut inputs[which % read], &mut outputs[which % written]);
                if is_reversed {
                    inputs.reverse();
                    outputs.reverse();
                }
                (
                    outcome!(vertexlight_shade(
                        handle.0,
                        3,
                        inputs.as_ptr(),
                        read,
                        outputs.as_ptr(),
                        written,
                        null_mut()
                    )),
                    colors,
                )
            });
            assert_eq!(
                usual, reversed,
                "{read:?} to {second:?}, with change {} to stream {which}",
                change.0
            );
            assert!(change.0 > 0 || usual.0.0 == VERTEXLIGHT_OK && usual.1[0][0] != usual.1[0][1]);
        }
    }
}
