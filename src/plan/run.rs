//! Running a plan, tile by tile. Each way returns the summary of the clip codes, if the plan was asked for one.

use super::dispatch::{Matrices, take_steps};
use super::step::Plan;
use crate::math::matrix::Wide;
use crate::scene::{ClipSummary, Normals};
use crate::simd::{MAX_LANES, Register};
use crate::stages::run::Run;
use crate::stages::tile::Scratch;
use crate::state::State;
use crate::streams::{Call, Spans, prefetch};

impl Plan {
    /// Whether a call is one tile and needs no matrix worked out, as most are.
    #[inline(always)]
    pub(super) fn is_quick(&self, state: &State, call: &Call<'_>) -> bool {
        (1..=self.vertices).contains(&call.len())
            && !(self.needs_normal_matrix || self.needs_eye_matrix && state.setting.view.is_some())
    }

    /// [`shade`](Self::shade), for a call that [is quick](Self::is_quick).
    #[inline(always)]
    pub(super) fn shade_quickly<R: Register>(
        &self,
        state: &State,
        call: &Call<'_>,
        scratch: &mut Scratch,
    ) -> ClipSummary {
        let matrices = Matrices { positions: &state.pose.model, ..Matrices::IDENTITY };
        take_steps(&Run::<R>::new(scratch, call, 0..call.len(), Some(state)), self, &matrices)
    }

    /// Its matrices are worked out by the calls that need them, so that a new model costs the rest nothing.
    #[inline(always)]
    pub(super) fn shade<R: Register>(
        &self,
        state: &State,
        call: &Call<'_>,
        scratch: &mut Scratch,
    ) -> ClipSummary {
        self.with_matrices(state, &mut |matrices| {
            self.run::<R>(Some(state), matrices, call, scratch)
        })
    }

    #[inline(never)]
    fn with_matrices(
        &self,
        state: &State,
        run: &mut dyn FnMut(&Matrices<'_>) -> ClipSummary,
    ) -> ClipSummary {
        let (view, mut matrices) = (state.setting.view.as_ref(), Matrices::IDENTITY);
        let (positions, normals);
        matrices.positions = &state.pose.model;
        if self.needs_eye_matrix
            && let Some(view) = view
        {
            positions = state.pose.through(Some(&Wide::new(view))).narrow();
            matrices.positions = &positions;
        }
        if self.needs_normal_matrix {
            normals =
                state.pose.normals_through(view.map(Wide::new).as_ref(), state.setting.normals);
            (matrices.normals, matrices.normalizes) =
                (&normals, state.setting.normals == Normals::Normalized);
        }
        run(&matrices)
    }

    /// A stand-alone transform has no state.
    #[inline(never)]
    pub(super) fn run<R: Register>(
        &self,
        state: Option<&State>,
        matrices: &Matrices<'_>,
        call: &Call<'_>,
        scratch: &mut Scratch,
    ) -> ClipSummary {
        let (most, mut summary) = (self.vertices, ClipSummary::EMPTY);
        // Finding these takes longer than asking early would save a shorter call.
        let spans = (call.len() / 2 > most).then(|| Spans::new(call));
        let mut start = 0;
        while start < call.len() {
            // No tile is shorter than a register, so the last may need some of this one's vertices.
            let left = call.len() - start;
            let end = start + if left <= most { left } else { most.min(left - MAX_LANES) };
            let upcoming =
                spans.as_ref().filter(|_| end < call.len()).map(|spans| spans.upcoming(end, most));
            let run = Run {
                upcoming: upcoming.as_ref(),
                ..Run::<R>::new(scratch, call, start..end, state)
            };
            summary = summary.merge(take_steps(&run, self, matrices));
            // A plan may have too few loops for a wide vertex.
            while let Some(first) = run.upcoming.and_then(|upcoming| upcoming.take(1)) {
                run.tile.all().fold(first, |next, _| prefetch::<R>(next, 1));
            }
            start = end;
        }
        summary
    }
}
