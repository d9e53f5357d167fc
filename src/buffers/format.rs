//! How one value lies in a vertex.

/// The bytes of one element. Numbers are in the machine's byte order, at any alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One float: an occlusion factor.
    F32,
    /// Three floats: a vector, or a colour whose alpha reads as 1.
    F32x3,
    /// Four floats: a colour, a clip position, or a vector whose fourth value is ignored.
    F32x4,
    /// A colour as the bytes R, G, B, A, with 255 for 1. Output is clamped and rounded to nearest.
    Rgba8,
    /// The same as the bytes B, G, R, A: Direct3D's `D3DCOLOR` on a little-endian machine.
    Bgra8,
    /// A vector as three `i8`, with ±127 (and −128) for ±1. Input only.
    Snorm8x3,
    /// A vector as three `i16`, with ±32767 (and −32768) for ±1. Input only.
    Snorm16x3,
}

impl Format {
    /// The bytes that one element takes.
    pub const fn size(self) -> usize {
        match self {
            Self::Snorm8x3 => 3,
            Self::F32 | Self::Rgba8 | Self::Bgra8 => 4,
            Self::Snorm16x3 => 6,
            Self::F32x3 => 12,
            Self::F32x4 => 16,
        }
    }

    /// The format of `N` floats.
    pub(super) const fn floats<const N: usize>() -> Self {
        const {
            match N {
                1 => Self::F32,
                3 => Self::F32x3,
                4 => Self::F32x4,
                _ => panic!("a stream has 1, 3 or 4 channels"),
            }
        }
    }

    #[inline]
    pub(super) const fn channels(self) -> usize {
        match self {
            Self::F32 => 1,
            Self::F32x3 | Self::Snorm8x3 | Self::Snorm16x3 => 3,
            Self::F32x4 | Self::Rgba8 | Self::Bgra8 => 4,
        }
    }

    /// A field of this format, `offset` bytes into each vertex. [`core::mem::offset_of!`] gives it.
    pub const fn at(self, offset: usize) -> Field {
        Field { format: self, offset, handling: Handling::PLAIN }
    }
}

/// What is done to values on their way in or out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Handling {
    pub(super) srgb: bool,
    pub(super) keep_alpha: bool,
    pub(super) add: bool,
}

impl Handling {
    pub(super) const PLAIN: Self = Self { srgb: false, keep_alpha: false, add: false };
}

/// One field of an interleaved vertex, made by [`Format::at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub(super) format: Format,
    pub(super) offset: usize,
    pub(super) handling: Handling,
}

impl Field {
    /// Its red, green and blue are sRGB-encoded. Alpha is always linear.
    #[must_use]
    pub const fn with_srgb(mut self) -> Self {
        self.handling.srgb = true;
        self
    }

    /// As an output, it is [`Output::with_alpha_kept`](crate::Output::with_alpha_kept).
    #[must_use]
    pub const fn with_alpha_kept(mut self) -> Self {
        self.handling.keep_alpha = true;
        self
    }

    /// As an output, it is [`Output::with_accumulation`](crate::Output::with_accumulation).
    #[must_use]
    pub const fn with_accumulation(mut self) -> Self {
        self.handling.add = true;
        self
    }

    /// The bytes from the start of a vertex to the end of this field.
    pub(super) const fn end(self) -> usize {
        self.offset.saturating_add(self.format.size())
    }
}
