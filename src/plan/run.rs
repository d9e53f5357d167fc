//! Running a plan, tile by tile.

use super::dispatch::{Matrices, take_steps};
use super::step::Plan;
use crate::math::matrix::Wide;
use crate::scene::{ClipSummary, Normals};
use crate::simd::{Backend, MAX_LANES, Register, Task};
use crate::stages::run::Run;
use crate::stages::tile::{Scratch, Tile};
use crate::state::State;
use crate::streams::{Call, Spans, Unstaged, Upcoming, prefetch};

impl Plan {
    /// Returns the summary of the clip codes, if it was asked for one.
    #[inline(always)]
    pub(super) fn shade(&self, state: &State, backend: Backend, call: &Call<'_>) -> ClipSummary {
        if self.needs_normal_matrix || self.needs_eye_matrix && state.setting.view.is_some() {
            return self.shade_through_view(state, backend, call);
        }
        let matrices = &Matrices { positions: &state.pose.model, ..Matrices::IDENTITY };
        backend.run(Tiled { plan: self, state: Some(state), matrices, call })
    }

    /// These matrices are worked out by the calls that need them, so that a new model costs the rest
    /// nothing.
    #[inline(never)]
    fn shade_through_view(&self, state: &State, backend: Backend, call: &Call<'_>) -> ClipSummary {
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
        backend.run(Tiled { plan: self, state: Some(state), matrices: &matrices, call })
    }
}

/// Its result is the summary of the clip codes, if the plan was asked for one.
pub(super) struct Tiled<'a> {
    pub(super) plan: &'a Plan,
    /// A stand-alone transform has none.
    pub(super) state: Option<&'a State>,
    pub(super) matrices: &'a Matrices<'a>,
    pub(super) call: &'a Call<'a>,
}

impl Task for Tiled<'_> {
    type Output = ClipSummary;

    #[inline(always)]
    fn run<R: Register>(self) -> ClipSummary {
        run::<R>(self.plan, self.state, self.matrices, self.call)
    }
}

/// Most calls are one tile.
#[inline(never)]
fn run<R: Register>(
    plan: &Plan,
    state: Option<&State>,
    matrices: &Matrices<'_>,
    call: &Call<'_>,
) -> ClipSummary {
    let (mut scratch, mut summary) = (Scratch::UNSET, ClipSummary::EMPTY);
    let (tile, range) = (Tile::<R>::new(&mut scratch, call.len()), 0..call.len());
    let streams = Unstaged::new(call, &range);
    let run = Run { tile, range, call, streams, state, upcoming: Upcoming::default() };
    if (1..=plan.room.vertices()).contains(&call.len()) {
        take_steps(&run, plan, matrices, &mut summary);
    } else {
        run_tiles(&run, plan, matrices, &mut summary);
    }
    summary
}

#[inline(never)]
fn run_tiles<R: Register>(
    whole: &Run<'_, R>,
    plan: &Plan,
    matrices: &Matrices<'_>,
    summary: &mut ClipSummary,
) {
    let (call, most) = (whole.call, plan.room.vertices());
    // Finding these takes longer than asking early would save a shorter call.
    let spans = (call.len() > 2 * most).then(|| Spans::new(call));
    let mut start = 0;
    while start < call.len() {
        // No tile is shorter than a register, so the last may need some of this one's vertices.
        let left = call.len() - start;
        let count = if left <= most { left } else { most.min(left - MAX_LANES) };
        let (range, tile) = (start..start + count, whole.tile.holding(count));
        start += count;
        let upcoming = match &spans {
            Some(spans) if start < call.len() => spans.upcoming(start, most),
            _ => Upcoming::default(),
        };
        let run = Run { tile, streams: Unstaged::new(call, &range), range, upcoming, ..*whole };
        take_steps(&run, plan, matrices, summary);
        // A plan may have too few loops for a wide vertex.
        while let Some(first) = run.upcoming.take(1) {
            tile.all().fold(first, |next, _| prefetch::<R>(next, 1));
        }
    }
}
