//! The model's own frame: its origin, its axes and its unit of length.
//!
//! Moving a few lights into it is cheaper than moving every vertex out, and keeps f32 accurate
//! for a model that is tiny, huge or far from the origin.

use bytemuck::cast;
use wide::f64x4;

use crate::math::matrix::{
    FLAT, IDENTITY, Matrix4, Wide, combine, finite, inverse_longest, inverse_transpose, largest,
    rigid_rows, scale_all,
};
use crate::math::scalar::{Matrix, cross, dot, narrow, rsqrt_or_zero, scale, sqrt, unit, widen};
use crate::scene::{Normals, Setting};
use crate::simd::{Quad, each};

/// The stretch that still counts as none. A product of f32 rotations has nearly this much, and it
/// moves a vertex by less than the contract's 1e-6.
const RIGID: f32 = 6.5e-7;

/// Likewise for what is left of a matrix once its columns are unit. Their lengths take the rest.
const UPRIGHT: f32 = 4.5e-7;

/// The relative difference between lengths that count as equal.
const EQUAL: f32 = 4e-7;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Distortion {
    /// A rotation, a mirror or a uniform scale: nothing.
    #[default]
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

    /// Becomes the frame of a model whose axes are perpendicular. Any other matrix, one that is not
    /// finite included, changes nothing and gives `false`.
    #[inline(always)]
    pub(super) fn set_if_upright(&mut self, model: &Matrix4, normals: Normals) -> bool {
        let (is_rigid, rows) = rigid_rows(model, RIGID);
        if is_rigid {
            (self.rows, self.distortion) = (rows, Distortion::None);
            (self.unit, self.inverse_unit) = (1.0, 1.0);
        } else if !self.set_axes_if_scaled(model, normals) {
            return false;
        }
        self.origin = each!(i < 4 => model[3][i].into());
        true
    }

    #[inline(never)]
    fn call_set_if_upright(&mut self, model: &Matrix4, normals: Normals) -> bool {
        self.set_if_upright(model, normals)
    }

    #[inline(never)]
    fn set_axes_if_scaled(&mut self, model: &Matrix4, normals: Normals) -> bool {
        let columns: [Quad; 4] = cast(*model);
        let [x, y, z, bottom] = Quad::transpose(columns);
        let lengths = (x * x + y * y + z * z).sqrt();
        let (inverses, [a, b, c, _]) = ((Quad::ONE / lengths).to_array(), lengths.to_array());
        let axes = each!(i < 4 => if i < 3 { columns[i] * inverses[i] } else { columns[i] });
        let (is_upright, rows) = rigid_rows(&cast(axes), UPRIGHT);
        if !is_upright || bottom != Quad::from_array(IDENTITY[3]) {
            return false;
        }

        let (most, least) = (largest([a, b, c]), -largest([-a, -b, -c]));
        (self.rows, self.unit, self.inverse_unit) = (rows, most.into(), 1.0 / f64::from(most));
        if most - least <= EQUAL * most && normals != Normals::Unchanged {
            self.distortion = Distortion::None;
        } else {
            let gain = match normals {
                Normals::Normalized => NORMAL_GAIN as f32 * least,
                Normals::Rescaled => c,
                Normals::Unchanged => 1.0,
            };
            let [of_positions, of_normals] = [lengths / most, finite(Quad::splat(gain) / lengths)];
            self.position_matrix =
                each!(i < 4 => if i < 3 { diagonal(of_positions, i) } else { IDENTITY[3] });
            (self.normal_matrix, self.distortion) =
                (each!(i < 3 => diagonal(of_normals, i)), Distortion::Diagonal);
        }
        true
    }

    /// Becomes the frame of any pose. `exact` forbids taking nearly perpendicular axes for that.
    pub(super) fn set(&mut self, pose: &Pose, setting: &Setting, exact: bool) {
        let (view, has_own_normals) = (setting.lighting_view(), pose.normal_matrix.is_some());
        let may_be_upright = !exact && !has_own_normals;
        if may_be_upright
            && view.is_none()
            && self.call_set_if_upright(&pose.model, setting.normals)
        {
            return;
        }
        let placement = setting.models.without_drift(pose.through(view.as_ref()));
        let [x, y, z, w] = placement.0[3];
        let is_projective = w == 0.0 || placement.0[..3].iter().any(|column| column[3] != 0.0);
        if may_be_upright
            && !is_projective
            && self.call_set_if_upright(&placement.narrow(), setting.normals)
        {
            self.origin = placement.0[3];
            return;
        }

        let (columns, inverse_w) =
            (placement.linear(), if w == 1.0 || is_projective { 1.0 } else { 1.0 / w });
        let most = largest(each!(i < 3 => dot(columns[i], columns[i]))) * inverse_w * inverse_w;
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

        let can_factor = w == 1.0 && !is_projective && !has_own_normals;
        let axes = can_factor.then(|| gram_schmidt(columns)).flatten();
        self.distortion = if is_projective { Distortion::Projective } else { Distortion::Full };
        if let Some(axes) = axes {
            let upper = each!(i < 3 => each!(row < 3 => if row <= i { dot(axes[row], columns[i]) } else { 0.0 }));
            self.position_matrix = padded(scale_all(upper, self.inverse_unit));
            self.normal_matrix = scale_normals(inverse_transpose(upper), setting.normals);
        } else {
            self.normal_matrix = pose.normals_through(view.as_ref(), setting.normals);
            self.position_matrix = match is_projective {
                true => placement.narrow(),
                false => padded(scale_all(columns, inverse_w * self.inverse_unit)),
            };
        }
        self.rows = rigid_rows(&axes.map_or(IDENTITY, padded), RIGID).1;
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

/// This column of the matrix that has these values on its diagonal.
#[inline(always)]
fn diagonal(values: Quad, column: usize) -> [f32; 4] {
    each!(row < 4 => if row == column { values.as_array()[row] } else { 0.0 })
}
