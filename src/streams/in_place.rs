//! Vertex structs that hold both what is read and what is written.

use bytemuck::Pod;

use super::format::{Field, FieldOr};
use super::input::{Input, Vertices};
use super::output::Output;
use super::outputs::{Outputs, output_methods};
use crate::stream::Stream;

/// One borrow of interleaved vertices, for [`Shader::shade_in_place`](crate::Shader::shade_in_place).
///
/// A vertex is read whole before it is written, so a result may take an input's place.
/// Every field lies within the stride.
///
/// ```
/// use vertexlight::{Format, InPlace};
///
/// // A position, a normal and a colour.
/// let mut mesh = [[0_u32; 7]; 24];
/// let vertices = InPlace::new(&mut mesh, Format::F32x3.at(12), Format::Rgba8.at(24))
///     .with_positions(Format::F32x3.at(0));
/// ```
#[derive(Debug)]
pub struct InPlace<'a> {
    pub(crate) vertices: Vertices<'a>,
    pub(crate) outputs: Outputs<'a>,
}

impl<'a> InPlace<'a> {
    /// The caller's own structs, the normal to read in each, and the colour to write.
    #[inline]
    pub fn new<T: Pod>(
        vertices: &'a mut [T],
        normal: impl Into<FieldOr<Input<'a>>>,
        color: Field,
    ) -> Self {
        let count = vertices.len();
        Self::bytes(bytemuck::cast_slice_mut(vertices), size_of::<T>(), count, normal, color)
    }

    /// [`new`](Self::new), over `count` vertices that are `stride` bytes apart. The buffer may end
    /// with the last field used of the last vertex.
    #[inline]
    pub fn bytes(
        bytes: &'a mut [u8],
        stride: usize,
        count: usize,
        normal: impl Into<FieldOr<Input<'a>>>,
        color: Field,
    ) -> Self {
        Self::from(Outputs::fields_of_bytes(bytes, stride, count))
            .with_normals(normal)
            .with_color(color)
    }

    /// The caller's own structs, with no field named yet. This suits a call that writes no colour.
    #[inline]
    pub fn fields_of<T: Pod>(vertices: &'a mut [T]) -> Self {
        Outputs::fields_of(vertices).into()
    }

    /// The normals, which any colour needs.
    #[inline]
    #[must_use]
    pub fn with_normals(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::Normals, from.into())
    }

    /// The positions, which any light or viewer at a point needs.
    #[inline]
    #[must_use]
    pub fn with_positions(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::Positions, from.into())
    }

    /// As [`Vertices::with_colors`].
    #[inline]
    #[must_use]
    pub fn with_colors(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::Colors, from.into())
    }

    /// As [`Vertices::with_second_colors`].
    #[inline]
    #[must_use]
    pub fn with_second_colors(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::SecondColors, from.into())
    }

    /// As [`Vertices::with_surface`].
    #[inline]
    #[must_use]
    pub fn with_surface(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::Surface, from.into())
    }

    /// As [`Vertices::with_occlusion`].
    #[inline]
    #[must_use]
    pub fn with_occlusion(self, from: impl Into<FieldOr<Input<'a>>>) -> Self {
        self.reading(Stream::Occlusion, from.into())
    }

    output_methods!();

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (vertices, outputs) = (self.vertices.split_at(index), self.outputs.split_at(index));
        (
            Self { vertices: vertices.0, outputs: outputs.0 },
            Self { vertices: vertices.1, outputs: outputs.1 },
        )
    }

    #[inline(always)]
    fn reading(mut self, stream: Stream, from: FieldOr<Input<'a>>) -> Self {
        let input = match from {
            FieldOr::Field(field) => Input(*self.outputs.resolve(field).as_shared()),
            FieldOr::Separate(input) => input,
        };
        self.vertices.set(stream, input);
        self
    }

    #[inline(always)]
    fn writing(self, stream: Stream, to: FieldOr<Output<'a>>) -> Self {
        Self { outputs: self.outputs.writing(stream, to), ..self }
    }
}

/// Lets a call also read the structs whose fields it writes.
impl<'a> From<Outputs<'a>> for InPlace<'a> {
    #[inline(always)]
    fn from(outputs: Outputs<'a>) -> Self {
        Self { vertices: Vertices::default(), outputs }
    }
}
