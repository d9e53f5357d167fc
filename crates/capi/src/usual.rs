//! The short way for the streams that most calls have.
//!
//! Each usual role and format has a copy of the code that adds a stream, in which most checks are
//! constants. Any other stream, and any fault, takes the long way in [`streams`](super::streams).

use lighting::{Format, Input, Output, Outputs, Stream, Vertices};

use super::header::*;
use super::status::Result;
use super::streams::{FORMATS, INPUTS, OUTPUTS};

/// The product of two numbers below this is far from overflowing.
pub(super) const SMALL: usize = 1 << (usize::BITS / 2 - 1);

/// The header's value for an item of a table whose values start at `$first`.
macro_rules! value_of {
    ($item:path, $table:ident, $first:ident) => {
        const {
            let mut index = 0;
            while !matches!($table[index], $item) {
                index += 1;
            }
            $first + index as u32
        }
    };
}

macro_rules! usual {
    (
        $c:ident => $view:ident in $views:ident, $roles:ident from $first:ident;
        interleaved: $($role:ident as $($format:ident)|+),+;
        planar: $($planar:ident),+;
    ) => {
        impl $c {
            /// Adds each of the caller's array to a call's streams.
            ///
            /// # Safety
            /// Their pointers are null, misaligned, or valid for `count` elements while `views` lives.
            #[inline(always)]
            pub(super) unsafe fn add_all(all: &[Self], views: &mut $views<'_>, count: usize) -> Result {
                let mut rest = all;
                // SAFETY: passed on from the caller.
                unsafe {
                    while let [given, later @ ..] = rest
                        && count < SMALL
                        && (given.add_interleaved(views, count) || given.add_planar(views, count))
                    {
                        rest = later;
                    }
                    if rest.is_empty() { Ok(()) } else { Self::add_from(all.len() - rest.len(), all, views, count) }
                }
            }

            /// This and the next return whether it was usual, and so has been added.
            #[inline(always)]
            unsafe fn add_interleaved(&self, views: &mut $views<'_>, count: usize) -> bool {
                if self.extras() != 0 {
                    return false;
                }
                $(if self.role == value_of!(Stream::$role, $roles, $first) {
                    $(if self.format == value_of!(Format::$format, FORMATS, VERTEXLIGHT_FORMAT_F32)
                        && self.holds(Format::$format)
                        && !views.has(Stream::$role)
                    {
                        // SAFETY: passed on from the caller.
                        let view = unsafe { $view::from_raw_parts(self.data.cast(), self.stride, count, Format::$format.at(0)) };
                        views.set(Stream::$role, view);
                        return true;
                    })+
                })else+
                false
            }

            #[inline(always)]
            unsafe fn add_planar(&self, views: &mut $views<'_>, count: usize) -> bool {
                let [planes @ .., _] = self.planes;
                if self.format != VERTEXLIGHT_FORMAT_PLANAR3
                    || self.data.addr() | self.stride | self.any_option() != 0
                    || planes.iter().any(|plane| plane.is_null() || !plane.is_aligned())
                {
                    return false;
                }
                $(if self.role == value_of!(Stream::$planar, $roles, $first) && !views.has(Stream::$planar) {
                    // SAFETY: passed on from the caller.
                    views.set(Stream::$planar, unsafe { $view::from_raw_planes(planes, count) });
                    return true;
                })+
                false
            }

            /// Whether its data and stride suit elements of this format.
            #[inline(always)]
            pub(super) fn holds(&self, format: Format) -> bool {
                !self.data.is_null() && (format.size()..SMALL).contains(&self.stride)
            }

            /// Zero unless it has planes, flags or reserved bits.
            #[inline(always)]
            pub(super) fn extras(&self) -> usize {
                self.any_plane() | self.any_option()
            }

            #[inline(always)]
            fn any_option(&self) -> usize {
                (self.flags | self.reserved[0]) as usize
            }
        }
    };
}

usual! {
    vertexlight_input => Input in Vertices, INPUTS from VERTEXLIGHT_IN_POSITIONS;
    interleaved: Positions as F32x3 | Sint16x3, Normals as F32x3 | Snorm8x3, Colors as Rgba8 | Bgra8,
        SecondColors as Bgra8;
    planar: Positions, Normals;
}

usual! {
    vertexlight_output => Output in Outputs, OUTPUTS from VERTEXLIGHT_OUT_COLOR;
    interleaved: Output as Rgba8 | Bgra8 | F32x4, SpecularOutput as Rgba8 | Bgra8, BackOutput as Rgba8,
        ClipPositions as F32x4, ClipCodes as U8, WindowPositions as F32x4, Fog as F32 | U8;
    planar: Output;
}
