//! The shortest way, for a call that only lights interleaved vertices.
//!
//! Its streams are positions, normals and perhaps colours, and then one or two outputs of bytes, in that
//! order. Each such list has a copy of the code, in which most checks fold away as they do for a caller
//! in Rust.

use lighting::{Format, Input, Output, Outputs, Shader, Stream, Vertices};

use super::header::*;
use super::status::Result;
use super::usual::SMALL;

/// Returns `None`, having done nothing, if the call has any other streams or a fault in them.
///
/// # Safety
/// Each stream's pointers are null, misaligned, or valid for `count` elements.
#[inline(always)]
pub(super) unsafe fn shade(
    shader: &Shader,
    count: usize,
    (inputs, outputs): (&[vertexlight_input], &[vertexlight_output]),
) -> Option<Result> {
    // SAFETY: passed on from the caller.
    unsafe {
        match (inputs, outputs) {
            ([p, n], [color]) => shade_these(shader, count, [p, n], None, color, None),
            ([p, n, c], [color]) => shade_these(shader, count, [p, n], Some(c), color, None),
            ([p, n], [color, second]) => {
                shade_these(shader, count, [p, n], None, color, Some(second))
            }
            ([p, n, c], [color, second]) => {
                shade_these(shader, count, [p, n], Some(c), color, Some(second))
            }
            _ => None,
        }
    }
}

/// # Safety
/// As [`shade`].
#[inline(always)]
unsafe fn shade_these(
    shader: &Shader,
    count: usize,
    [positions, normals]: [&vertexlight_input; 2],
    colors: Option<&vertexlight_input>,
    color: &vertexlight_output,
    second: Option<&vertexlight_output>,
) -> Option<Result> {
    let extras = positions.extras()
        | normals.extras()
        | color.extras()
        | colors.map_or(0, |colors| colors.extras())
        | second.map_or(0, |second| second.extras());
    if extras != 0 || !(1..SMALL).contains(&count) {
        return None;
    }
    let is_back = second.is_some_and(|second| second.role == VERTEXLIGHT_OUT_BACK);
    let second_role = if is_back { VERTEXLIGHT_OUT_BACK } else { VERTEXLIGHT_OUT_SPECULAR };

    // SAFETY: passed on from the caller. All are read before any is added, or the compiler would forget
    // what the checks have shown.
    let (positions, normals, colors, color, second) = unsafe {
        (
            positions.floats(VERTEXLIGHT_IN_POSITIONS, count)?,
            normals.floats(VERTEXLIGHT_IN_NORMALS, count)?,
            if let Some(colors) = colors {
                Some(colors.bytes(VERTEXLIGHT_IN_COLORS, count)?)
            } else {
                None
            },
            color.bytes(VERTEXLIGHT_OUT_COLOR, count)?,
            if let Some(second) = second { Some(second.bytes(second_role, count)?) } else { None },
        )
    };
    let (mut vertices, mut outputs) = (Vertices::default(), Outputs::default());
    vertices.set(Stream::Positions, positions);
    vertices.set(Stream::Normals, normals);
    if let Some(colors) = colors {
        vertices.set(Stream::Colors, colors);
    }
    outputs.set(Stream::Output, color);
    match second {
        Some(back) if is_back => outputs.set(Stream::BackOutput, back),
        Some(specular) => outputs.set(Stream::SpecularOutput, specular),
        None => {}
    }
    Some(shader.shade_by_ref(&vertices, &mut outputs, None).map_err(Into::into))
}

/// Each method gives a stream's view, if it has this role and a format of that kind.
///
/// # Safety
/// Its data is null, or valid for `count` elements during `'a`.
macro_rules! views {
    ($($c:ident => $view:ident: $($kind:ident = $($value:ident as $format:ident)|+),+;)*) => {$(
        impl $c {$(
            #[inline(always)]
            unsafe fn $kind<'a>(&self, role: u32, count: usize) -> Option<$view<'a>> {
                let format = match self.format {
                    $($value => Format::$format,)+
                    _ => return None,
                };
                if self.role != role || !self.holds(format) {
                    return None;
                }
                // SAFETY: passed on from the caller.
                Some(unsafe { $view::from_raw_parts(self.data.cast(), self.stride, count, format.at(0)) })
            }
        )+}
    )*};
}

views! {
    vertexlight_input => Input:
        floats = VERTEXLIGHT_FORMAT_F32X3 as F32x3,
        bytes = VERTEXLIGHT_FORMAT_RGBA8 as Rgba8 | VERTEXLIGHT_FORMAT_BGRA8 as Bgra8;
    vertexlight_output => Output:
        bytes = VERTEXLIGHT_FORMAT_RGBA8 as Rgba8 | VERTEXLIGHT_FORMAT_BGRA8 as Bgra8;
}
