//! The lighting maths, written once over [`Lanes`](crate::simd::Lanes), and the loops that run it.
//!
//! Everything is in the model's own frame, into which `shader` has moved the lights.

mod attenuation;
pub(crate) mod color;
pub(crate) mod constants;
pub(crate) mod cull;
mod diffuse;
pub(crate) mod light;
pub(crate) mod normal;
pub(crate) mod options;
pub(crate) mod pass;
mod specular;
pub(crate) mod sweep;
pub(crate) mod transform;
