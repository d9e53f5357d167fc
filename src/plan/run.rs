//! Running a plan, tile by tile.

use core::ops::Range;

use super::{Lighting, Plan, Step};
use crate::scene::ClipSummary;
use crate::simd::{Backend, MAX_LANES, Register, Task};
use crate::stages::geometry::{ClipOutputs, Sink};
use crate::stages::tile::{Plane, Scratch, Tile};
use crate::stages::{channels, fetch, geometry, mix, store};
use crate::streams::{Shared, Upcoming, View};

/// The vertices that share one choice of lights. Fewer have a tighter box, but choose more often.
const CULLED_TILE: usize = 128;

/// A call with no more vertices than this is likely to find them in the L2 cache.
const CACHED_VERTICES: usize = 8192;

/// How far ahead the vertices are asked for, unless a tile is shorter.
const LEAD: usize = 512;

impl Plan<'_> {
    #[inline(never)]
    fn upcoming(&self, lighting: Option<&Lighting<'_>>, vertex: usize) -> Upcoming {
        let mut upcoming = Upcoming::default();
        if let Some(Lighting { inputs, .. }) = lighting {
            let rows = [&inputs.vertices.positions.rows, &inputs.vertices.normals.rows];
            rows.iter()
                .filter_map(|rows| rows.address(vertex))
                .for_each(|address| upcoming.add(address));
        }
        let streams = self.steps.as_slice().iter().filter_map(Step::stream);
        streams
            .filter_map(|stream| stream.address(vertex))
            .for_each(|address| upcoming.add(address));
        upcoming
    }

    /// Returns the summary of the clip codes, if it was asked for one.
    #[inline(always)]
    pub(crate) fn run(
        &self,
        backend: Backend,
        lighting: Option<&Lighting<'_>>,
        vertices: usize,
    ) -> ClipSummary {
        backend.run(Run { plan: self, lighting, vertices })
    }
}

struct Run<'p, 'a, 'l> {
    plan: &'p Plan<'a>,
    lighting: Option<&'p Lighting<'l>>,
    vertices: usize,
}

impl Task for Run<'_, '_, '_> {
    type Output = ClipSummary;

    #[inline(always)]
    fn run<R: Register>(self) -> ClipSummary {
        let Self { plan, lighting, vertices } = self;
        match lighting {
            Some(lighting)
                if plan.free == Plane::FIRST
                    && vertices <= CACHED_VERTICES
                    && !lighting.inputs.vertices.state.lights.are_many =>
            {
                run_unstaged::<R>(lighting, vertices);
                ClipSummary::EMPTY
            }
            _ => run_tiles::<R>(plan, lighting, vertices),
        }
    }
}

/// A plan that has no planes is the light loop alone, or nothing.
#[inline(never)]
fn run_unstaged<R: Register>(lighting: &Lighting<'_>, vertices: usize) {
    let mut scratch = Scratch::UNSET;
    if !lighting.sides.as_slice().is_empty() {
        lighting.run(Tile::<R>::new(&mut scratch, Plane::FIRST, vertices), 0..vertices, None);
    }
}

#[inline(never)]
fn run_tiles<R: Register>(
    plan: &Plan<'_>,
    lighting: Option<&Lighting<'_>>,
    vertices: usize,
) -> ClipSummary {
    let (mut scratch, mut upcoming) = (Scratch::UNSET, None);
    let culls =
        lighting.is_some_and(|lighting| !lighting.inputs.vertices.state.lights.spheres.is_empty());
    let longest = Tile::<R>::new(
        &mut scratch,
        plan.free,
        if culls { vertices.min(CULLED_TILE) } else { vertices },
    );
    let (mut start, mut summary) = (0, ClipSummary::EMPTY);
    while start < vertices {
        // No tile is shorter than a register, so the last may need some of this one's vertices.
        let (left, most) = (vertices - start, longest.capacity());
        let count = if left <= most { left } else { most.min(left - MAX_LANES) };
        if vertices > CACHED_VERTICES {
            upcoming = Some(plan.upcoming(lighting, start + count.min(LEAD)));
        }
        let (tile, range) = (longest.holding(count), start..start + count);
        summary = summary.merge(run_steps(plan, lighting, &tile, &range, upcoming.as_ref()));
        start += count;
    }
    summary
}

/// It enters no instruction set itself, which keeps each step a function of its own. In one large
/// function the compiler would prepare for every stage before running any.
#[inline(never)]
fn run_steps<R: Register>(
    plan: &Plan<'_>,
    lighting: Option<&Lighting<'_>>,
    tile: &Tile<'_, R>,
    range: &Range<usize>,
    upcoming: Option<&Upcoming>,
) -> ClipSummary {
    let (mut summary, lighting) =
        (ClipSummary::EMPTY, || lighting.expect("only a shader's plan lights"));
    for step in plan.steps.as_slice() {
        match *step {
            Step::Fetch { from, to, channels } => {
                fetch::fetch(tile, from.elements(range), from.format(), to, channels)
            }
            Step::Unpack { plane, is_bgra } => fetch::unpack(tile, plane, is_bgra),
            Step::Project { from, to, matrix } => geometry::project(tile, from, to, matrix),
            Step::Divide { from, to } => geometry::divide(tile, from, to),
            Step::Clip { from, projection, ref to } => {
                summary = geometry::clip(tile, from, projection, to, range)
            }
            Step::Fog { from, to, matrix, fog } => geometry::fog(tile, from, to, matrix, fog),
            Step::EyeNormals { from, to, matrix, normalize } => {
                geometry::eye_normals(tile, [from, to], matrix, normalize)
            }
            Step::Harmonics { to, is_back } => {
                mix::harmonics(tile, range, &lighting().inputs.vertices, is_back, to)
            }
            Step::Light => lighting().run(*tile, range.clone(), upcoming),
            Step::Mix { ref blend, to } => {
                let inputs = &lighting().inputs;
                mix::mix(tile, inputs.vertices.state, blend, &inputs.ingredients, to)
            }
            Step::Fill { to, channels, value } => channels::fill(tile, to, &[value; 3][..channels]),
            Step::Multiply { to, value, factor, clamps } => {
                channels::multiply(tile, to, value, factor, clamps)
            }
            Step::Srgb { first, channels, encodes } => {
                channels::srgb(tile, first, channels, encodes)
            }
            Step::Accumulate { sum, more, channels } => {
                channels::accumulate(tile, sum, more, channels)
            }
            Step::Pack { color, alpha, is_bgra } => store::pack(tile, color, alpha, is_bgra),
            Step::StoreFloats { to, channels, from } => {
                store::floats(tile, to.elements(range), channels, from)
            }
            Step::StoreBytes { to, from } => store::bytes(tile, to.strip(range), from),
        }
    }
    summary
}

impl Step<'_> {
    /// A stream that it reads or writes.
    fn stream(&self) -> Option<&View<'_, Shared>> {
        match *self {
            Self::Fetch { from, .. } => Some(from),
            Self::StoreFloats { to, .. }
            | Self::StoreBytes { to, .. }
            | Self::Clip {
                to:
                    ClipOutputs { clip: Sink::Caller(to), .. }
                    | ClipOutputs { window: Sink::Caller(to), .. },
                ..
            } => Some(to.as_shared()),
            _ => None,
        }
    }
}
