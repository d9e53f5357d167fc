//! What a call reads.

use bytemuck::Pod;

use super::format::{Field, FieldOr, Format};
use super::view::{Memory, Shared, View};
use super::views::Views;
use crate::stream::{INPUTS, Stream};

/// One value per vertex, borrowed in whatever layout it already has.
///
/// Making one cannot fail. A layout that does not fit its buffer is reported by the call that
/// uses it, which can name the stream.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a>(pub(super) View<'a, Shared>);

impl<'a> Input<'a> {
    /// Three planes of equal length: x, y, z or red, green, blue.
    #[inline]
    pub fn planar(x: &'a [f32], y: &'a [f32], z: &'a [f32]) -> Self {
        Self(View::planar([x, y, z]))
    }

    /// Four planes of equal length: red, green, blue, alpha.
    #[inline]
    pub fn planar4(r: &'a [f32], g: &'a [f32], b: &'a [f32], a: &'a [f32]) -> Self {
        Self(View::planar([r, g, b, a]))
    }

    /// One float per vertex: occlusion.
    #[inline]
    pub fn scalars(values: &'a [f32]) -> Self {
        Self(View::planar([values]))
    }

    /// Vectors or RGB colours, one after another.
    #[inline]
    pub fn packed(values: &'a [[f32; 3]]) -> Self {
        Self::strided(values, Format::F32x3.at(0))
    }

    /// Vectors or colours of a type that starts with its three or four floats, such as glam's
    /// `Vec3`, `Vec3A` or `Vec4`.
    #[inline]
    pub fn vectors<T: Pod + AsRef<[f32; N]>, const N: usize>(values: &'a [T]) -> Self {
        Self::strided(values, Format::floats::<N>().at(0))
    }

    /// RGBA colours, or vectors whose fourth value is ignored.
    #[inline]
    pub fn packed4(values: &'a [[f32; 4]]) -> Self {
        Self::strided(values, Format::F32x4.at(0))
    }

    /// Positions as x, y, z and w. Each stands for the point xyz / w.
    #[inline]
    pub fn homogeneous(positions: &'a [[f32; 4]]) -> Self {
        Self::strided(positions, Format::Homogeneous.at(0))
    }

    /// Colours as the bytes R, G, B, A.
    #[inline]
    pub fn rgba8(colors: &'a [[u8; 4]]) -> Self {
        Self::strided(colors, Format::Rgba8.at(0))
    }

    /// Colours as the bytes B, G, R, A.
    #[inline]
    pub fn bgra8(colors: &'a [[u8; 4]]) -> Self {
        Self::strided(colors, Format::Bgra8.at(0))
    }

    /// One field of each of the caller's own vertex structs.
    #[inline]
    pub fn strided<T: Pod>(vertices: &'a [T], field: Field) -> Self {
        let memory = Memory::shared(bytemuck::cast_slice(vertices), size_of::<T>(), vertices.len());
        Self(memory.confined_view(field, 0))
    }

    /// One field of `count` vertices that are `stride` bytes apart. The buffer may end with the
    /// last vertex's field. Stride 0 repeats one element.
    #[inline]
    pub fn bytes(bytes: &'a [u8], stride: usize, count: usize, field: Field) -> Self {
        Self(Memory::shared(bytes, stride, count).view(field))
    }

    /// The same one, three or four floats for every vertex, however many there are.
    #[inline]
    pub fn constant<const N: usize>(value: [f32; N]) -> Self {
        Self(View::constant(value))
    }

    /// Its red, green and blue are sRGB-encoded. Alpha is always linear.
    #[inline]
    #[must_use]
    pub fn with_srgb(mut self) -> Self {
        self.0.handling.srgb = true;
        self
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (head, tail) = self.0.split_at(index);
        (Self(head), Self(tail))
    }
}

impl<'a> From<Input<'a>> for FieldOr<Input<'a>> {
    #[inline]
    fn from(input: Input<'a>) -> Self {
        Self::Separate(input)
    }
}

/// The inputs of one call, all of one length. The default has none.
///
/// ```
/// use vertexlight::{Input, Vertices};
///
/// let (positions, normals) = ([[0.0, 1.0, 0.0]; 3], [[0.0, 0.0, 1.0]; 3]);
/// let vertices = Vertices::new(Input::packed(&positions), Input::packed(&normals))
///     .with_colors(Input::rgba8(&[[255, 128, 0, 255]; 3]));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertices<'a>(pub(super) Views<'a, Shared, 0, INPUTS>);

impl<'a> Vertices<'a> {
    /// Positions and normals, in the model's space.
    #[inline]
    pub fn new(positions: Input<'a>, normals: Input<'a>) -> Self {
        Self::from_positions(positions).with(Stream::Normals, normals)
    }

    /// Normals alone, for a scene in which neither a light nor the viewer of a highlight is at a
    /// point.
    #[inline]
    pub fn from_normals(normals: Input<'a>) -> Self {
        Self::default().with(Stream::Normals, normals)
    }

    /// Positions alone, for a call that writes no colour.
    #[inline]
    pub fn from_positions(positions: Input<'a>) -> Self {
        Self::default().with(Stream::Positions, positions)
    }

    /// Vertex colours. They multiply the material's diffuse and ambient colours, unless it
    /// [names its sources](crate::Material::with_source).
    #[inline]
    #[must_use]
    pub fn with_colors(self, colors: Input<'a>) -> Self {
        self.with(Stream::Colors, colors)
    }

    /// The colours that [`ColorSource::SecondColors`](crate::ColorSource::SecondColors) names.
    #[inline]
    #[must_use]
    pub fn with_second_colors(self, colors: Input<'a>) -> Self {
        self.with(Stream::SecondColors, colors)
    }

    /// A colour that multiplies the whole result, alpha too: a texture sample, say.
    #[inline]
    #[must_use]
    pub fn with_surface(self, colors: Input<'a>) -> Self {
        self.with(Stream::Surface, colors)
    }

    /// A factor on all light received, 1 in the open and 0 in full shadow. Emission is unaffected.
    #[inline]
    #[must_use]
    pub fn with_occlusion(self, factors: Input<'a>) -> Self {
        self.with(Stream::Occlusion, factors)
    }

    /// Adds or replaces any input, for code that learns its streams at run time.
    ///
    /// # Panics
    /// If `stream` is an output.
    #[inline(always)]
    pub fn set(&mut self, stream: Stream, input: Input<'a>) {
        self.0.set(stream, input.0);
    }

    /// Whether that stream is one of them.
    #[inline(always)]
    pub fn has(&self, stream: Stream) -> bool {
        self.0.signature().has(stream)
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (head, tail) = self.0.split_at(index);
        (Self(head), Self(tail))
    }

    #[inline(always)]
    pub(crate) fn with(mut self, stream: Stream, input: Input<'a>) -> Self {
        self.set(stream, input);
        self
    }
}
