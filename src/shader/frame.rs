//! The model's own frame: its origin, its axes and its unit of length.
//!
//! Moving a few lights into it is cheaper than moving every vertex out, and keeps f32 accurate
//! for a model that is tiny, huge or far from the origin.

use crate::kernel::constants::FrameConstants;
use crate::kernel::options::Distortion;
use crate::math::scalar::{
    IDENTITY, Matrix, Vector, cross, dot, narrow, rsqrt_or_zero, scale, sqrt, unit, widen,
};
use crate::scene::{Normals, Place};
use crate::simd::each;

/// Columns this near to perpendicular, as a cosine, count as perpendicular. An f32 rotation is
/// no better, and the error moves a vertex by less than the contract's 1e-6.
const PERPENDICULAR: f64 = 4e-7;

/// Likewise for the relative difference between squared lengths that count as equal.
const EQUAL: f64 = 8e-7;

/// A determinant within this fraction of the product of the column lengths is rounding noise.
const FLAT: f64 = 1e-6;

/// The length of a normalising matrix's longest column. It centres squared normals in f32's range,
/// since the other columns can only be shorter.
const NORMAL_GAIN: f64 = 1024.0;

/// The matrices as the caller gave them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub(super) model: [[f32; 4]; 4],
    pub(super) normal_matrix: Option<[[f32; 3]; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    origin: Vector,
    /// Orthonormal, and left-handed for a mirror.
    axes: Matrix,
    /// The length of the model's longest axis.
    pub(super) unit: f64,
    inverse_unit: f64,
    pub(super) distortion: Distortion,
}

impl Frame {
    pub(super) const IDENTITY: Self = Self {
        origin: [0.0; 3],
        axes: IDENTITY,
        unit: 1.0,
        inverse_unit: 1.0,
        distortion: Distortion::None,
    };

    /// The frame of a pose. Sets the three matrices of `constants` to match.
    #[inline]
    pub(super) fn new(pose: &Pose, normals: Normals, constants: &mut FrameConstants<f32>) -> Self {
        let (columns, [x, y, z, _]) = (columns(&pose.model), pose.model[3]);
        let [a, b, c] = columns;
        let squares = [dot(a, a), dot(b, b), dot(c, c)];
        let (most, least) = (largest(squares), -largest([-squares[0], -squares[1], -squares[2]]));
        let unscaled = (most - 1.0).abs() <= EQUAL;
        let (unit, inverse_unit) = if unscaled {
            // To first order, which is good to 1e-13 here and spares the root.
            (0.5 + 0.5 * most, 1.5 - 0.5 * most)
        } else if most > 0.0 {
            (sqrt(most), sqrt(most) * (1.0 / most))
        } else {
            (1.0, 1.0)
        };

        let perpendicular = |i: usize, j: usize| {
            let product = dot(columns[i], columns[j]);
            product * product <= PERPENDICULAR * PERPENDICULAR * squares[i] * squares[j]
        };
        let upright = pose.normal_matrix.is_none()
            && (least > 0.0) & perpendicular(0, 1) & perpendicular(1, 2) & perpendicular(2, 0);
        let keeps_normals = normals != Normals::Unchanged || unscaled;

        let (distortion, axes);
        if upright && most - least <= EQUAL * most && keeps_normals {
            (distortion, axes) = (Distortion::None, scale_all(columns, inverse_unit));
            constants.position_matrix = narrow_all(IDENTITY);
            constants.normal_matrix = narrow_all(IDENTITY);
        } else if upright {
            let inverses = each!(i < 3 => rsqrt_or_zero(squares[i]));
            distortion = Distortion::Diagonal;
            axes = each!(i < 3 => scale(columns[i], inverses[i]));
            let diagonal = |entry: Vector| each!(i < 3 => scale(IDENTITY[i], entry[i]));
            let stretch = each!(i < 3 => squares[i] * inverses[i] * inverse_unit);
            constants.position_matrix = each!(i < 3 => round(diagonal(stretch)[i]));
            constants.normal_matrix = scale_normals(diagonal(inverses), normals);
        } else if pose.normal_matrix.is_none()
            && let Some(orthonormal) = gram_schmidt(columns)
        {
            (distortion, axes) = (Distortion::Triangular, orthonormal);
            let upper = each!(i < 3 => each!(row < 3 => if row <= i { dot(axes[row], columns[i]) } else { 0.0 }));
            constants.position_matrix = each!(i < 3 => round(scale(upper[i], inverse_unit)));
            constants.normal_matrix = scale_normals(inverse_transpose(upper), normals);
        } else {
            (distortion, axes) = (Distortion::Full, IDENTITY);
            constants.position_matrix = each!(i < 3 => round(scale(columns[i], inverse_unit)));
            constants.normal_matrix = match pose.normal_matrix {
                Some(given) => scale_normals(given.map(widen), normals),
                None => normal_matrix(&pose.model, normals),
            };
        }
        constants.axes = each!(i < 3 => round(axes[i]));
        Self { origin: widen([x, y, z]), axes, unit, inverse_unit, distortion }
    }

    /// A point in the frame, or a unit direction.
    #[inline(always)]
    pub(super) fn place(&self, place: Place) -> [f32; 3] {
        match place {
            Place::Direction(direction) => self.direction(direction),
            Place::Point([x, y, z]) => {
                let offset = [x - self.origin[0], y - self.origin[1], z - self.origin[2]];
                narrow(scale(self.rotate(offset), self.inverse_unit))
            }
        }
    }

    /// Unit, unless it was zero.
    pub(super) fn direction(&self, direction: Vector) -> [f32; 3] {
        // Normalising first does not wait for the frame. A Newton step mends what the axes, which
        // are only nearly orthonormal, then do to the length.
        let turned = self.rotate(unit(direction));
        round(scale(turned, 1.5 - 0.5 * dot(turned, turned)))
    }

    #[inline]
    fn rotate(&self, vector: Vector) -> Vector {
        [dot(self.axes[0], vector), dot(self.axes[1], vector), dot(self.axes[2], vector)]
    }
}

/// Orthonormal axes in which the columns are an upper triangle, unless they are nearly flat.
fn gram_schmidt([a, b, c]: Matrix) -> Option<Matrix> {
    let across = cross(a, b);
    let volume = dot(across, c);
    (volume * volume > 4.0 * FLAT * FLAT * dot(a, a) * dot(b, b) * dot(c, c))
        .then(|| [unit(a), unit(cross(across, a)), unit(scale(across, volume.signum()))])
}

pub(super) fn normal_matrix(model: &[[f32; 4]; 4], normals: Normals) -> [[f32; 3]; 3] {
    scale_normals(inverse_transpose(columns(model)), normals)
}

/// From cofactors, so that a flattened matrix has one too.
#[inline]
fn inverse_transpose([a, b, c]: Matrix) -> Matrix {
    let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = dot(a, cofactors[0]);
    let flat = determinant * determinant <= FLAT * FLAT * dot(a, a) * dot(b, b) * dot(c, c);
    let factor = if flat { inverse_longest(&cofactors) } else { 1.0 / determinant };
    scale_all(cofactors, factor)
}

#[inline]
fn scale_normals(matrix: Matrix, normals: Normals) -> [[f32; 3]; 3] {
    let factor = match normals {
        Normals::Normalized => NORMAL_GAIN * inverse_longest(&matrix),
        Normals::Rescaled => rsqrt_or_zero(dot(matrix[2], matrix[2])),
        Normals::Unchanged => 1.0,
    };
    narrow_all(scale_all(matrix, factor))
}

#[inline]
fn inverse_longest([a, b, c]: &Matrix) -> f64 {
    rsqrt_or_zero(largest([dot(*a, *a), dot(*b, *b), dot(*c, *c)]))
}

/// For numbers that are not NaN, which spares `f64::max`'s care of them.
#[inline]
fn largest([a, b, c]: Vector) -> f64 {
    let most = if a > b { a } else { b };
    if most > c { most } else { c }
}

#[inline]
fn columns([a, b, c, _]: &[[f32; 4]; 4]) -> Matrix {
    [widen([a[0], a[1], a[2]]), widen([b[0], b[1], b[2]]), widen([c[0], c[1], c[2]])]
}

#[inline]
fn scale_all([a, b, c]: Matrix, factor: f64) -> Matrix {
    [scale(a, factor), scale(b, factor), scale(c, factor)]
}

/// For numbers that are known to fit.
#[inline]
fn round([x, y, z]: Vector) -> [f32; 3] {
    [x as f32, y as f32, z as f32]
}

#[inline]
fn narrow_all([a, b, c]: Matrix) -> [[f32; 3]; 3] {
    [narrow(a), narrow(b), narrow(c)]
}
