//! Whether a view suits its place in a call.

use super::format::{Format, Handling};
use super::view::View;
use crate::error::Error;
use crate::stream::{Content, Stream};

/// Whether a view has a sound layout, `expected` elements, and a format that suits its content.
#[inline(always)]
pub(super) fn check<Access: Copy>(
    stream: Stream,
    content: Content,
    view: &View<'_, Access>,
    expected: usize,
) -> Result<(), Error> {
    use Format::{Bgra8, F32, F32x3, F32x4, Homogeneous, Rgba8, Sint16x3, Snorm8x3, Snorm16x3, U8};

    if let Some(flaw) = view.flaw() {
        return Err(Error::Layout { stream, flaw });
    }
    if let Some(len) = view.len().filter(|&len| len != expected) {
        return Err(Error::Length { stream, len, expected });
    }

    let (format, Handling { srgb, add, .. }) = (view.format(), view.handling);
    let (suits, expected) = match content {
        Content::Vectors => (
            matches!(format, F32x3 | F32x4 | Snorm8x3 | Snorm16x3 | Sint16x3 | Homogeneous),
            "float or signed integer vectors",
        ),
        Content::Colors => {
            (matches!(format, F32x3 | F32x4 | Rgba8 | Bgra8), "float or 8-bit colors")
        }
        Content::Factors => (format == F32, "one float per vertex"),
        Content::ColorResults => {
            (matches!(format, F32 | F32x3 | F32x4 | Rgba8 | Bgra8 | U8), "float or 8-bit colors")
        }
        Content::VectorResults => {
            (matches!(format, F32x3 | F32x4), "three or four floats per vertex")
        }
        Content::FourFloatResults => (format == F32x4, "four floats per vertex"),
        Content::FactorResults => (matches!(format, F32 | U8), "one float or one byte per vertex"),
        Content::Codes => (format == U8, "one byte per vertex"),
    };
    let added_to = add && stream.is_output();
    let (found, expected) = match content {
        _ if !suits => (format.name(), expected),
        _ if added_to && format.is_bytes() && !srgb => (format.name(), "floats to be added to"),
        _ if !srgb => return Ok(()),
        Content::ColorResults if added_to => ("sRGB", "linear to be added to"),
        Content::Colors | Content::ColorResults => return Ok(()),
        _ => ("sRGB", "linear"),
    };
    Err(Error::Format { stream, found, expected })
}
