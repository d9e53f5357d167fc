//! The C interface. Its doc comments are those of `include/vertexlight.h`.
//!
//! # Safety
//! Every pointer is null, which is refused or means "none", or valid for what its type and count say.

#![allow(non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

pub mod conventions;
pub mod scene;
pub mod shader;
pub mod status;
pub mod streams;
#[cfg(test)]
mod tests;
pub mod wgsl;
