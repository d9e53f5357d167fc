//! The maths, one file a term: its equation, its constants, how they are prepared, and a function
//! over [`Lanes`](crate::simd::Lanes). The CPU's stages and the WGSL both call these.
//!
//! Lighting is in the model's own frame, into which `state` has moved the lights. In a struct of
//! constants, `S` is `f32` or a name in generated source.

pub(crate) mod attenuation;
pub(crate) mod clip;
pub(crate) mod color;
pub(crate) mod cone;
pub(crate) mod diffuse;
pub(crate) mod fog;
pub(crate) mod harmonics;
pub(crate) mod power;
pub(crate) mod ray;
pub(crate) mod specular;
pub(crate) mod transform;
