//! The C interface. `include/vertexlight.h` is its documentation.
//!
//! # Safety
//! Every pointer is null, which is refused or means "none", or valid for what its type and count say.

#![allow(non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

// It goes first, for its macros.
#[macro_use]
pub mod status;

pub mod direct3d9;
pub mod gltf;
pub mod header;
pub mod light;
mod lighting_only;
pub mod material;
pub mod opengl;
mod panics;
pub mod scene;
pub mod shade;
pub mod shader;
mod streams;
#[cfg(test)]
mod tests;
pub mod unity;
mod usual;
pub mod wgsl;
