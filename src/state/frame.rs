//! The model's own frame: its origin, its axes and its unit of length.
//!
//! Moving a few lights into it is cheaper than moving every vertex out, and keeps f32 accurate
//! for a model that is tiny, huge or far from the origin.

use wide::f64x4;

use crate::math::matrix::{
    FLAT, IDENTITY, Matrix4, Wide, combine, inverse_longest, inverse_transpose, largest,
    rigid_rows, scale_all,
};
use crate::math::scalar::{
    self, Matrix, cross, dot, narrow, rsqrt_or_zero, scale, sqrt, unit, widen,
};
use crate::scene::{Normals, Setting};
use crate::simd::{Quad, each};

/// The stretch that still counts as none. A product of f32 rotations has nearly this much, and it
/// moves a vertex by less than the contract's 1e-6.
const RIGID: f32 = 6.5e-7;

/// Columns this near to perpendicular, as a cosine, count as perpendicular.
const PERPENDICULAR: f64 = 4e-7;

/// Likewise for the relative difference between squared lengths that count as equal.
const EQUAL: f64 = 8e-7;

/// The length of a normalising matrix's longest column. It centres squared normals in f32's range,
/// since the other columns can only be shorter.
const NORMAL_GAIN: f64 = 1024.0;

/// Three columns, each padded to four floats.
pub(crate) type NormalMatrix = [[f32; 4]; 3];

/// The matrices as the caller gave them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) model: Matrix4,
    pub(crate) normal_matrix: Option<[[f32; 3]; 3]>,
}

impl Pose {
    /// The model matrix, and then `view`.
    #[inline]
    pub(crate) fn through(&self, view: Option<&Wide>) -> Wide {
        let model = Wide::new(&self.model);
        view.map_or(model, |view| view.times(&model))
    }

    /// What normals go through, where positions go [`through`](Self::through) `view`.
    pub(crate) fn normals_through(&self, view: Option<&Wide>, normals: Normals) -> NormalMatrix {
        let matrix = match (self.normal_matrix, view) {
            (None, _) => inverse_transpose(self.through(view).linear()),
            (Some(own), None) => own.map(widen),
            (Some(own), Some(view)) => {
                let [a, b, c] = inverse_transpose(view.linear());
                own.map(|column| each!(row < 3 => dot([a[row], b[row], c[row]], widen(column))))
            }
        };
        scale_normals(matrix, normals)
    }
}

/// How much of the model matrix is left to apply to each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distortion {
    /// A rotation, a mirror or a uniform scale: nothing.
    None,
    /// A scale along the model's axes.
    Diagonal,
    /// A shear, a flattened model, a homogeneous factor, or the caller's own normal matrix.
    Full,
    /// Positions go through all four rows, and are divided by w.
    Projective,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    origin: [f64; 4],
    /// The rows of the orthonormal matrix whose columns are the frame's axes.
    pub(crate) rows: [Quad; 3],
    /// The length of the model's longest axis.
    pub(super) unit: f64,
    inverse_unit: f64,
    pub(crate) distortion: Distortion,
    /// This and the next are stale while there is no distortion.
    pub(crate) position_matrix: Matrix4,
    pub(crate) normal_matrix: NormalMatrix,
}

impl Frame {
    /// To be [`set`](Self::set).
    pub(super) const BLANK: Self = Self {
        origin: [0.0; 4],
        rows: [Quad::ZERO; 3],
        unit: 0.0,
        inverse_unit: 0.0,
        distortion: Distortion::None,
        position_matrix: [[0.0; 4]; 4],
        normal_matrix: [[0.0; 4]; 3],
    };

    /// Becomes the frame of a model that is only turned or mirrored, and moved. Any other matrix,
    /// one that is not finite included, changes nothing and gives `false`.
    #[inline(always)]
    pub(super) fn set_if_rigid(&mut self, model: &Matrix4) -> bool {
        let (is_rigid, rows) = rigid_rows(model, RIGID);
        if is_rigid {
            (self.origin, self.rows) = (each!(i < 4 => model[3][i].into()), rows);
            (self.unit, self.inverse_unit, self.distortion) = (1.0, 1.0, Distortion::None);
        }
        is_rigid
    }

    /// Becomes the frame of any pose. `exact` forbids taking a nearly rigid matrix for a rigid one.
    pub(super) fn set(&mut self, pose: &Pose, setting: &Setting, exact: bool) {
        let view = setting.lighting_view();
        let placement = setting.models.without_drift(pose.through(view.as_ref()));
        let [x, y, z, w] = placement.0[3];
        let is_projective = w == 0.0 || placement.0[..3].iter().any(|column| column[3] != 0.0);
        let (columns, inverse_w) =
            (placement.linear(), if w == 1.0 || is_projective { 1.0 } else { 1.0 / w });

        let squares = each!(i < 3 => dot(columns[i], columns[i]));
        let most = largest(squares) * inverse_w * inverse_w;
        (self.unit, self.inverse_unit) = if most > 0.0 && !is_projective {
            (sqrt(most), sqrt(most) * (1.0 / most))
        } else {
            (1.0, 1.0)
        };
        self.origin = if is_projective {
            [0.0; 4]
        } else {
            [x * inverse_w, y * inverse_w, z * inverse_w, 0.0]
        };

        let can_factor = w == 1.0 && !is_projective && pose.normal_matrix.is_none();
        let axes =
            can_factor.then(|| self.factor(columns, squares, setting.normals, exact)).flatten();
        if axes.is_none() {
            self.normal_matrix = pose.normals_through(view.as_ref(), setting.normals);
            (self.distortion, self.position_matrix) = match is_projective {
                true => (Distortion::Projective, placement.narrow()),
                false => {
                    (Distortion::Full, padded(scale_all(columns, inverse_w * self.inverse_unit)))
                }
            };
        }
        self.rows = rigid_rows(&axes.map_or(IDENTITY, padded), RIGID).1;
    }

    /// Splits the columns into axes, which it returns, and a distortion. Flat ones have no axes.
    #[inline]
    fn factor(
        &mut self,
        columns: Matrix,
        squares: [f64; 3],
        normals: Normals,
        exact: bool,
    ) -> Option<Matrix> {
        let (most, least) = (largest(squares), -largest(each!(i < 3 => -squares[i])));
        let perpendicular = |i: usize, j: usize| {
            let product = dot(columns[i], columns[j]);
            product * product <= PERPENDICULAR * PERPENDICULAR * squares[i] * squares[j]
        };
        let upright = !exact
            && (least > 0.0) & perpendicular(0, 1) & perpendicular(1, 2) & perpendicular(2, 0);

        if upright && most - least <= EQUAL * most && normals != Normals::Unchanged {
            self.distortion = Distortion::None;
            return Some(scale_all(columns, self.inverse_unit));
        }
        let (axes, upper, lower);
        if upright {
            let inverses = each!(i < 3 => rsqrt_or_zero(squares[i]));
            (self.distortion, axes) =
                (Distortion::Diagonal, each!(i < 3 => scale(columns[i], inverses[i])));
            upper = each!(i < 3 => scale(scalar::IDENTITY[i], squares[i] * inverses[i]));
            lower = each!(i < 3 => scale(scalar::IDENTITY[i], inverses[i]));
        } else {
            (self.distortion, axes) = (Distortion::Full, gram_schmidt(columns)?);
            upper = each!(i < 3 => each!(row < 3 => if row <= i { dot(axes[row], columns[i]) } else { 0.0 }));
            lower = inverse_transpose(upper);
        }
        self.position_matrix = padded(scale_all(upper, self.inverse_unit));
        self.normal_matrix = scale_normals(lower, normals);
        Some(axes)
    }

    /// A point of the lights' space, in the frame.
    #[inline(always)]
    pub(super) fn point(&self, point: [f64; 4]) -> Quad {
        let offset = ((f64x4::from_array(point) - f64x4::from_array(self.origin))
            * self.inverse_unit)
            .to_array();
        self.direction(Quad::from_array(each!(i < 4 => offset[i] as f32)))
    }

    /// A direction of the lights' space, in the frame. It keeps its length.
    #[inline(always)]
    pub(super) fn direction(&self, direction: Quad) -> Quad {
        combine(&self.rows, direction)
    }
}

/// Orthonormal axes in which the columns are an upper triangle, unless they are nearly flat.
fn gram_schmidt([a, b, c]: Matrix) -> Option<Matrix> {
    let across = cross(a, b);
    let volume = dot(across, c);
    (volume * volume > 4.0 * FLAT * FLAT * dot(a, a) * dot(b, b) * dot(c, c))
        .then(|| [unit(a), unit(cross(across, a)), unit(scale(across, volume.signum()))])
}

#[inline]
fn scale_normals(matrix: Matrix, normals: Normals) -> NormalMatrix {
    let factor = match normals {
        Normals::Normalized => NORMAL_GAIN * inverse_longest(&matrix),
        Normals::Rescaled => rsqrt_or_zero(dot(matrix[2], matrix[2])),
        Normals::Unchanged => 1.0,
    };
    each!(i < 3 => {
        let [x, y, z] = narrow(scale(matrix[i], factor));
        [x, y, z, 0.0]
    })
}

/// For numbers that are known to fit.
#[inline]
fn padded(columns: Matrix) -> Matrix4 {
    each!(i < 4 => columns.get(i).map_or(IDENTITY[3], |&[x, y, z]| [x as f32, y as f32, z as f32, 0.0]))
}
