//! Maths that knows nothing of lights: vectors over lanes, sRGB, and the f64 that set-up uses.

pub(crate) mod scalar;
pub(crate) mod srgb;
mod vec3;

pub(crate) use vec3::{TINY, Vec3};
