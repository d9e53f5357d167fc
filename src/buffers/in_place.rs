//! Vertex structs that hold both what is read and what is written.

use bytemuck::Pod;

use super::view::Memory;
use super::{Field, Input, Output, Outputs, Vertices};
use crate::error::Stream;

/// A field of the vertices being shaded in place, or a separate [`Input`] or [`Output`].
/// All three convert to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum FieldOr<T> {
    /// A field of the same vertices.
    Field(Field),
    /// Other memory, or a constant.
    Separate(T),
}

impl<T> From<Field> for FieldOr<T> {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

impl<'a> From<Input<'a>> for FieldOr<Input<'a>> {
    fn from(input: Input<'a>) -> Self {
        Self::Separate(input)
    }
}

impl<'a> From<Output<'a>> for FieldOr<Output<'a>> {
    fn from(output: Output<'a>) -> Self {
        Self::Separate(output)
    }
}

/// One borrow of interleaved vertices, for [`Shader::shade_in_place`](crate::Shader::shade_in_place).
///
/// A vertex is read whole before it is written, so a result may take an input's place.
/// Every field lies within the stride.
#[derive(Debug)]
pub struct InPlace<'a> {
    memory: Memory<'a>,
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
        let memory = Memory::exclusive(bytes, stride, count);
        let outputs = Outputs::new(Output(memory.confined_view(color, 0)));
        Self { memory, vertices: Vertices::NONE, outputs }.reading(Stream::Normals, normal.into())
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

    /// As [`Outputs::with_specular`].
    #[inline]
    #[must_use]
    pub fn with_specular(self, to: impl Into<FieldOr<Output<'a>>>) -> Self {
        self.writing(Stream::SpecularOutput, to.into())
    }

    /// As [`Outputs::with_back`].
    #[inline]
    #[must_use]
    pub fn with_back(self, to: impl Into<FieldOr<Output<'a>>>) -> Self {
        self.writing(Stream::BackOutput, to.into())
    }

    /// As [`Outputs::with_back_specular`].
    #[inline]
    #[must_use]
    pub fn with_back_specular(self, to: impl Into<FieldOr<Output<'a>>>) -> Self {
        self.writing(Stream::BackSpecularOutput, to.into())
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let memory = self.memory.split_at(index);
        let (vertices, outputs) = (self.vertices.split_at(index), self.outputs.split_at(index));
        (
            Self { memory: memory.0, vertices: vertices.0, outputs: outputs.0 },
            Self { memory: memory.1, vertices: vertices.1, outputs: outputs.1 },
        )
    }

    #[inline]
    fn reading(self, stream: Stream, from: FieldOr<Input<'a>>) -> Self {
        let input = match from {
            FieldOr::Field(field) => Input(self.memory.confined_view(field, 0)),
            FieldOr::Separate(input) => input,
        };
        Self { vertices: self.vertices.with(stream, input), ..self }
    }

    #[inline]
    fn writing(self, stream: Stream, to: FieldOr<Output<'a>>) -> Self {
        let output = match to {
            FieldOr::Field(field) => Output(self.memory.confined_view(field, 0)),
            FieldOr::Separate(output) => output,
        };
        Self { outputs: self.outputs.with(stream, output), ..self }
    }
}
