//! Lights vertices on the CPU with SIMD: Lambert, Phong and Blinn, from any number of lights.
//!
#![cfg_attr(doc, doc = include_str!("picture.md"))]
//!
//! A [`Shader`] holds a [`Scene`], a [`Material`] and a model matrix. [`Shader::shade`] reads
//! [`Vertices`] wherever they lie, and writes colours. The same call can write clip positions,
//! window positions and fog: see [`Outputs`].
//!
//! ```
#![doc = include_str!("../examples/glam.rs")]
//! ```
//!
//! A graphics shim starts from its API's own state instead, with [`opengl`], [`direct3d9`] or
//! [`unity`]. [`gltf`] has that format's lights.
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | `std`, on by default | Choosing the instruction set at run time. Without it the crate is `no_std` |
//! | `rayon` | `Shader::par_shade`, which shares a large call among threads |
//! | `serde` | Saving and loading lights, materials, viewers, fog, projections and the APIs' states |
//! | `wgsl` | The same lighting as shader source |
//!
//! # Conventions
//!
//! - A matrix is `[[f32; 4]; 4]`, four columns, and multiplies column vectors: the translation is
//!   `matrix[3]`. glam's `to_cols_array_2d` gives one, and so does a `D3DMATRIX` as it lies.
//! - No handedness is assumed. A mirroring matrix keeps normals on the outside.
//! - Colours are linear unless a buffer says that it is sRGB.
//! - Every angle's name says its unit, and whether it is the half or the full angle.

#![cfg_attr(not(feature = "std"), no_std)]
#![deny(unsafe_code)]

extern crate alloc;

#[cfg(target_endian = "big")]
compile_error!("the 8- and 16-bit formats are decoded as little-endian words");

mod conventions;
mod error;
mod math;
mod plan;
pub mod reference;
mod scene;
mod shader;
mod simd;
mod stages;
mod state;
mod stream;
mod streams;
mod terms;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use conventions::{direct3d9, gltf, opengl, unity};
pub use error::{Error, Flaw, Part};
pub use math::matrix::IDENTITY;
pub use scene::{
    Attenuation, ClipSummary, ColorSource, Cone, Facing, Fog, Harmonics, Light, Material, Normals,
    Projection, Scene, Term, Viewer,
};
pub use shader::{Shader, Transform};
pub use simd::Backend;
pub use stream::Stream;
pub use streams::{
    Field, FieldOr, Format, InPlace, Input, Output, Outputs, VertexBuffer, Vertices,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/conventions.md")]
#[doc = include_str!("../docs/integration.md")]
mod manual {}
