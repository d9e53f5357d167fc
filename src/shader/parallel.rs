//! Sharing a call among rayon's threads.

use super::Shader;
use crate::buffers::{InPlace, Outputs, Vertices};
use crate::error::Error;

/// The least work worth a task, in vertices × (lights + 1). It takes some 30 µs, several times
/// what waking a thread does.
const TASK_WORK: usize = 1 << 17;

impl Shader {
    /// [`shade`](Self::shade) on the current rayon pool, with the same bits. A call too small to
    /// gain stays on the calling thread.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<(), Error> {
        let outputs = outputs.into();
        self.state.check(&vertices, &outputs)?;
        self.divide(vertices, outputs)
    }

    /// [`shade_in_place`](Self::shade_in_place), shared out as by [`par_shade`](Self::par_shade).
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade_in_place(&self, vertices: InPlace<'_>) -> Result<(), Error> {
        self.par_shade(vertices.vertices, vertices.outputs)
    }

    fn divide(&self, vertices: Vertices<'_>, outputs: Outputs<'_>) -> Result<(), Error> {
        // Halves meet at a multiple of this, so that neither wastes lanes there.
        const WHOLE_GROUPS: usize = 64;
        let middle = outputs.len() / 2 / WHOLE_GROUPS * WHOLE_GROUPS;
        if middle.saturating_mul(self.state.lights.len() + 1) < TASK_WORK
            || rayon::current_num_threads() == 1
        {
            return self.state.shade(&vertices, &outputs);
        }
        let (vertices, outputs) = (vertices.split_at(middle), outputs.split_at(middle));
        let halves = rayon::join(
            || self.divide(vertices.0, outputs.0),
            || self.divide(vertices.1, outputs.1),
        );
        halves.0.and(halves.1)
    }
}
