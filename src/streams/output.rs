//! Where one kind of result goes.

use bytemuck::Pod;

use super::format::{Field, FieldOr, Format};
use super::view::{Exclusive, Memory, View};

/// Where one result per vertex goes. No other byte is touched, and the elements are not read
/// unless they are added to or keep their alpha.
///
/// Making one cannot fail. A layout that does not fit its buffer is reported by the call that
/// uses it.
#[derive(Debug)]
pub struct Output<'a>(pub(super) View<'a, Exclusive>);

impl<'a> Output<'a> {
    /// Three planes of equal length: red, green, blue or x, y, z.
    #[inline]
    pub fn planar(r: &'a mut [f32], g: &'a mut [f32], b: &'a mut [f32]) -> Self {
        Self(View::planar_mut([r, g, b]))
    }

    /// Four planes of equal length: red, green, blue, alpha or x, y, z, w.
    #[inline]
    pub fn planar4(r: &'a mut [f32], g: &'a mut [f32], b: &'a mut [f32], a: &'a mut [f32]) -> Self {
        Self(View::planar_mut([r, g, b, a]))
    }

    /// One float per vertex: a fog factor, or the red of a colour.
    #[inline]
    pub fn scalars(values: &'a mut [f32]) -> Self {
        Self(View::planar_mut([values]))
    }

    /// One byte per vertex, with 255 for 1: a fog factor, or the red of a colour.
    #[inline]
    pub fn unorm8(values: &'a mut [u8]) -> Self {
        Self::strided(values, Format::U8.at(0))
    }

    /// One byte of [clip codes](crate::Outputs::with_clip_codes) per vertex.
    #[inline]
    pub fn codes(codes: &'a mut [u8]) -> Self {
        Self::unorm8(codes)
    }

    /// RGB colours or vectors, one after another.
    #[inline]
    pub fn packed(values: &'a mut [[f32; 3]]) -> Self {
        Self::strided(values, Format::F32x3.at(0))
    }

    /// As [`Input::vectors`](crate::Input::vectors).
    #[inline]
    pub fn vectors<T: Pod + AsMut<[f32; N]>, const N: usize>(values: &'a mut [T]) -> Self {
        Self::strided(values, Format::floats::<N>().at(0))
    }

    /// RGBA colours or positions with their w, one after another.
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

impl<'a> From<Output<'a>> for FieldOr<Output<'a>> {
    #[inline]
    fn from(output: Output<'a>) -> Self {
        Self::Separate(output)
    }
}
