//! Taking positions and normals through matrices.

use crate::math::Vec3;
use crate::scene::LEAST_W;
use crate::simd::{Lanes, each};

/// Which entries of a 3×3 matrix are not those of the identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Diagonal,
    Full,
}

/// The product with the upper 3×3 of the matrix that has these columns.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn linear<L: Lanes>(
    Vec3(vector): Vec3<L>,
    columns: &[[L::Scalar; 4]; 3],
    pattern: Pattern,
) -> Vec3<L> {
    Vec3(each!(row < 3 => {
        let (first, last) = match pattern {
            Pattern::Diagonal => (row, row),
            Pattern::Full => (0, 2),
        };
        let mut sum = L::uniform(columns[first][row]) * vector[first];
        let _ = each!(column < 3 => if first < column && column <= last {
            sum = L::uniform(columns[column][row]).mul_add(vector[column], sum);
        });
        sum
    }))
}

/// One row of the product of a 4×4 matrix with a position, whose w is 1 if it has none.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn projective<L: Lanes>(
    position: Vec3<L>,
    w: Option<L>,
    columns: &[[L::Scalar; 4]; 4],
    row: usize,
) -> L {
    let [x, y, z, translation] = each!(column < 4 => L::uniform(columns[column][row]));
    let translation = if let Some(w) = w { translation * w } else { translation };
    L::dot([x, y, z], position.0, Some(translation))
}

/// `xyz / w`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn divide<L: Lanes>(Vec3(xyz): Vec3<L>, w: L) -> Vec3<L> {
    let w = L::select(w.max(-w).gt(L::splat(0.0)), w, L::splat(LEAST_W)).named("w");
    Vec3(each!(i < 3 => xyz[i] / w))
}

/// A zero vector stays zero.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn normalize<L: Lanes>(vector: Vec3<L>) -> Vec3<L> {
    vector * vector.length_squared().rsqrt_quick()
}
