//! Turning a shader's state and a call's streams into a short list of steps, and running that.
//!
//! Each step is one [stage](crate::stages) over a tile of vertices. A plan holds no numbers and no
//! addresses, so it is made once for each kind of call, and then only looked up.

mod cache;
mod colors;
mod dispatch;
mod geometry;
mod lighting;
mod list;
mod outputs;
mod planner;
mod request;
mod run;
mod step;
mod terms;

use self::cache::Cache;
pub(crate) use self::dispatch::Matrices;
use self::planner::Planner;
use self::request::Request;
use self::step::Plan;
use crate::error::Error;
use crate::scene::ClipSummary;
use crate::simd::{Backend, Register, Task};
use crate::stages::tile::Scratch;
use crate::state::State;
use crate::streams::Call;

/// An entry is under 2 KB. Under an operating system, only the pages in use take memory.
static PLANS: Cache<Plan, { if cfg!(feature = "std") { 256 } else { 16 } }> = Cache::new();

/// Runs a call of `shade`. It merges the clip codes into `summary`, if there is one.
#[inline(always)]
pub(crate) fn shade(
    state: &State,
    backend: Backend,
    call: &Call<'_>,
    summary: Option<&mut ClipSummary>,
) -> Result<(), Error> {
    struct Shade<'a>(&'a State, &'a Call<'a>, Option<&'a mut ClipSummary>);
    impl Task for Shade<'_> {
        type Output = Result<(), Error>;
        #[inline(always)]
        fn run<R: Register>(self) -> Self::Output {
            shade_on::<R>(self.0, self.1, self.2)
        }
    }
    backend.run(Shade(state, call, summary))
}

#[inline(never)]
fn shade_on<R: Register>(
    state: &State,
    call: &Call<'_>,
    summary: Option<&mut ClipSummary>,
) -> Result<(), Error> {
    let mut scratch = Scratch::UNSET;
    let codes = match PLANS.get(Request::new::<R>(state, call, summary.is_some()).key()) {
        Some(plan) if plan.is_quick(state, call) => {
            plan.shade_quickly::<R>(state, call, &mut scratch)
        }
        Some(plan) => plan.shade::<R>(state, call, &mut scratch),
        None => plan_and_shade::<R>(state, call, summary.is_some(), &mut scratch)?,
    };
    if let Some(summary) = summary {
        *summary = summary.merge(codes);
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn plan_and_shade<R: Register>(
    state: &State,
    call: &Call<'_>,
    wants_summary: bool,
    scratch: &mut Scratch,
) -> Result<ClipSummary, Error> {
    let mut plan = Plan::empty();
    make(&Request::new::<R>(state, call, wants_summary), &mut plan)?;
    Ok(plan.shade::<R>(state, call, scratch))
}

/// Runs a call that only takes positions or normals to eye space.
pub(crate) fn transform(
    matrices: Matrices<'_>,
    backend: Backend,
    call: &Call<'_>,
) -> Result<(), Error> {
    struct Transform<'a>(&'a Plan, Matrices<'a>, &'a Call<'a>);
    impl Task for Transform<'_> {
        type Output = ();
        #[inline(never)]
        fn run<R: Register>(self) {
            let mut scratch = Scratch::UNSET;
            self.0.run::<R>(None, &self.1, self.2, &mut scratch);
        }
    }
    let (request, mut made) =
        (Request { streams: call.signature(), ..Request::default() }, Plan::empty());
    let plan = match PLANS.get(request.key()) {
        Some(plan) => plan,
        None => make(&request, &mut made).map(|()| &made)?,
    };
    backend.run(Transform(plan, matrices, call));
    Ok(())
}

#[inline(never)]
fn make(request: &Request, plan: &mut Plan) -> Result<(), Error> {
    Planner::new(request, plan).plan()?;
    PLANS.offer(request.key(), plan);
    Ok(())
}
