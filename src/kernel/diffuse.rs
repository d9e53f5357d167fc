//! Light that does not depend on the viewer.

use super::constants::FrameConstants;
use super::options::Options;
use crate::math::Vec3;
use crate::simd::Lanes;

/// `attenuation · cone · (N·L)⁺`.
#[inline(always)]
pub(super) fn lambert<L: Lanes>(cosine: L, falloff: L, options: &Options) -> L {
    let cosine = if options.cap_diffuse { L::splat(1.0).min(cosine) } else { cosine };

    // Clamping last also turns the NaN of an overflowed distance into darkness.
    (cosine * falloff).max(L::splat(0.0))
}

/// The nine coefficients times 1, x, y, z, xy, yz, z², zx and x² − y² of the normal.
#[inline(always)]
pub(super) fn harmonics<L: Lanes>(normal: Vec3<L>, frame: &FrameConstants<L::Scalar>) -> Vec3<L> {
    let [x, y, z] = normal.transform(&frame.axes).named("scene_normal").0;
    let basis = [x, y, z, x * y, y * z, z * z, z * x, x * x - y * y];
    let mut sum = Vec3::uniform(&frame.harmonics[0]);
    for (coefficient, polynomial) in frame.harmonics[1..].iter().zip(basis) {
        sum = Vec3::uniform(coefficient).mul_add(polynomial, sum).named("harmonics");
    }
    sum
}
