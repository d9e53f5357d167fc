//! What the bottom row of a model matrix means.

use crate::math::matrix::{DRIFT, Wide};

/// What stands in for a w of 0, which puts a point very far away and not at infinity.
pub(crate) const LEAST_W: f32 = 1e-12;

/// How much rounding a bottom row may hold, where no model is projective. Taking a view matrix
/// back out of its product with a projection can leave nearly this.
const MOST_DRIFT: f64 = 1e-3;

/// Which model matrices a scene takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Models {
    /// Those with a bottom row near (0, 0, 0, w) for a positive w. Any other is a mistake.
    Affine,
    /// Every finite one, as OpenGL and Direct3D do.
    Any,
}

impl Models {
    /// The first column whose bottom entry is more than drift, or is a w that cannot be used.
    pub(crate) fn projective_column(self, Wide(columns): &Wide) -> Option<usize> {
        let w = columns[3][3];
        let allowed = |[x, y, z, _]: [f64; 4]| match self {
            Self::Affine => MOST_DRIFT * w.max(x.abs()).max(y.abs()).max(z.abs()),
            Self::Any => f64::from(DRIFT) * w.abs(),
        };
        let is_usable = if self == Self::Affine { w > 0.0 } else { w != 0.0 };
        (0..3).find(|&i| columns[i][3].abs() > allowed(columns[i])).or((!is_usable).then_some(3))
    }

    /// The matrix as lighting takes it: without its drift.
    pub(crate) fn without_drift(self, mut model: Wide) -> Wide {
        if self.projective_column(&model).is_none() {
            let [a, b, c, [.., w]] = &mut model.0;
            (a[3], b[3], c[3]) = (0.0, 0.0, 0.0);
            if (*w - 1.0).abs() <= DRIFT.into() {
                *w = 1.0;
            }
        }
        model
    }
}
