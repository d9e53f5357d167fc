//! Running a plan, tile by tile.

use core::ops::Range;

use super::upcoming::Upcoming;
use super::{Plan, Step};
use crate::scene::ClipSummary;
use crate::simd::{Backend, Register, Task};
use crate::stages::tile::{Scratch, Tile};
use crate::stages::{entered, fetch, geometry, highlight, light, mix, store};
use crate::streams::{Elements, Exclusive, Shared, Strip, View};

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
        let (mut scratch, mut upcoming) = (Scratch::new(), Upcoming::new());
        let longest = Tile::<R>::new(
            &mut scratch,
            end,
            if culls { vertices.min(CULLED_TILE) } else { vertices },
        );
        if vertices <= longest.capacity() {
            return if vertices == 0 {
                ClipSummary::EMPTY
            } else {
                run_steps(steps, &longest, &(0..vertices), &mut upcoming)
            };
        }
        let (mut start, mut summary) = (0, ClipSummary::EMPTY);
        while start < vertices {
            let count = longest.capacity().min(vertices - start);
            if vertices > CACHED_VERTICES {
                upcoming.set(
                    steps.iter().filter_map(Step::stream),
                    start + count..vertices.min(start + 2 * count),
                );
            }
            summary = summary.merge(run_steps(
                steps,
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
    steps: &[Step<'_>],
    tile: &Tile<'_, R>,
    vertices: &Range<usize>,
    upcoming: &mut Upcoming,
) -> ClipSummary {
    let mut summary = ClipSummary::EMPTY;
    for step in steps {
        step.run(tile, vertices, &mut summary, upcoming);
        upcoming.prefetch::<R>();
    }
    summary
}

impl Step<'_> {
    #[inline(always)]
    fn run<R: Register>(
        &self,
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
            Self::Distort { vector, matrix, pattern } => {
                geometry::distort(tile, vector, matrix, pattern)
            }
            Self::Normalize => geometry::normalize(tile),
            Self::Sight { specular, viewer, is_local } => {
                highlight::sight(tile, specular, viewer, is_local)
            }
            Self::Lights(lights) => lights.run(tile, upcoming),
            Self::Harmonics { scene, rows, to, back } => {
                light::harmonics(tile, scene, rows, to, back)
            }
            Self::Fill { to, channels, ref value } => mix::fill(tile, to, channels, value),
            Self::MulAdd { color, factor, ref addend } => mix::mul_add(tile, color, factor, addend),
            Self::Multiply { to, factors } => mix::multiply(tile, to, factors),
            Self::Apply { first, channels, curve } => mix::apply(tile, first, channels, curve),
            Self::Accumulate { sum, more, channels } => mix::accumulate(tile, sum, more, channels),
            Self::StoreFloats { to, channels, from, limit } => {
                entered!(store::floats(tile, to.elements(vertices), channels, from, limit))
            }
            Self::StoreColors { to, from, alpha } => {
                entered!(store::colors(tile, strip(to, vertices), to.format(), from, alpha))
            }
            Self::StoreTintedColors { to, sum, ref addend } => {
                entered!(store::tinted_colors(tile, strip(to, vertices), to.format(), sum, addend))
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
            | Self::StoreColors { to, .. }
            | Self::StoreTintedColors { to, .. }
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
