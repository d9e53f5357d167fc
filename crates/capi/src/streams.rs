//! Pointers and strides, as views.

use std::ffi::c_void;

use lighting::{Field, Format, Input, Output, Outputs, Vertices};

use super::status::{Failure, Result, choose};

pub const VERTEXLIGHT_FORMAT_F32X3: u32 = 0;
pub const VERTEXLIGHT_FORMAT_F32X4: u32 = 1;
/// For occlusion.
pub const VERTEXLIGHT_FORMAT_F32: u32 = 2;
/// Bytes in that order. Output is clamped and rounded to nearest.
pub const VERTEXLIGHT_FORMAT_RGBA8: u32 = 3;
pub const VERTEXLIGHT_FORMAT_BGRA8: u32 = 4;
/// Three int8_t or int16_t, for vectors read.
pub const VERTEXLIGHT_FORMAT_SNORM8X3: u32 = 5;
pub const VERTEXLIGHT_FORMAT_SNORM16X3: u32 = 6;
/// Three or four arrays of floats in `planes`. `data` and `stride` are unused.
pub const VERTEXLIGHT_FORMAT_PLANAR3: u32 = 7;
pub const VERTEXLIGHT_FORMAT_PLANAR4: u32 = 8;

/// Red, green and blue are sRGB-encoded.
pub const VERTEXLIGHT_FLAG_SRGB: u32 = 1;
/// An output leaves alpha as it is.
pub const VERTEXLIGHT_FLAG_KEEP_ALPHA: u32 = 2;
/// An output of linear floats is added to, and keeps its alpha.
pub const VERTEXLIGHT_FLAG_ACCUMULATE: u32 = 4;

/// Zeroed, it is absent. Only the elements' own bytes are read.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_input {
    /// The first element, at any alignment.
    pub data: *const c_void,
    /// The bytes from one element to the next. 0 repeats one element.
    pub stride: usize,
    /// VERTEXLIGHT_FORMAT_*.
    pub format: u32,
    /// VERTEXLIGHT_FLAG_SRGB, or 0.
    pub flags: u32,
    pub planes: [*const f32; 4],
}

/// As vertexlight_input. An element may overlap its own vertex's inputs, but no other vertex's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_output {
    pub data: *mut c_void,
    /// At least the element's size.
    pub stride: usize,
    pub format: u32,
    /// Any of VERTEXLIGHT_FLAG_*.
    pub flags: u32,
    pub planes: [*mut f32; 4],
}

/// All but the normals may be absent. Positions are needed by a light or viewer at a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_vertices {
    pub positions: vertexlight_input,
    pub normals: vertexlight_input,
    pub colors: vertexlight_input,
    pub second_colors: vertexlight_input,
    /// Multiplies the result.
    pub surface: vertexlight_input,
    /// Multiplies the light received.
    pub occlusion: vertexlight_input,
}

/// All but the color may be absent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_outputs {
    pub color: vertexlight_output,
    pub specular: vertexlight_output,
    pub back: vertexlight_output,
    pub back_specular: vertexlight_output,
}

enum Layout {
    Absent,
    Strided(Field),
    Planar3([*mut f32; 3]),
    Planar4([*mut f32; 4]),
}

#[inline]
fn layout(
    name: &'static str,
    data: *const c_void,
    stride: usize,
    format: u32,
    planes: [*mut f32; 4],
) -> Result<Layout> {
    use Format::{Bgra8, F32, F32x3, F32x4, Rgba8, Snorm8x3, Snorm16x3};
    let sound =
        |planes: &[*mut f32]| planes.iter().all(|plane| !plane.is_null() && plane.is_aligned());
    let [three @ .., _] = planes;
    match format {
        VERTEXLIGHT_FORMAT_F32X3 if data.is_null() && stride == 0 => Ok(Layout::Absent),
        VERTEXLIGHT_FORMAT_PLANAR3 if sound(&three) => Ok(Layout::Planar3(three)),
        VERTEXLIGHT_FORMAT_PLANAR4 if sound(&planes) => Ok(Layout::Planar4(planes)),
        VERTEXLIGHT_FORMAT_PLANAR3 | VERTEXLIGHT_FORMAT_PLANAR4 => Err(Failure::Pointer(name)),
        _ => {
            let format = choose(
                "a stream's format",
                format,
                &[F32x3, F32x4, F32, Rgba8, Bgra8, Snorm8x3, Snorm16x3],
            )?;
            if data.is_null() {
                Err(Failure::Pointer(name))
            } else {
                Ok(Layout::Strided(format.at(0)))
            }
        }
    }
}

impl vertexlight_input {
    /// # Safety
    /// It has `count` elements during `'a`.
    #[inline]
    pub(super) unsafe fn convert<'a>(
        &self,
        name: &'static str,
        count: usize,
    ) -> Result<Option<Input<'a>>> {
        // SAFETY: passed on from the caller; `layout` refuses null and misaligned pointers.
        let input = unsafe {
            match layout(
                name,
                self.data,
                self.stride,
                self.format,
                self.planes.map(<*const f32>::cast_mut),
            )? {
                Layout::Absent => return Ok(None),
                Layout::Strided(field) => {
                    Input::from_raw_parts(self.data.cast(), self.stride, count, field)
                }
                Layout::Planar3(planes) => {
                    Input::from_raw_planes(planes.map(<*mut f32>::cast_const), count)
                }
                Layout::Planar4(_) => Input::from_raw_planes(self.planes, count),
            }
        };
        choose("an input's flags", self.flags, &[Some(input), Some(input.with_srgb())])
    }
}

impl vertexlight_output {
    /// # Safety
    /// It has `count` elements during `'a`.
    #[inline]
    pub(super) unsafe fn convert<'a>(
        &self,
        name: &'static str,
        count: usize,
    ) -> Result<Option<Output<'a>>> {
        // SAFETY: passed on from the caller; `layout` refuses null and misaligned pointers.
        let mut output = unsafe {
            match layout(name, self.data, self.stride, self.format, self.planes)? {
                Layout::Absent => return Ok(None),
                Layout::Strided(field) => {
                    Output::from_raw_parts(self.data.cast(), self.stride, count, field)
                }
                Layout::Planar3(planes) => Output::from_raw_planes(planes, count),
                Layout::Planar4(planes) => Output::from_raw_planes(planes, count),
            }
        };
        if self.flags
            > VERTEXLIGHT_FLAG_SRGB | VERTEXLIGHT_FLAG_KEEP_ALPHA | VERTEXLIGHT_FLAG_ACCUMULATE
        {
            return Err(Failure::Enum("an output's flags", self.flags));
        }
        let has = |flag| self.flags & flag != 0;
        output = if has(VERTEXLIGHT_FLAG_SRGB) { output.with_srgb() } else { output };
        output = if has(VERTEXLIGHT_FLAG_KEEP_ALPHA) { output.with_alpha_kept() } else { output };
        Ok(Some(if has(VERTEXLIGHT_FLAG_ACCUMULATE) { output.with_accumulation() } else { output }))
    }
}

/// Adds each optional stream that is present.
macro_rules! with_streams {
    ($all:ident, $from:ident, $count:ident; $($field:ident => $method:ident),*) => {$(
        // SAFETY: passed on from the caller.
        if let Some(stream) = unsafe { $from.$field.convert(stringify!($field), $count) }? {
            $all = $all.$method(stream);
        }
    )*};
}

impl vertexlight_vertices {
    /// # Safety
    /// Each stream that is present has `count` elements during `'a`.
    #[inline]
    pub(super) unsafe fn convert<'a>(&self, count: usize) -> Result<Vertices<'a>> {
        // SAFETY: passed on from the caller.
        let (positions, normals) = unsafe {
            (self.positions.convert("positions", count)?, self.normals.convert("normals", count)?)
        };
        let normals = normals.ok_or(Failure::Pointer("normals"))?;
        let mut all = positions.map_or_else(
            || Vertices::from_normals(normals),
            |positions| Vertices::new(positions, normals),
        );
        with_streams!(all, self, count; colors => with_colors, second_colors => with_second_colors, surface => with_surface, occlusion => with_occlusion);
        Ok(all)
    }
}

impl vertexlight_outputs {
    /// # Safety
    /// Each stream that is present has `count` elements during `'a`.
    #[inline]
    pub(super) unsafe fn convert<'a>(&self, count: usize) -> Result<Outputs<'a>> {
        // SAFETY: passed on from the caller.
        let mut all = Outputs::new(
            unsafe { self.color.convert("color", count) }?.ok_or(Failure::Pointer("color"))?,
        );
        with_streams!(all, self, count; specular => with_specular, back => with_back, back_specular => with_back_specular);
        Ok(all)
    }
}
