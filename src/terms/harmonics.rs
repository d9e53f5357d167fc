//! Ambient light that varies with the normal.

use crate::math::Vec3;
use crate::simd::{Lanes, each};

/// The nine coefficients times 1, x, y, z, xy, yz, z², zx and x² − y², and at least `floor`.
///
/// `rows` turn the normal from the model's frame back into the space of the lights.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn harmonics<L: Lanes>(
    normal: Vec3<L>,
    rows: &[[L::Scalar; 4]; 3],
    coefficients: &[[L::Scalar; 3]; 9],
    floor: L::Scalar,
) -> Vec3<L> {
    let [x, y, z] =
        Vec3(each!(i < 3 => Vec3::uniform(&rows[i]).dot(normal))).named("scene_normal").0;
    let mut sum = Vec3::uniform(&coefficients[0]);
    for (coefficient, basis) in
        coefficients[1..].iter().zip([x, y, z, x * y, y * z, z * z, z * x, x * x - y * y])
    {
        sum = Vec3::uniform(coefficient).mul_add(basis, sum).named("harmonics");
    }
    Vec3(each!(i < 3 => sum.0[i].max(L::uniform(floor))))
}
