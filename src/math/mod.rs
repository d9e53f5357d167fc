//! Maths that knows nothing of lights: vectors over lanes, sRGB, and the f64 that set-up uses.

pub(crate) mod matrix;
pub(crate) mod scalar;
pub(crate) mod srgb;
#[cfg(test)]
mod sweeps;
mod vec3;

pub(crate) use vec3::{TINY, Vec3};
