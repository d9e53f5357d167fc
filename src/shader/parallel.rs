//! Sharing a call among rayon's threads.

use std::sync::Mutex;

use super::Shader;
use crate::error::Error;
use crate::scene::ClipSummary;
use crate::streams::{Call, InPlace, Outputs, Vertices};

/// The least work worth a thread, in vertices × (lights + 1). It takes some 20 µs.
const THREAD_WORK: usize = 1 << 17;

/// The least that a thread takes at a time, in the same unit.
const SHARE_WORK: usize = 1 << 15;

/// Shares are multiples of this, so that none but the last wastes lanes.
const WHOLE_REGISTERS: usize = 64;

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
        self.share(vertices, outputs.into(), None)
    }

    /// [`shade_in_place`](Self::shade_in_place), shared out as by [`par_shade`](Self::par_shade).
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade_in_place(&self, vertices: InPlace<'_>) -> Result<(), Error> {
        self.par_shade(vertices.vertices, vertices.outputs)
    }

    /// [`shade_with_summary`](Self::shade_with_summary), shared out likewise.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade_with_summary<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<ClipSummary, Error> {
        let mut summary = ClipSummary::EMPTY;
        self.share(vertices, outputs.into(), Some(&mut summary)).map(|()| summary)
    }

    /// [`shade_in_place_with_summary`](Self::shade_in_place_with_summary), shared out likewise.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    pub fn par_shade_in_place_with_summary(
        &self,
        vertices: InPlace<'_>,
    ) -> Result<ClipSummary, Error> {
        self.par_shade_with_summary(vertices.vertices, vertices.outputs)
    }

    /// The most threads that a call of this many vertices keeps busy for long enough to gain.
    pub fn useful_threads(&self, vertices: usize) -> usize {
        (vertices.saturating_mul(self.work_per_vertex()) / THREAD_WORK).max(1)
    }

    fn work_per_vertex(&self) -> usize {
        self.state.lights.each.len() + 1
    }

    fn share(
        &self,
        vertices: Vertices<'_>,
        outputs: Outputs<'_>,
        summary: Option<&mut ClipSummary>,
    ) -> Result<(), Error> {
        let call = Call::new(&vertices, &outputs)?;
        let (len, wanted) = (call.len(), self.useful_threads(call.len()));
        if wanted < 2 {
            return self.run(&call, summary);
        }
        // A run over no vertices finds whatever the call lacks.
        let (wants_summary, mut none) = (summary.is_some(), ClipSummary::EMPTY);
        self.run(&call.emptied(), wants_summary.then_some(&mut none))?;

        let threads = wanted.min(rayon::current_num_threads());
        let least = SHARE_WORK.div_ceil(self.work_per_vertex());
        let queue = Queue { rest: Mutex::new(Some((len, vertices, outputs))), threads, least };
        let summary = Mutex::new(summary);
        let work = |spared| {
            let mut own = ClipSummary::EMPTY;
            while let Some((vertices, outputs)) = queue.take(spared) {
                let shaded = Call::new(&vertices, &outputs)
                    .and_then(|call| self.run(&call, wants_summary.then_some(&mut own)));
                shaded.expect("the whole call was checked");
            }
            if let Some(summary) = summary.lock().expect("merging does not panic").as_deref_mut() {
                *summary = summary.merge(own);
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
}

/// The part of a call that no thread has taken.
struct Queue<'v, 'o> {
    /// Its length, and its streams.
    rest: Mutex<Option<(usize, Vertices<'v>, Outputs<'o>)>>,
    threads: usize,
    /// In vertices.
    least: usize,
}

impl<'v, 'o> Queue<'v, 'o> {
    /// Shares begin long, which memory likes, and shrink so that the threads finish together.
    /// `None` once no more than `spared` vertices are left.
    fn take(&self, spared: usize) -> Option<(Vertices<'v>, Outputs<'o>)> {
        let mut rest = self.rest.lock().expect("splitting does not panic");
        let (len, vertices, outputs) = rest.take_if(|(len, ..)| *len > spared)?;
        let share = (len / (2 * self.threads)).max(self.least).next_multiple_of(WHOLE_REGISTERS);
        let (vertices, outputs) = (vertices.split_at(share), outputs.split_at(share));
        *rest = Some((len.saturating_sub(share), vertices.1, outputs.1));
        Some((vertices.0, outputs.0))
    }
}
