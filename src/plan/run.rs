//! Running a plan for a shader.

use super::passes::{self, Run};
use super::step::Plan;
use super::tiles::{CACHED_VERTICES, Matrices, Tiled};
use crate::math::matrix::Wide;
use crate::scene::{ClipSummary, Normals};
use crate::simd::{Backend, Register, Task};
use crate::stages::tile::{Plane, Scratch, Tile};
use crate::state::State;
use crate::streams::Call;

impl Plan {
    #[inline(always)]
    pub(super) fn shade(
        &self,
        state: &State,
        backend: Backend,
        call: &Call<'_>,
        summary: Option<&mut ClipSummary>,
    ) {
        if self.is_unstaged && call.len() <= CACHED_VERTICES {
            backend.run(Whole { plan: self, state, call });
        } else {
            self.shade_in_tiles(state, backend, call, summary);
        }
    }

    /// The matrices are worked out by the calls that need them, so that a new one costs the rest nothing.
    #[inline(never)]
    fn shade_in_tiles(
        &self,
        state: &State,
        backend: Backend,
        call: &Call<'_>,
        summary: Option<&mut ClipSummary>,
    ) {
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
        let codes = backend.run(&Tiled { plan: self, state: Some(state), matrices, call });
        if let Some(summary) = summary {
            *summary = summary.merge(codes);
        }
    }
}

/// The light loop alone, over all the vertices.
struct Whole<'a> {
    plan: &'a Plan,
    state: &'a State,
    call: &'a Call<'a>,
}

impl Task for Whole<'_> {
    type Output = ();

    #[inline(always)]
    fn run<R: Register>(self) {
        let Self { plan, state, call } = self;
        R::enter(
            #[inline(always)]
            move || {
                let (mut scratch, range) = (Scratch::UNSET, 0..call.len());
                let tile = Tile::<R>::new(&mut scratch, Plane::FIRST, call.len());
                passes::run_one(
                    &plan.lightings.as_slice()[0],
                    &Run { state, call, tile: &tile, range: &range, upcoming: None },
                );
            },
        );
    }
}
