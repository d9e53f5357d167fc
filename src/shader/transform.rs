//! The normal and clip-space transforms as calls of their own.

use super::frame::normal_matrix;
use crate::backend::Backend;
use crate::buffers::{Content, Input, Output, Outputs, Streams, Tiling, Vertices, for_each_tile};
use crate::error::{Error, Stream};
use crate::kernel::sweep::WIDTH;
use crate::kernel::transform::{TransformNormals, TransformPositions};
use crate::scene::{Normals, check};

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
    Normals([[f32; 3]; 3]),
    Clip([[f32; 4]; 4]),
}

impl Transform {
    /// Takes normals through the inverse transpose of `model` and makes them unit, as a shader
    /// does. A zero normal stays zero, and a fourth output channel gets 0.
    ///
    /// # Errors
    /// If the matrix is projective or not finite.
    pub fn normals(model: &[[f32; 4]; 4]) -> Result<Self, Error> {
        check::model(model)?;
        let matrix = Matrix::Normals(normal_matrix(model, Normals::Normalized));
        Ok(Self { matrix, backend: Backend::best() })
    }

    /// Takes positions to `mvp × (x, y, z, 1)`, not divided by w. The output has four channels.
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
            Matrix::Clip(_) => (Stream::Positions, Content::ClipResults),
        };
        let (vertices, outputs) = (Vertices::NONE.with(stream, input), Outputs::new(output));
        let (streams, backend) = (Streams::check(&vertices, &outputs, results)?, self.backend);
        let tiling =
            Tiling { group: WIDTH * backend.lanes(), revisited: None, takes_interleaved: false };
        for_each_tile(backend, &streams, tiling, &mut |tile| match &self.matrix {
            Matrix::Normals(matrix) => backend.run(TransformNormals(matrix, tile)),
            Matrix::Clip(matrix) => backend.run(TransformPositions(matrix, tile)),
        });
        Ok(())
    }
}
