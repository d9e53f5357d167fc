//! 4×4 matrices, as four columns.

use bytemuck::cast;
use wide::f64x4;

use super::scalar::{Matrix, Vector, cross, dot, rsqrt_or_zero, scale};
use crate::simd::{Portable, Quad, Register, each};

/// As callers give it.
pub(crate) type Matrix4 = [[f32; 4]; 4];

/// The model matrix of vertices that are already in the space of the lights.
pub const IDENTITY: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// A determinant within this fraction of the product of the column lengths is rounding noise.
pub(crate) const FLAT: f64 = 1e-6;

/// A bottom row this near to (0, 0, 0, 1) is that row, after some rounding.
pub(crate) const DRIFT: f32 = 2e-5;

/// In f64, so that a product in which large translations cancel is rounded only once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wide(pub(crate) [[f64; 4]; 4]);

impl Wide {
    #[inline]
    pub(crate) fn new(matrix: &Matrix4) -> Self {
        Self(each!(column < 4 => each!(row < 4 => f64::from(matrix[column][row]))))
    }

    #[inline]
    pub(crate) fn apply(&self, [x, y, z, w]: [f64; 4]) -> [f64; 4] {
        let [a, b, c, d] = each!(i < 4 => f64x4::from_array(self.0[i]));
        ((a * x + b * y) + (c * z + d * w)).to_array()
    }

    /// Through the upper 3×3 alone, as a direction goes.
    pub(crate) fn turn(&self, [x, y, z]: Vector) -> Vector {
        let [x, y, z, _] = self.apply([x, y, z, 0.0]);
        [x, y, z]
    }

    #[inline]
    pub(crate) fn times(&self, other: &Self) -> Self {
        Self(each!(i < 4 => self.apply(other.0[i])))
    }

    /// Rounds to f32, stopping short of infinity.
    #[inline]
    pub(crate) fn narrow(&self) -> Matrix4 {
        each!(column < 4 => finite(Quad::from_array(each!(row < 4 => self.0[column][row] as f32))).to_array())
    }

    /// The upper 3×3.
    #[inline]
    pub(crate) fn linear(&self) -> Matrix {
        each!(column < 3 => each!(row < 3 => self.0[column][row]))
    }

    /// The inverse of a matrix whose bottom row is taken to be (0, 0, 0, w).
    pub(crate) fn affine_inverse(&self) -> Self {
        let (rows, [x, y, z, w]) = (inverse_transpose(self.linear()), self.0[3]);
        let column = |i: usize| [rows[0][i], rows[1][i], rows[2][i], 0.0];
        let [x, y, z] = each!(i < 3 => -dot(rows[i], [x, y, z]) / w);
        Self([column(0), column(1), column(2), [x, y, z, 1.0 / w]])
    }
}

/// From cofactors, so that a flattened matrix has one too.
#[inline]
pub(crate) fn inverse_transpose([a, b, c]: Matrix) -> Matrix {
    let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = dot(a, cofactors[0]);
    let flat = determinant * determinant <= FLAT * FLAT * dot(a, a) * dot(b, b) * dot(c, c);
    scale_all(cofactors, if flat { inverse_longest(&cofactors) } else { 1.0 / determinant })
}

#[inline]
pub(crate) fn inverse_longest([a, b, c]: &Matrix) -> f64 {
    rsqrt_or_zero(largest([dot(*a, *a), dot(*b, *b), dot(*c, *c)]))
}

/// For numbers that are not NaN, which spares `f64::max`'s care of them.
#[inline]
pub(crate) fn largest<T: PartialOrd>([a, b, c]: [T; 3]) -> T {
    let most = if a > b { a } else { b };
    if most > c { most } else { c }
}

#[inline]
pub(crate) fn scale_all([a, b, c]: Matrix, factor: f64) -> Matrix {
    [scale(a, factor), scale(b, factor), scale(c, factor)]
}

/// The product of the matrix that has these columns with the first three values of `vector`.
#[inline(always)]
pub(crate) fn combine(columns: &[Quad; 3], vector: Quad) -> Quad {
    let [x, y, z, _] = vector.to_array();
    columns[0] * x + columns[1] * y + columns[2] * z
}

/// Whether the matrix is a rotation or a mirror and a translation, to within `tolerance`, and the
/// first three rows of the nearest that is exactly so. No matrix that is not finite passes.
#[inline(always)]
pub(crate) fn rigid_rows(matrix: &Matrix4, tolerance: f32) -> (bool, [Quad; 3]) {
    let [x, y, z, bottom] = Quad::transpose(cast(*matrix));
    let rows = [x, y, z];
    // MᵀM − I is twice the stretch. Lane `i` of these is half of its entry for column `i` and itself, the next
    // column and the one before. The fourth lane is 0, unless the translation is not finite.
    let half = Quad::from_array([0.5, 0.5, 0.5, 0.0]);
    let ([a, b, c], [d, e, f]) =
        (each!(i < 3 => rows[i] * half), each!(i < 3 => cycle::<1>(rows[i])));
    let (own, next) = ((a * x + b * y) + (c * z - half), a * d + b * e + c * f);
    let before = cycle::<2>(next);
    // The sums of its rows bound the stretch in any direction.
    let error = (own.abs() + (bottom - Quad::from_array(IDENTITY[3])).abs() * (tolerance / DRIFT))
        + (next.abs() + before.abs());
    let excess = |row| own * row + next * cycle::<1>(row) + before * cycle::<2>(row);
    (error.simd_lt(Quad::splat(tolerance)).all(), each!(i < 3 => rows[i] - excess(rows[i])))
}

/// Each of the first three lanes gets the value of the one that is `BY` after it.
#[inline(always)]
fn cycle<const BY: usize>(values: Quad) -> Quad {
    Quad::from_array(each!(i < 4 => values.as_array()[if i < 3 { (i + BY) % 3 } else { 3 }]))
}

/// Each value is finite.
#[inline(always)]
pub(crate) fn finite(values: Quad) -> Quad {
    cast(cast::<_, Portable>(values).finite())
}
