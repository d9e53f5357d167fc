//! [`vertexlight`]'s lighting on the GPU, from the same source as on the CPU.
//!
//! - For your own vertex or fragment shader, put [`Program::source`] before it, and let a
//!   [`Binder`] give each draw its values.
//! - [`Compute::record`] lights buffers that are already on the device, in your own encoder.
//! - [`Compute::shade`] uploads, lights and reads back.

mod compute;
mod error;
mod parameters;
mod transfer;

pub use vertexlight::wgsl::{Interface, Program};
pub use wgpu;

pub use self::compute::{Buffers, Compute, Strided};
pub use self::error::Error;
pub use self::parameters::{Binder, Parameters};
pub use self::transfer::{Arrays, Colors, Gpu, read_back};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gpu.md")]
mod manual {}
