//! How one value lies in a vertex.

/// The bytes of one element. Numbers are in the machine's byte order, at any alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One float: an occlusion factor, a fog factor, or the red of a colour that is written.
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
    /// A vector as three `i16` that stand for themselves. Input only.
    Sint16x3,
    /// A position as the four floats x, y, z and w, whose w counts. Input only.
    Homogeneous,
    /// One byte: clip codes, or with 255 for 1 a fog factor or the red of a colour. Output only.
    U8,
}

impl Format {
    /// In the order of their discriminants.
    pub(super) const ALL: [Self; 10] = {
        use Format::*;
        [F32, F32x3, F32x4, Rgba8, Bgra8, Snorm8x3, Snorm16x3, Sint16x3, Homogeneous, U8]
    };

    /// Its bytes, its channels, and its name in an error.
    #[inline(always)]
    const fn row(self) -> (usize, usize, &'static str) {
        match self {
            Self::F32 => (4, 1, "one float"),
            Self::F32x3 => (12, 3, "three floats"),
            Self::F32x4 => (16, 4, "four floats"),
            Self::Rgba8 => (4, 4, "RGBA8"),
            Self::Bgra8 => (4, 4, "BGRA8"),
            Self::Snorm8x3 => (3, 3, "three i8"),
            Self::Snorm16x3 => (6, 3, "three i16"),
            Self::Sint16x3 => (6, 3, "three plain i16"),
            Self::Homogeneous => (16, 4, "a homogeneous position"),
            Self::U8 => (1, 1, "one byte"),
        }
    }

    /// The bytes that one element takes.
    #[inline]
    pub const fn size(self) -> usize {
        self.row().0
    }

    #[inline]
    pub(crate) const fn channels(self) -> usize {
        self.row().1
    }

    pub(super) const fn name(self) -> &'static str {
        self.row().2
    }

    /// Whether its channels are bytes, which clamp whatever is written to them.
    #[inline]
    pub(crate) const fn is_bytes(self) -> bool {
        matches!(self, Self::Rgba8 | Self::Bgra8 | Self::U8)
    }

    /// Whether it is a colour in one 32-bit word.
    #[inline]
    pub(crate) const fn is_word(self) -> bool {
        matches!(self, Self::Rgba8 | Self::Bgra8)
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

    /// A field of this format, `offset` bytes into each vertex. [`core::mem::offset_of!`] gives it.
    pub const fn at(self, offset: usize) -> Field {
        Field { format: self, offset, handling: Handling::PLAIN }
    }
}

/// What is done to values on their way in or out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handling {
    pub(crate) srgb: bool,
    pub(crate) keep_alpha: bool,
    pub(crate) add: bool,
}

impl Handling {
    pub(crate) const PLAIN: Self = Self { srgb: false, keep_alpha: false, add: false };

    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        self == Self::PLAIN
    }

    /// An output's channels, less an alpha that it keeps.
    #[inline]
    pub(crate) fn channels_written(self, format: Format) -> usize {
        format.channels().min(if self.keep_alpha || self.add { 3 } else { 4 })
    }
}

/// One field of an interleaved vertex, made by [`Format::at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// A field of the vertex structs that a call already has, or a separate [`Input`](crate::Input) or
/// [`Output`](crate::Output). All three convert to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum FieldOr<T> {
    /// A field of the same vertices.
    Field(Field),
    /// Other memory, or a constant.
    Separate(T),
}

impl<T> From<Field> for FieldOr<T> {
    #[inline]
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}
