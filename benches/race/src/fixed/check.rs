//! Checking a contender's results against the f64 reference.

use anyhow::{Result, ensure};
use bytemuck::pod_read_unaligned;
use vertexlight::reference::{self, Side, Vertex};

use super::contenders::{Buffers, texture_coordinates};
use super::setup::Setup;
use super::states::option::*;
use super::states::{Set, Spec};

/// To `slack` times our contract's bound: at a thousand vertices spread over the mesh, at the
/// last, and wherever a colour differs from `agreed` by more than rounding.
pub fn check(
    spec: &Spec,
    setup: &Setup,
    model: &[[f32; 4]; 4],
    found: &Buffers,
    agreed: &Buffers,
    slack: f64,
) -> Result<()> {
    let lights = setup.our_lights(spec);
    let (reference, projection, fog) =
        (setup.reference(spec, &lights, model)?, setup.our_projection(spec), setup.our_fog());
    for index in 0..found.count {
        let [first, second] = colors(spec, found, index);
        let same = [first, second]
            .as_flattened()
            .iter()
            .zip(colors(spec, agreed, index).as_flattened())
            .all(|(a, b)| a.abs_diff(*b) <= 1);
        if same && index % found.count.div_ceil(1000) != 0 && index + 1 != found.count {
            continue;
        }
        let bytes = &found.vertices[index * spec.stride..][..spec.stride];
        let vertex = decode(spec, bytes);
        let [front, back] = [Side::Front, Side::Back].map(|side| reference.envelope(&vertex, side));
        let within = |found: &[u8], low: &[f64], high: &[f64]| {
            let margin = 0.5 / 255.0
                + slack * front.tolerance[..3].iter().fold(0.0, |most, &bound| bound.max(most));
            (0..found.len()).all(|i| {
                (low[i] - margin..=high[i] + margin).contains(&(f64::from(found[i]) / 255.0))
            })
        };
        let channels = if spec.has(N64) { 3 } else { 4 };
        let mut right = within(&first[..channels], &front.low.color, &front.high.color)
            && (!spec.has(SEPARATE)
                || within(&second[..3], &front.low.specular, &front.high.specular))
            && (!spec.has(TWO_SIDED) || within(&second, &back.low.color, &back.high.color));

        if spec.set == Set::WholeLoop {
            let result = &found.first[index * spec.result_size()..][..spec.result_size()];
            let floats =
                |at: usize| pod_read_unaligned::<[f32; 4]>(&result[at..at + 16]).map(f64::from);
            let near = |found: [f64; 4], exact: [f64; 4], scale: f64| {
                (0..4).all(|i| (found[i] - exact[i]).abs() <= slack * 2e-6 * scale)
            };
            let clip = reference.clip_position(&projection, &vertex);
            let window = reference::window_position(&projection, clip).unwrap_or_default();
            let factor = [reference::fog_factor(&fog, reference.fog_coordinate(&fog, &vertex))];
            let is_clip = |codes_at: usize| {
                near(floats(0), clip, clip[3])
                    && result[codes_at] == reference::clip_codes(&projection, floats(0))
            };
            right &= pod_read_unaligned::<[f32; 2]>(&result[result.len() - 8..])
                == texture_coordinates(spec, bytes);
            right &= match () {
                () if spec.has(SOFTWARE_GL) => is_clip(36) && near(floats(16), window, 640.0),
                () if spec.has(N64) => is_clip(20) && within(&first[3..], &factor, &factor),
                () => near(floats(0), window, 640.0) && within(&second[3..], &factor, &factor),
            };
        }
        ensure!(right, "vertex {index} is wrong: {first:?} and {second:?}, for {:?}", front.low);
    }
    Ok(())
}

fn colors(spec: &Spec, buffers: &Buffers, index: usize) -> [[u8; 4]; 2] {
    let word = |bytes: &[u8], at: usize| pod_read_unaligned(&bytes[at..at + 4]);
    let result = index * spec.result_size();
    match () {
        () if spec.has(IN_PLACE) => {
            [word(&buffers.vertices, index * spec.stride + spec.color_offset()), [0; 4]]
        }
        () if spec.has(SOFTWARE_GL) => [word(&buffers.first, result + 32), [0; 4]],
        () if spec.set == Set::WholeLoop => [16, 20].map(|at| word(&buffers.first, result + at)),
        () => [word(&buffers.first, result), buffers.second[index]],
    }
}

fn decode(spec: &Spec, bytes: &[u8]) -> Vertex {
    let position = match spec.has(N64) {
        true => pod_read_unaligned::<[i16; 3]>(&bytes[..6]).map(f32::from),
        false => pod_read_unaligned(&bytes[..12]),
    };
    let normal = match spec.has(N64 | SNORM8) {
        true => [12, 13, 14].map(|at| f32::from(bytes[at] as i8) / 127.0),
        false => pod_read_unaligned(&bytes[12..24]),
    };
    let mut vertex = Vertex::new(position, normal);
    vertex.colors[0] = spec
        .has(COLORS)
        .then(|| [0, 1, 2, 3].map(|i| f32::from(bytes[spec.color_offset() + i]) / 255.0));
    vertex
}
