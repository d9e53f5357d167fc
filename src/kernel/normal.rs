//! Taking a vertex into the frame.

use super::constants::FrameConstants;
use super::options::{Distortion, Options};
use crate::math::Vec3;
use crate::simd::{Lanes, each};

/// Whether a matrix is for positions or for normals.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Triangle {
    Upper,
    Lower,
}

#[inline(always)]
fn distort<L: Lanes>(
    vector: Vec3<L>,
    columns: &[[L::Scalar; 3]; 3],
    distortion: Distortion,
    triangle: Triangle,
) -> Vec3<L> {
    match distortion {
        Distortion::None => vector,
        Distortion::Diagonal => vector * Vec3::uniform(&each!(i < 3 => columns[i][i])),
        Distortion::Triangular => Vec3(each!(row < 3 => {
            let mut sum = vector.0[row] * L::uniform(columns[row][row]);
            let _ = each!(column < 3 => if column != row && (column > row) == (triangle == Triangle::Upper) {
                sum = vector.0[column].mul_add(L::uniform(columns[column][row]), sum);
            });
            sum
        })),
        Distortion::Full => vector.transform(columns),
    }
}

#[inline(always)]
pub(crate) fn position<L: Lanes>(
    given: Vec3<L>,
    frame: &FrameConstants<L::Scalar>,
    distortion: Distortion,
) -> Vec3<L> {
    distort(given, &frame.position_matrix, distortion, Triangle::Upper).named("position")
}

/// A normal in the frame.
#[derive(Clone, Copy)]
pub(crate) struct Normal<L> {
    /// Before normalising.
    pub(crate) raw: Vec3<L>,
    pub(crate) raw_squared: L,
    /// N. Its length may be 2⁻¹⁴ off, which only the diffuse term and the harmonics feel.
    pub(crate) vector: Vec3<L>,
}

#[inline(always)]
pub(crate) fn normal<L: Lanes>(
    given: Vec3<L>,
    frame: &FrameConstants<L::Scalar>,
    options: &Options,
) -> Normal<L> {
    let front = distort(given, &frame.normal_matrix, options.distortion, Triangle::Lower);
    let raw = if options.back { -front } else { front }.named("raw_normal");
    let raw_squared = raw.length_squared().named("raw_normal_squared");
    let vector = if options.normalize { raw * raw_squared.rsqrt_estimate() } else { raw };
    Normal { raw, raw_squared, vector: vector.named("normal") }
}
