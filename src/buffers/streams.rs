//! The streams of one call, checked.

use super::format::{Format, Handling};
use super::view::{Storage, View};
use super::{INPUTS, Outputs, STREAMS, Vertices};
use crate::error::{Error, Stream};

/// Indices into [`STREAMS`]. A call has few of the ten, so this is what its loops run over.
#[derive(Clone, Copy, Default)]
pub(super) struct StreamSet(u16);

impl StreamSet {
    #[inline]
    pub(super) fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }

    #[inline]
    pub(super) fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) {
        self.0 &= !(1 << index);
    }

    #[inline]
    pub(super) fn inputs(self) -> Self {
        Self(self.0 & ((1 << INPUTS) - 1))
    }

    #[inline]
    pub(super) fn outputs(self) -> Self {
        Self(self.0 >> INPUTS << INPUTS)
    }
}

impl Iterator for StreamSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// What a stream carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Factors,
    Vectors,
    Colors,
    VectorResults,
    ClipResults,
}

/// Streams that have one length, sound layouts, and formats that suit them.
#[derive(Clone, Copy)]
pub(crate) struct Streams<'a> {
    vertices: &'a Vertices<'a>,
    outputs: &'a Outputs<'a>,
    pub(super) present: StreamSet,
    pub(super) len: usize,
}

impl<'a> Streams<'a> {
    /// `results` is what the outputs carry.
    #[inline(always)]
    pub(crate) fn check(
        vertices: &'a Vertices<'a>,
        outputs: &'a Outputs<'a>,
        results: Content,
    ) -> Result<Self, Error> {
        let mut present = 0;
        for (index, view) in vertices.0.iter().enumerate() {
            present |= u16::from(view.is_some()) << index;
        }
        for (index, view) in outputs.0.iter().enumerate() {
            present |= u16::from(view.is_some()) << (INPUTS + index);
        }
        let streams = Self { vertices, outputs, present: StreamSet(present), len: outputs.len() };
        streams.check_each(results)?;
        Ok(streams)
    }

    #[inline]
    pub(crate) fn has(&self, stream: Stream) -> bool {
        self.present.contains(stream as usize)
    }

    /// Leaves out an input that nothing reads, so that it is not decoded.
    #[inline]
    pub(crate) fn ignore(&mut self, stream: Stream) {
        self.present.remove(stream as usize);
    }

    #[inline]
    pub(super) fn view(&self, index: usize) -> &'a View<'a> {
        let view =
            if index < INPUTS { &self.vertices.0[index] } else { &self.outputs.0[index - INPUTS] };
        view.as_ref().expect("only streams that are present are asked for")
    }

    #[inline]
    pub(super) fn overlaps_input_plane(&self, output: &View<'_>) -> bool {
        output.is_raw()
            && self.present.inputs().any(|index| output.shares_a_plane(self.view(index)))
    }

    fn check_each(&self, results: Content) -> Result<(), Error> {
        // Outputs go first: a flaw in the main one would otherwise show as an input's length.
        for index in self.present.outputs() {
            self.check_one(index, results)?;
        }
        for index in self.present.inputs() {
            let content = match STREAMS[index] {
                Stream::Positions | Stream::Normals => Content::Vectors,
                Stream::Occlusion => Content::Factors,
                _ => Content::Colors,
            };
            self.check_one(index, content)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_one(&self, index: usize, content: Content) -> Result<(), Error> {
        let (stream, view) = (STREAMS[index], self.view(index));
        if let Storage::Flawed(flaw) = *view.storage() {
            return Err(Error::Layout { stream, flaw });
        }
        if let Some(len) = view.len().filter(|&len| len != self.len) {
            return Err(Error::Length { stream, len, expected: self.len });
        }

        let (format, Handling { srgb, add, .. }) = (view.format(), view.handling);
        let floats = matches!(format, Format::F32x3 | Format::F32x4);
        let bytes = matches!(format, Format::Rgba8 | Format::Bgra8);
        let (found, expected) = match content {
            Content::Factors if format != Format::F32 => (describe(format), "one float per vertex"),
            Content::Vectors if bytes || format == Format::F32 => {
                (describe(format), "float or signed integer vectors")
            }
            Content::Colors if !floats && !bytes => (describe(format), "float or 8-bit colors"),
            Content::VectorResults if !floats => {
                (describe(format), "three or four floats per vertex")
            }
            Content::ClipResults if format != Format::F32x4 => {
                (describe(format), "four floats per vertex")
            }
            _ if srgb && content != Content::Colors => ("sRGB", "linear"),
            _ if add && srgb && index >= INPUTS => ("sRGB", "linear to be added to"),
            _ if add && bytes && index >= INPUTS => (describe(format), "floats to be added to"),
            _ => return Ok(()),
        };
        Err(Error::Format { stream, found, expected })
    }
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
