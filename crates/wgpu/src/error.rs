//! The one error type.

use std::fmt;

use vertexlight::Stream;

/// Why a call did nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There is no adapter, or it gave no device. The text is wgpu's.
    NoDevice(String),
    /// The shader does not fit the compiled program.
    Lighting(vertexlight::Error),
    /// The last element would reach past its buffer.
    TooSmall {
        /// The stream at fault.
        stream: Stream,
        /// The bytes that it needs.
        needed: u64,
        /// The bytes that its buffer has.
        size: u64,
    },
    /// A stream cannot be used as it is described.
    Unusable {
        /// The stream at fault.
        stream: Stream,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The call needs more than one of the device's limits allows.
    Limit {
        /// The field of [`wgpu::Limits`].
        limit: &'static str,
        /// What the call needs.
        needed: u64,
        /// What the device allows.
        allowed: u64,
    },
    /// Results could not be read back. The text is wgpu's.
    ReadBack(String),
}

impl Error {
    pub(crate) fn within(
        limit: &'static str,
        needed: u64,
        allowed: impl Into<u64>,
    ) -> Result<(), Self> {
        let allowed = allowed.into();
        if needed <= allowed { Ok(()) } else { Err(Self::Limit { limit, needed, allowed }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDevice(cause) => write!(
                f,
                "no GPU adapter or device ({cause}); install a driver, or Mesa's software Vulkan \
                 (on Debian: mesa-vulkan-drivers and libvulkan1)"
            ),
            Self::Lighting(error) => error.fmt(f),
            Self::TooSmall { stream, needed, size } => {
                write!(f, "{stream}: needs {needed} bytes, but its buffer has {size}")
            }
            Self::Unusable { stream, reason } => write!(f, "{stream}: {reason}"),
            Self::Limit { limit, needed, allowed } => {
                write!(f, "the call needs a {limit} of {needed}, but the device's is {allowed}")
            }
            Self::ReadBack(cause) => write!(f, "reading the results back failed: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
