//! What a call writes.

use bytemuck::Pod;

use super::format::{Field, Format};
use super::view::{Memory, View};
use super::{INPUTS, OUTPUTS};
use crate::error::Stream;

/// Where one result per vertex goes. No other byte is touched, and the elements are not read
/// unless they are added to or keep their alpha.
///
/// Making one cannot fail. A layout that does not fit its buffer is reported by the call that
/// uses it.
#[derive(Debug)]
pub struct Output<'a>(pub(crate) View<'a>);

impl<'a> Output<'a> {
    /// Three planes of equal length: red, green, blue or x, y, z. The fastest layout.
    #[inline]
    pub fn planar(r: &'a mut [f32], g: &'a mut [f32], b: &'a mut [f32]) -> Self {
        Self(View::planar_mut([r, g, b]))
    }

    /// Four planes of equal length: red, green, blue, alpha or x, y, z, w.
    #[inline]
    pub fn planar4(r: &'a mut [f32], g: &'a mut [f32], b: &'a mut [f32], a: &'a mut [f32]) -> Self {
        Self(View::planar_mut([r, g, b, a]))
    }

    /// RGB colours or vectors, one after another.
    #[inline]
    pub fn packed(values: &'a mut [[f32; 3]]) -> Self {
        Self::strided(values, Format::F32x3.at(0))
    }

    /// RGBA colours or clip positions, one after another.
    #[inline]
    pub fn packed4(values: &'a mut [[f32; 4]]) -> Self {
        Self::strided(values, Format::F32x4.at(0))
    }

    /// The bytes R, G, B, A: linear values, clamped and rounded to nearest.
    #[inline]
    pub fn rgba8(colors: &'a mut [[u8; 4]]) -> Self {
        Self::strided(colors, Format::Rgba8.at(0))
    }

    /// The bytes B, G, R, A: linear values, clamped and rounded to nearest.
    #[inline]
    pub fn bgra8(colors: &'a mut [[u8; 4]]) -> Self {
        Self::strided(colors, Format::Bgra8.at(0))
    }

    /// One field of each of the caller's own vertex structs.
    #[inline]
    pub fn strided<T: Pod>(vertices: &'a mut [T], field: Field) -> Self {
        let count = vertices.len();
        let memory = Memory::exclusive(bytemuck::cast_slice_mut(vertices), size_of::<T>(), count);
        Self(memory.confined_view(field, 0))
    }

    /// One field of `count` vertices that are `stride` bytes apart. The buffer may end with the
    /// last vertex's field.
    #[inline]
    pub fn bytes(bytes: &'a mut [u8], stride: usize, count: usize, field: Field) -> Self {
        Self(Memory::exclusive(bytes, stride, count).confined_view(field, field.offset))
    }

    /// Encodes red, green and blue as sRGB. Alpha stays linear.
    #[inline]
    #[must_use]
    pub fn with_srgb(mut self) -> Self {
        self.0.handling.srgb = true;
        self
    }

    /// Leaves alpha as it is, for engines that keep fog there.
    #[inline]
    #[must_use]
    pub fn with_alpha_kept(mut self) -> Self {
        self.0.handling.keep_alpha = true;
        self
    }

    /// Adds to the red, green and blue already there, and keeps alpha. For linear floats only.
    #[inline]
    #[must_use]
    pub fn with_accumulation(mut self) -> Self {
        self.0.handling.add = true;
        self
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    #[inline]
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (head, tail) = self.0.split_at(index);
        (Self(head), Self(tail))
    }
}

/// The outputs of one call, all of one length. A lone [`Output`] converts to it.
#[derive(Debug)]
pub struct Outputs<'a>(pub(crate) [Option<View<'a>>; OUTPUTS]);

impl<'a> Outputs<'a> {
    /// The colour of the front side.
    #[inline]
    pub fn new(color: Output<'a>) -> Self {
        Self([Some(color.0), None, None, None])
    }

    /// Takes the highlight out of the colour and writes it here, with alpha 1.
    /// [`Scene::with_separate_specular`](crate::Scene::with_separate_specular) overrules that.
    #[inline]
    #[must_use]
    pub fn with_specular(self, specular: Output<'a>) -> Self {
        self.with(Stream::SpecularOutput, specular)
    }

    /// Lights the back side too, with the normal reversed and the
    /// [back material](crate::Shader::with_back_material) if there is one.
    #[inline]
    #[must_use]
    pub fn with_back(self, color: Output<'a>) -> Self {
        self.with(Stream::BackOutput, color)
    }

    /// [`with_specular`](Self::with_specular), for the back side.
    #[inline]
    #[must_use]
    pub fn with_back_specular(self, specular: Output<'a>) -> Self {
        self.with(Stream::BackSpecularOutput, specular)
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (head, tail) = View::split_all(self.0, index);
        (Self(head), Self(tail))
    }

    #[inline]
    pub(super) fn with(mut self, stream: Stream, output: Output<'a>) -> Self {
        self.0[stream as usize - INPUTS] = Some(output.0);
        self
    }

    /// The vertices of the main output, which every other stream must match.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0[0].as_ref().and_then(View::len).unwrap_or(0)
    }
}

impl<'a> From<Output<'a>> for Outputs<'a> {
    #[inline]
    fn from(color: Output<'a>) -> Self {
        Self::new(color)
    }
}
