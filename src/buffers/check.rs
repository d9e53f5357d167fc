//! Whether a view can serve as a stream.

use super::format::Format;
use super::view::{Storage, View};
use crate::error::{Error, Stream};

/// What a stream carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Factors,
    Vectors,
    Colors,
    VectorResults,
    ClipResults,
}

#[inline]
pub(crate) fn check_stream(
    stream: Stream,
    view: &View<'_>,
    content: Content,
    expected: usize,
) -> Result<(), Error> {
    // Planes and constants are floats, like the format with as many channels.
    let format = match (*view.storage(), view.channels()) {
        (Storage::Flawed(flaw), _) => return Err(Error::Layout { stream, flaw }),
        (Storage::Interleaved(_, format), _) => format,
        (_, 1) => Format::F32,
        (_, 3) => Format::F32x3,
        _ => Format::F32x4,
    };
    if let Some(len) = view.len().filter(|&len| len != expected) {
        return Err(Error::Length { stream, len, expected });
    }

    let floats = matches!(format, Format::F32x3 | Format::F32x4);
    let bytes = matches!(format, Format::Rgba8 | Format::Bgra8);
    let (fits, wanted) = match content {
        Content::Factors => (format == Format::F32, "one float per vertex"),
        Content::Vectors => (!bytes && format != Format::F32, "float or signed integer vectors"),
        Content::Colors => (floats || bytes, "float or 8-bit colors"),
        Content::VectorResults => (floats, "three or four floats per vertex"),
        Content::ClipResults => (format == Format::F32x4, "four floats per vertex"),
    };
    let handling = view.handling;
    let (found, expected) = if !fits {
        (describe(format), wanted)
    } else if handling.srgb && content != Content::Colors {
        ("sRGB", "linear")
    } else if handling.add && (bytes || handling.srgb) {
        (if bytes { describe(format) } else { "sRGB" }, "linear floats to be added to")
    } else {
        return Ok(());
    };
    Err(Error::Format { stream, found, expected })
}

fn describe(format: Format) -> &'static str {
    match format {
        Format::F32 => "one float",
        Format::F32x3 => "three floats",
        Format::F32x4 => "four floats",
        Format::Rgba8 => "RGBA8",
        Format::Bgra8 => "BGRA8",
        Format::Snorm8x3 => "three i8",
        Format::Snorm16x3 => "three i16",
    }
}
