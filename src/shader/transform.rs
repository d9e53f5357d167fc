//! The normal and clip-space transforms as calls of their own.

use crate::error::Error;
use crate::math::matrix::Matrix4;
use crate::plan::{self, Matrices};
use crate::scene::{Models, Normals, check};
use crate::simd::{Backend, MAX_LANES, Register, Task};
use crate::stages::geometry::{planar_normals, planar_positions};
use crate::state::{NormalMatrix, Pose};
use crate::stream::{Content, Stream};
use crate::streams::{
    Call, Exclusive, Input, Output, Outputs, Planes, Shared, Vertices, check_pair,
};

/// A matrix, ready to transform normals or positions on the same buffers and backends as a
/// [`Shader`](crate::Shader).
///
/// ```
/// use vertexlight::{Input, Output, Transform};
///
/// let mut mirror = vertexlight::IDENTITY;
/// mirror[0][0] = -2.0;
/// let mut normals = [[0.0; 3]];
/// Transform::normals(&mirror)?.apply(Input::packed(&[[4.0, 0.0, 0.0]]), Output::packed(&mut normals))?;
/// assert!((normals[0][0] + 1.0).abs() < 1e-6);
/// # Ok::<(), vertexlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    matrix: Matrix,
    backend: Backend,
}

#[derive(Clone, Copy, Debug)]
enum Matrix {
    Normals(NormalMatrix),
    Clip(Matrix4),
}

impl Transform {
    /// Takes normals through the inverse transpose of `model` and makes them unit, as a shader
    /// does. A zero normal stays zero, and a fourth output channel gets 0.
    ///
    /// # Errors
    /// If the matrix is projective or not finite.
    pub fn normals(model: &[[f32; 4]; 4]) -> Result<Self, Error> {
        check::model(model, Models::Affine)?;
        let matrix = Matrix::Normals(
            Pose { model: *model, normal_matrix: None }.normals_through(None, Normals::Normalized),
        );
        Ok(Self { matrix, backend: Backend::best() })
    }

    /// Takes positions to `mvp × (x, y, z, 1)`, not divided by w. The output has four channels.
    /// The w of a [homogeneous](Input::homogeneous) position takes the place of that 1.
    ///
    /// # Errors
    /// If the matrix is not finite.
    pub fn clip_positions(mvp: &[[f32; 4]; 4]) -> Result<Self, Error> {
        check::clip_matrix(mvp)?;
        Ok(Self { matrix: Matrix::Clip(*mvp), backend: Backend::best() })
    }

    /// Runs on `backend` in place of the best one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Transforms every vector.
    ///
    /// # Errors
    /// If a stream's length, layout or format is wrong. Nothing has then been written.
    pub fn apply(&self, input: Input<'_>, output: Output<'_>) -> Result<(), Error> {
        let (stream, results) = match self.matrix {
            Matrix::Normals(_) => (Stream::Normals, Content::VectorResults),
            Matrix::Clip(_) => (Stream::Positions, Content::FourFloatResults),
        };
        let (from, to, len) = check_pair((stream, &input), (results, &output))?;
        let fills_planes = to.handling.is_plain()
            && to.format().channels() == 3 + usize::from(stream == Stream::Positions);
        if fills_planes
            && len >= MAX_LANES
            && let Some((from, to)) = from.planes().zip(to.planes())
        {
            self.backend.run(Planar { matrix: &self.matrix, from, to });
            return Ok(());
        }
        let (matrices, result) = match &self.matrix {
            Matrix::Normals(normals) => {
                (Matrices { normals, ..Matrices::IDENTITY }, Stream::EyeNormals)
            }
            Matrix::Clip(positions) => {
                (Matrices { positions, ..Matrices::IDENTITY }, Stream::EyePositions)
            }
        };
        let (vertices, mut outputs) = (Vertices::default().with(stream, input), Outputs::default());
        outputs.set(result, output);
        plan::transform(matrices, self.backend, &Call::new(&vertices, &outputs)?)
    }
}

struct Planar<'a> {
    matrix: &'a Matrix,
    from: Planes<'a, Shared>,
    to: Planes<'a, Exclusive>,
}

impl Task for Planar<'_> {
    type Output = ();

    fn run<R: Register>(self) {
        match self.matrix {
            Matrix::Normals(matrix) => planar_normals::<R>(self.from, self.to, matrix),
            Matrix::Clip(matrix) => planar_positions::<R>(self.from, self.to, matrix),
        }
    }
}
