//! Pointers and strides, as views.
//!
//! A stream is checked first and converted after, so that no view is carried through a `Result`.
//! That copying would cost a small draw more than the rest of this interface.

use std::ffi::c_void;

use lighting::{Format, Input, Output, Outputs, Vertices};

use super::status::{Failure, Result, choose, required};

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

/// By their VERTEXLIGHT_FORMAT_* values.
const FORMATS: [Format; 7] = {
    use Format::{Bgra8, F32, F32x3, F32x4, Rgba8, Snorm8x3, Snorm16x3};
    [F32x3, F32x4, F32, Rgba8, Bgra8, Snorm8x3, Snorm16x3]
};

/// Gives both kinds of stream their checks and their conversion.
macro_rules! stream {
    ($c:ident => $view:ident, $flags_name:literal, $($flag:ident => $option:ident),*) => {
        impl $c {
            #[inline(always)]
            fn is_absent(&self) -> bool {
                self.data.is_null() & (self.stride == 0) & (self.format == 0)
            }

            /// Refuses a stream that is absent, too.
            #[inline(always)]
            pub(super) fn check(&self, name: &'static str) -> Result {
                let sound = |plane: usize| !self.planes[plane].is_null() & self.planes[plane].is_aligned();
                let pointers_are_sound = match self.format {
                    VERTEXLIGHT_FORMAT_PLANAR3 => sound(0) & sound(1) & sound(2),
                    VERTEXLIGHT_FORMAT_PLANAR4 => sound(0) & sound(1) & sound(2) & sound(3),
                    format => choose("a stream's format", format, &FORMATS).map(|_| !self.data.is_null())?,
                };
                if !pointers_are_sound {
                    return Err(Failure::Pointer(name));
                }
                if self.flags & !($($flag)|*) != 0 {
                    return Err(Failure::Enum($flags_name, self.flags));
                }
                Ok(())
            }

            /// # Safety
            /// It has passed [`check`](Self::check), and has `count` elements during `'a`.
            #[inline(always)]
            pub(super) unsafe fn view<'a>(&self, count: usize) -> $view<'a> {
                let [three @ .., _] = self.planes;
                // SAFETY: passed on from the caller.
                let mut view = unsafe {
                    match self.format {
                        VERTEXLIGHT_FORMAT_PLANAR3 => $view::from_raw_planes(three, count),
                        VERTEXLIGHT_FORMAT_PLANAR4 => $view::from_raw_planes(self.planes, count),
                        format => {
                            let field = FORMATS[format as usize].at(0);
                            $view::from_raw_parts(self.data.cast(), self.stride, count, field)
                        }
                    }
                };
                $(if self.flags & $flag != 0 {
                    view = view.$option();
                })*
                view
            }
        }
    };
}

stream!(vertexlight_input => Input, "an input's flags", VERTEXLIGHT_FLAG_SRGB => with_srgb);
stream!(
    vertexlight_output => Output,
    "an output's flags",
    VERTEXLIGHT_FLAG_SRGB => with_srgb,
    VERTEXLIGHT_FLAG_KEEP_ALPHA => with_alpha_kept,
    VERTEXLIGHT_FLAG_ACCUMULATE => with_accumulation
);

/// The streams of one call, checked. Each that is present has `count` elements during `'a`.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    count: usize,
    vertices: &'a vertexlight_vertices,
    outputs: &'a vertexlight_outputs,
    plain: bool,
}

impl<'a> Call<'a> {
    /// `None` for a call with no vertices, whose streams are not looked at.
    ///
    /// # Safety
    /// Each pointer is null, misaligned or valid, and each stream that is present has `count`
    /// elements during `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(
        count: usize,
        vertices: *const vertexlight_vertices,
        outputs: *const vertexlight_outputs,
    ) -> Result<Option<Self>> {
        // SAFETY: passed on from the caller.
        let (vertices, outputs) =
            unsafe { (required("vertices", vertices)?, required("outputs", outputs)?) };
        if count == 0 {
            return Ok(None);
        }
        if !vertices.positions.is_absent() {
            vertices.positions.check("positions")?;
        }
        vertices.normals.check("normals")?;
        outputs.color.check("color")?;
        let mut plain = true;
        macro_rules! optional {
            ($($from:ident.$field:ident),*) => {$(
                if !$from.$field.is_absent() {
                    $from.$field.check(stringify!($field))?;
                    plain = false;
                }
            )*};
        }
        optional!(vertices.colors, vertices.second_colors, vertices.surface, vertices.occlusion);
        optional!(outputs.specular, outputs.back, outputs.back_specular);
        Ok(Some(Self { count, vertices, outputs, plain }))
    }

    /// Whether [`plain_views`](Self::plain_views) are all of its views.
    #[inline(always)]
    pub(super) fn is_plain(self) -> bool {
        self.plain
    }

    /// The positions, the normals and the colour.
    #[inline(always)]
    pub(super) fn plain_views(self) -> (Vertices<'a>, Outputs<'a>) {
        let vertexlight_vertices { positions, normals, .. } = self.vertices;
        // SAFETY: see the type.
        unsafe {
            let normals = normals.view(self.count);
            let vertices = if positions.is_absent() {
                Vertices::from_normals(normals)
            } else {
                Vertices::new(positions.view(self.count), normals)
            };
            (vertices, Outputs::new(self.outputs.color.view(self.count)))
        }
    }

    #[inline(always)]
    pub(super) fn views(self) -> (Vertices<'a>, Outputs<'a>) {
        let (mut vertices, mut outputs) = self.plain_views();
        macro_rules! add {
            ($views:ident; $($field:ident => $method:ident),*) => {$(
                if !self.$views.$field.is_absent() {
                    // SAFETY: see the type.
                    $views = $views.$method(unsafe { self.$views.$field.view(self.count) });
                }
            )*};
        }
        add!(vertices; colors => with_colors, second_colors => with_second_colors);
        add!(vertices; surface => with_surface, occlusion => with_occlusion);
        add!(outputs; specular => with_specular, back => with_back, back_specular => with_back_specular);
        (vertices, outputs)
    }
}
