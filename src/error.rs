//! The one error type.

use core::fmt;

use crate::stream::Stream;

/// Why a call did nothing. Whatever returns one has written no output and changed no state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its domain.
    #[non_exhaustive]
    Parameter {
        /// What the number belongs to.
        part: Part,
        /// Which of its numbers it is.
        field: &'static str,
        /// The value found.
        value: f32,
        /// What it must be.
        expected: &'static str,
    },
    /// A stream has more or fewer vertices than the output.
    #[non_exhaustive]
    Length {
        /// The stream that differs.
        stream: Stream,
        /// Its length.
        len: usize,
        /// The length of the output.
        expected: usize,
    },
    /// A stream does not describe memory that can be read or written.
    #[non_exhaustive]
    Layout {
        /// The stream at fault.
        stream: Stream,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// A stream's format or options make no sense for what it carries.
    #[non_exhaustive]
    Format {
        /// The stream at fault.
        stream: Stream,
        /// What it holds or asks for.
        found: &'static str,
        /// What it must hold.
        expected: &'static str,
    },
    /// A point light or a viewer at a point needs positions, and none were given.
    MissingPositions,
    /// An output cannot be computed, because the shader or the call lacks something.
    #[non_exhaustive]
    Missing {
        /// The output that was asked for.
        stream: Stream,
        /// What it needs, and how to give that.
        needs: &'static str,
    },
    /// A shader's values cannot be used with a WGSL program that was made for other options.
    #[non_exhaustive]
    Misfit {
        /// How the shader differs.
        reason: &'static str,
    },
    /// The shader has no light at this index.
    #[non_exhaustive]
    NoSuchLight {
        /// The index given.
        index: usize,
        /// The lights that the shader has.
        count: usize,
    },
}

/// What a bad parameter belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The light at this index of the scene's slice.
    Light(usize),
    /// The scene's ambient light, viewer or view matrix.
    Scene,
    /// The material.
    Material,
    /// The material of the back side.
    BackMaterial,
    /// The model, normal or clip matrix.
    Matrix,
    /// The projection or its viewport.
    Projection,
    /// The fog.
    Fog,
}

/// What is wrong with a stream's layout. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flaw {
    /// Its planes differ in length.
    UnequalPlanes {
        /// The floats in the first plane.
        first: usize,
        /// The floats in one that differs.
        other: usize,
    },
    /// An element would reach into the next vertex.
    PastStride {
        /// Where the element ends, from the start of its vertex.
        end: usize,
        /// The size of a vertex.
        stride: usize,
    },
    /// The last element would reach past the buffer.
    PastEnd {
        /// Where it ends, or `usize::MAX` if that overflows.
        end: usize,
        /// The size of the buffer.
        len: usize,
    },
    /// It is a field, but the outputs were not made from vertex structs.
    NoVertices,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter { part, field, value, expected } => {
                write!(f, "{part}: {field} must be {expected}, found {value}")
            }
            Self::Length { stream, len, expected } => {
                write!(f, "{stream}: {len} vertices, but the output has {expected}")
            }
            Self::Layout { stream, flaw } => write!(f, "{stream}: {flaw}"),
            Self::Format { stream, found, expected } => {
                write!(f, "{stream}: must be {expected}, found {found}")
            }
            Self::MissingPositions => {
                f.write_str("positions: missing, but a light or the viewer is at a point")
            }
            Self::Missing { stream, needs } => {
                write!(f, "{stream}: cannot be computed without {needs}")
            }
            Self::Misfit { reason } => write!(f, "the shader needs a new WGSL program: {reason}"),
            Self::NoSuchLight { index, count } => {
                write!(f, "light {index}: the shader has only {count} lights")
            }
        }
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Light(index) => write!(f, "light {index}"),
            Self::Scene => f.write_str("scene"),
            Self::Material => f.write_str("material"),
            Self::BackMaterial => f.write_str("back material"),
            Self::Matrix => f.write_str("matrix"),
            Self::Projection => f.write_str("projection"),
            Self::Fog => f.write_str("fog"),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnequalPlanes { first, other } => {
                write!(f, "one plane has {first} values and another {other}")
            }
            Self::PastStride { end, stride } => {
                write!(f, "the element ends at byte {end}, past the stride of {stride}")
            }
            Self::PastEnd { end, len } => {
                write!(f, "the last element ends at byte {end}, but the buffer has {len}")
            }
            Self::NoVertices => f.write_str("it is a field, which needs Outputs::fields_of"),
        }
    }
}
