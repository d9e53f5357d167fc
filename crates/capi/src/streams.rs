//! Pointers and strides, as views.

use lighting::{Format, Input, Output, Outputs, Stream, Vertices};

use super::header::*;
use super::status::{Result, bad_enum, check_pointer, check_reserved, choose};

// Each in the order of the header's values.
pub(super) const INPUTS: [Stream; 6] = {
    use Stream::{Colors, Normals, Occlusion, Positions, SecondColors, Surface};
    [Positions, Normals, Colors, SecondColors, Surface, Occlusion]
};
pub(super) const OUTPUTS: [Stream; 10] = {
    use Stream::*;
    [
        Output,
        SpecularOutput,
        BackOutput,
        BackSpecularOutput,
        ClipPositions,
        ClipCodes,
        WindowPositions,
        EyePositions,
        EyeNormals,
        Fog,
    ]
};
pub(super) const FORMATS: [Format; 10] = {
    use Format::*;
    [F32, F32x3, F32x4, Rgba8, Bgra8, U8, Snorm8x3, Snorm16x3, Sint16x3, Homogeneous]
};

/// Gives both kinds of stream their checks and their conversion.
macro_rules! stream {
    ($c:ident => $view:ident in $views:ident, $name:literal, $roles:ident from $first:ident, $constant:expr, $($flag:ident => $option:ident),*) => {
        impl $c {
            /// `index` is its place in the caller's array.
            #[inline(always)]
            pub(super) fn role(&self, index: usize) -> Result<Stream> {
                let role = $roles.get(self.role.wrapping_sub($first) as usize).copied();
                role.ok_or_else(move || bad_enum(format_args!(concat!($name, " {}"), { index }), "role", self.role))
            }

            /// Adds those of the caller's array from `first` on to a call's streams.
            ///
            /// # Safety
            /// Their pointers are null, misaligned, or valid for `count` elements while `views` lives.
            #[inline(never)]
            pub(super) unsafe fn add_from(first: usize, all: &[Self], views: &mut $views<'_>, count: usize) -> Result {
                for (index, given) in all.iter().enumerate().skip(first) {
                    let stream = given.role(index)?;
                    ensure!(!views.has(stream), VERTEXLIGHT_BAD_STREAM, "{stream}: the call has two streams in this role");
                    // SAFETY: passed on from the caller.
                    views.set(stream, unsafe { given.view(stream, count) }?);
                }
                Ok(())
            }

            /// The OR of its planes' addresses.
            #[inline(always)]
            pub(super) fn any_plane(&self) -> usize {
                self.planes.iter().fold(0, |any, plane| any | plane.addr())
            }

            /// # Safety
            /// Its pointers are null, misaligned, or valid for `count` elements during `'a`.
            #[inline(always)]
            pub(super) unsafe fn view<'a>(&self, stream: Stream, count: usize) -> Result<$view<'a>> {
                check_reserved(stream, &self.reserved)?;
                if self.flags & !($constant $(| $flag)*) != 0 {
                    return Err(bad_enum(stream, "flags", self.flags));
                }
                let is_constant = self.flags & $constant != 0;
                let mut view = if let VERTEXLIGHT_FORMAT_PLANAR3 | VERTEXLIGHT_FORMAT_PLANAR4 = self.format {
                    let is_bare = self.data.is_null() && self.stride == 0 && !is_constant;
                    ensure!(is_bare, VERTEXLIGHT_BAD_STREAM, "{stream}: a planar format takes planes, and no data, stride or constant flag");
                    let ([three @ .., _], has_four) = (self.planes, self.format == VERTEXLIGHT_FORMAT_PLANAR4);
                    for (index, &plane) in self.planes[..3 + usize::from(has_four)].iter().enumerate() {
                        check_pointer(format_args!("{stream}: plane {index}"), plane)?;
                    }
                    // SAFETY: passed on from the caller.
                    unsafe { if has_four { $view::from_raw_planes(self.planes, count) } else { $view::from_raw_planes(three, count) } }
                } else {
                    ensure!(self.any_plane() == 0, VERTEXLIGHT_BAD_STREAM, "{stream}: it has planes, but not a planar format");
                    let format = choose(stream, "format", self.format, VERTEXLIGHT_FORMAT_F32, &FORMATS)?;
                    check_pointer(format_args!("{stream}: data"), self.data.cast::<u8>())?;
                    check_stride(stream, self.stride, format.size(), is_constant)?;
                    // SAFETY: passed on from the caller.
                    unsafe { $view::from_raw_parts(self.data.cast(), self.stride, count, format.at(0)) }
                };
                $(if self.flags & $flag != 0 {
                    view = view.$option();
                })*
                Ok(view)
            }
        }
    };
}

stream!(
    vertexlight_input => Input in Vertices, "input", INPUTS from VERTEXLIGHT_IN_POSITIONS, VERTEXLIGHT_FLAG_CONSTANT,
    VERTEXLIGHT_FLAG_SRGB => with_srgb
);
stream!(
    vertexlight_output => Output in Outputs, "output", OUTPUTS from VERTEXLIGHT_OUT_COLOR, NO_FLAG,
    VERTEXLIGHT_FLAG_SRGB => with_srgb,
    VERTEXLIGHT_FLAG_KEEP_ALPHA => with_alpha_kept,
    VERTEXLIGHT_FLAG_ACCUMULATE => with_accumulation
);

/// No output is a constant.
const NO_FLAG: u32 = 0;

fn check_stride(stream: Stream, stride: usize, size: usize, is_constant: bool) -> Result {
    if is_constant {
        ensure!(
            stride == 0,
            VERTEXLIGHT_BAD_STREAM,
            "{stream}: it is a constant, but has a stride of {stride}"
        );
        return Ok(());
    }
    ensure!(
        stride > 0 || stream.is_output(),
        VERTEXLIGHT_BAD_STREAM,
        "{stream}: stride 0 is ambiguous; give {size} for tightly packed elements, or VERTEXLIGHT_FLAG_CONSTANT to repeat one"
    );
    ensure!(
        stride >= size,
        VERTEXLIGHT_BAD_STREAM,
        "{stream}: the stride of {stride} is shorter than the element's {size} bytes"
    );
    Ok(())
}
