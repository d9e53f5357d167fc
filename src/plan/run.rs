//! Running a plan, tile by tile.

use core::ops::Range;

use super::{Plan, Step, lights};
use crate::scene::ClipSummary;
use crate::simd::{Backend, MAX_LANES, Register, Task};
use crate::stages::tile::{Scratch, Tile};
use crate::stages::{channels, entered, fetch, geometry, light, mix, store};
use crate::streams::{Elements, Exclusive, Shared, Strip, Upcoming, View};

/// The vertices that share one choice of lights. Fewer have a tighter box, but choose more often.
const CULLED_TILE: usize = 128;

/// A call with no more vertices than this is likely to find them in the L2 cache.
const CACHED_VERTICES: usize = 8192;

impl Plan<'_> {
    /// Returns the summary of the clip codes that it computed, if any.
    #[inline(always)]
    pub(crate) fn run(&self, backend: Backend, vertices: usize) -> ClipSummary {
        backend.run(Run { plan: self, vertices })
    }
}

struct Run<'p, 'a> {
    plan: &'p Plan<'a>,
    vertices: usize,
}

impl Task for Run<'_, '_> {
    type Output = ClipSummary;

    #[inline(never)]
    fn run<R: Register>(self) -> ClipSummary {
        let (steps, end, culls, vertices) =
            (self.plan.steps.as_slice(), self.plan.free, self.plan.culls, self.vertices);
        let mut scratch = Scratch::UNSET;
        let mut upcoming = Upcoming::default();
        let longest = Tile::<R>::new(
            &mut scratch,
            end,
            if culls { vertices.min(CULLED_TILE) } else { vertices },
        );
        if vertices <= longest.capacity() {
            return if vertices == 0 {
                ClipSummary::EMPTY
            } else {
                run_steps(self.plan, &longest, &(0..vertices), &mut upcoming)
            };
        }
        let (mut start, mut summary) = (0, ClipSummary::EMPTY);
        while start < vertices {
            // No tile is shorter than a register, so the last may need some of this one's vertices.
            let (left, most) = (vertices - start, longest.capacity());
            let count = if left <= most { left } else { most.min(left - MAX_LANES) };
            if vertices > CACHED_VERTICES {
                upcoming.set(
                    steps.iter().filter_map(Step::stream),
                    start + count..vertices.min(start + 2 * count),
                );
            }
            summary = summary.merge(run_steps(
                self.plan,
                &longest.holding(count),
                &(start..start + count),
                &mut upcoming,
            ));
            start += count;
        }
        summary
    }
}

/// It enters no instruction set itself, which keeps each step a function of its own. In one large
/// function the compiler would prepare for every stage before running any.
#[inline(never)]
fn run_steps<R: Register>(
    plan: &Plan<'_>,
    tile: &Tile<'_, R>,
    vertices: &Range<usize>,
    upcoming: &mut Upcoming,
) -> ClipSummary {
    let mut summary = ClipSummary::EMPTY;
    for step in plan.steps.as_slice() {
        step.run(plan, tile, vertices, &mut summary, upcoming);
    }
    summary
}

impl Step<'_> {
    #[inline(always)]
    fn run<R: Register>(
        &self,
        plan: &Plan<'_>,
        tile: &Tile<'_, R>,
        vertices: &Range<usize>,
        summary: &mut ClipSummary,
        upcoming: &mut Upcoming,
    ) {
        match *self {
            Self::Fetch { from, to, channels } => {
                entered!(fetch::fetch(tile, from.elements(vertices), from.format(), to, channels))
            }
            Self::Unpack { from, to, is_bgra } => fetch::unpack(tile, from, to, is_bgra),
            Self::Project { to, matrix, has_w, depth_only } => {
                geometry::project(tile, to, matrix, has_w, depth_only)
            }
            Self::Divide(position) => geometry::divide(tile, position),
            Self::ClipCodes { clip, to, space } => {
                *summary = summary.merge(geometry::clip_codes(tile, clip, to, space))
            }
            Self::Window { clip, to, window } => geometry::window(tile, clip, to, window),
            Self::Fog { eye, to, fog } => geometry::fog(tile, eye, to, fog),
            Self::EyeNormals { to, matrix, normalize } => {
                geometry::eye_normals(tile, to, matrix, normalize)
            }
            Self::Light { state, ref pass } => {
                lights::run(tile, vertices, state, pass, &plan.unstaged, upcoming)
            }
            Self::Harmonics { state, is_back } => entered!(light::harmonics(
                tile,
                &plan.unstaged.vertices(state, tile, vertices),
                is_back
            )),
            Self::MixToBytes { state, ref blend, to, alpha } => {
                mix::to_bytes(tile, state, blend, &lights::words(tile, to, vertices), alpha)
            }
            Self::MixToPlanes { state, ref blend, to } => {
                mix::to_planes(tile, state, blend, &plan.multipliers, to)
            }
            Self::Fill { to, channels, ref value } => channels::fill(tile, to, channels, value),
            Self::Multiply { to, value, factor, clamps } => {
                channels::multiply(tile, to, value, factor, clamps)
            }
            Self::Srgb { first, channels, encodes } => {
                channels::srgb(tile, first, channels, encodes)
            }
            Self::Accumulate { sum, more, channels } => {
                channels::accumulate(tile, sum, more, channels)
            }
            Self::StoreFloats { to, channels, from } => {
                entered!(store::floats(tile, to.elements(vertices), channels, from))
            }
            Self::Pack { to, from, alpha } => {
                store::pack(tile, from, alpha, &lights::words(tile, to, vertices))
            }
            Self::StoreBytes { to, from, is_float } => {
                entered!(store::bytes(tile, strip(to, vertices), from, is_float))
            }
        }
    }

    /// The stream that it reads or writes.
    fn stream(&self) -> Option<&View<'_, Shared>> {
        match self {
            Self::Fetch { from, .. } => Some(from),
            Self::StoreFloats { to, .. }
            | Self::Pack { to, .. }
            | Self::MixToBytes { to, .. }
            | Self::StoreBytes { to, .. } => Some(to.as_shared()),
            _ => None,
        }
    }
}

/// The elements of an output of bytes.
#[inline(always)]
fn strip<'a>(output: &'a View<'_, Exclusive>, vertices: &Range<usize>) -> Strip<'a, Exclusive> {
    let Elements::Strip(strip) = output.elements(vertices) else {
        unreachable!("planes are floats")
    };
    strip
}
