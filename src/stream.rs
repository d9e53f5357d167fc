//! The buffers that a call can have, in one table.

use core::fmt;

/// What a stream carries, which decides the formats that suit it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Vectors,
    Colors,
    Factors,
    ColorResults,
    VectorResults,
    FourFloatResults,
    FactorResults,
    Codes,
}

macro_rules! streams {
    ($($(#[$doc:meta])* $stream:ident: $name:literal, $content:ident;)*) => {
        /// One of the buffers of a call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stream {
            $($(#[$doc])* $stream,)*
        }

        impl Stream {
            /// The inputs, and then the outputs.
            pub(crate) const ALL: &[Self] = &[$(Self::$stream),*];

            #[inline(always)]
            pub(crate) const fn content(self) -> Content {
                match self {
                    $(Self::$stream => Content::$content,)*
                }
            }
        }

        impl fmt::Display for Stream {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$stream => $name,)*
                })
            }
        }
    };
}

streams! {
    /// The positions read.
    Positions: "positions", Vectors;
    /// The normals read.
    Normals: "normals", Vectors;
    /// The first vertex colours read.
    Colors: "colors", Colors;
    /// The second vertex colours read.
    SecondColors: "second colors", Colors;
    /// The surface colours read.
    Surface: "surface colors", Colors;
    /// The occlusion factors read.
    Occlusion: "occlusion", Factors;
    /// The main output.
    Output: "output", ColorResults;
    /// The separate highlight.
    SpecularOutput: "specular output", ColorResults;
    /// The back side's colour.
    BackOutput: "back output", ColorResults;
    /// The back side's separate highlight.
    BackSpecularOutput: "back specular output", ColorResults;
    /// The positions in clip space.
    ClipPositions: "clip positions", FourFloatResults;
    /// The clip planes that each vertex is outside.
    ClipCodes: "clip codes", Codes;
    /// The positions in the window.
    WindowPositions: "window positions", VectorResults;
    /// The positions in eye space.
    EyePositions: "eye positions", VectorResults;
    /// The normals in eye space.
    EyeNormals: "eye normals", VectorResults;
    /// The fog factors.
    Fog: "fog", FactorResults;
}

pub(crate) const INPUTS: usize = Stream::Output.index();
pub(crate) const OUTPUTS: usize = Stream::ALL.len() - INPUTS;

impl Stream {
    /// Whether a call writes it.
    #[inline]
    pub const fn is_output(self) -> bool {
        self.index() >= INPUTS
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StreamSet(u32);

impl StreamSet {
    pub(crate) const fn of(streams: &[Stream]) -> Self {
        match streams {
            [] => Self(0),
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    #[inline(always)]
    pub(crate) const fn with(self, stream: Stream) -> Self {
        Self(self.0 | 1 << stream.index())
    }

    #[inline(always)]
    pub(crate) const fn has(self, stream: Stream) -> bool {
        self.0 >> stream.index() & 1 != 0
    }

    /// The first stream that both sets have.
    #[inline(always)]
    pub(crate) fn first_of(self, other: Self) -> Option<Stream> {
        Stream::ALL.get((self.0 & other.0).trailing_zeros() as usize).copied()
    }

    #[inline(always)]
    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<Stream> for StreamSet {
    fn from_iter<I: IntoIterator<Item = Stream>>(streams: I) -> Self {
        streams.into_iter().fold(Self(0), Self::with)
    }
}
