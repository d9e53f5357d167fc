//! Sharing a call among rayon's threads.

use std::sync::Mutex;

use super::Shader;
use crate::buffers::{InPlace, Outputs, Vertices};
use crate::error::Error;

/// The least work worth a thread, in vertices × (lights + 1). It takes some 20 µs.
const THREAD_WORK: usize = 1 << 17;

/// The least that a thread takes at a time, in the same unit.
const SHARE_WORK: usize = 1 << 15;

/// Shares are multiples of this, so that none but the last wastes lanes.
const WHOLE_GROUPS: usize = 64;

impl Shader {
    /// [`shade`](Self::shade) with help from the current rayon pool, and with the same bits if its
    /// threads share the caller's floating-point mode. It allocates a job for each helper. A call
    /// too small to gain has none.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<(), Error> {
        let outputs = outputs.into();
        let work_per_vertex = self.state.lights.len() + 1;
        let wanted = outputs.len().saturating_mul(work_per_vertex) / THREAD_WORK;
        if wanted < 2 {
            return self.state.shade(&vertices, &outputs);
        }
        self.state.check(&vertices, &outputs)?;

        let threads = wanted.min(rayon::current_num_threads());
        let least = SHARE_WORK.div_ceil(work_per_vertex);
        let queue = Queue { rest: Mutex::new(Some((vertices, outputs))), threads, least };
        let work = |spared| {
            while let Some((vertices, outputs)) = queue.take(spared) {
                self.state.shade(&vertices, &outputs).expect("the whole call was checked");
            }
        };
        // Waking a thread takes as long as several shares. So the caller starts at once, and is
        // left the last shares, so that it need not sleep until its helpers finish.
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work(3 * least)));
            work(0);
        });
        Ok(())
    }

    /// [`shade_in_place`](Self::shade_in_place), shared out as by [`par_shade`](Self::par_shade).
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade_in_place(&self, vertices: InPlace<'_>) -> Result<(), Error> {
        self.par_shade(vertices.vertices, vertices.outputs)
    }
}

type Call<'v, 'o> = (Vertices<'v>, Outputs<'o>);

/// The part of a call that no thread has taken.
struct Queue<'v, 'o> {
    rest: Mutex<Option<Call<'v, 'o>>>,
    threads: usize,
    /// In vertices.
    least: usize,
}

impl<'v, 'o> Queue<'v, 'o> {
    /// Shares begin long, which memory likes, and shrink so that the threads finish together.
    /// `None` once no more than `spared` vertices are left.
    fn take(&self, spared: usize) -> Option<Call<'v, 'o>> {
        let mut rest = self.rest.lock().expect("splitting does not panic");
        let (vertices, outputs) = rest.take_if(|(_, outputs)| outputs.len() > spared)?;
        let share =
            (outputs.len() / (2 * self.threads)).max(self.least).next_multiple_of(WHOLE_GROUPS);
        let (vertices, outputs) = (vertices.split_at(share), outputs.split_at(share));
        *rest = Some((vertices.1, outputs.1));
        Some((vertices.0, outputs.0))
    }
}
