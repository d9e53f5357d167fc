//! Running a plan, tile by tile.

use core::ops::Range;

use super::{Plan, Step};
use crate::scene::ClipSummary;
use crate::simd::{Backend, Register, Task};
use crate::stages::tile::{Scratch, Tile};
use crate::stages::{fetch, geometry, highlight, light, mix, store};
use crate::streams::Elements;

/// The vertices that share one choice of lights. Fewer have a tighter box, but choose more often.
const CULLED_TILE: usize = 128;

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
        let (Self { plan, vertices }, mut scratch) = (self, Scratch::UNINIT);
        let longest = Tile::<R>::new(&mut scratch, plan.free.0, if plan.culls { vertices.min(CULLED_TILE) } else { vertices });
        let (mut start, mut summary) = (0, ClipSummary::EMPTY);
        while start < vertices {
            let count = longest.capacity().min(vertices - start);
            let tile = longest.holding(count);
            for step in &plan.steps {
                step.run(&tile, start..start + count, &mut summary);
            }
            start += count;
        }
        summary
    }
}

impl Step<'_> {
    #[inline(always)]
    fn run<R: Register>(&self, tile: &Tile<'_, R>, vertices: Range<usize>, summary: &mut ClipSummary) {
        match *self {
            Self::Fetch { from, to, channels } => fetch::fetch(tile, from.elements(vertices), from.format(), to, channels),
            Self::Project { to, matrix, has_w, depth_only } => geometry::project(tile, to, matrix, has_w, depth_only),
            Self::Divide(position) => geometry::divide(tile, position),
            Self::ClipCodes { clip, to, space } => *summary = summary.merge(geometry::clip_codes(tile, clip, to, space)),
            Self::Window { clip, to, window } => geometry::window(tile, clip, to, window),
            Self::Fog { eye, to, fog } => geometry::fog(tile, eye, to, fog),
            Self::EyeNormals { to, matrix, normalize } => geometry::eye_normals(tile, to, matrix, normalize),
            Self::Distort { vector, matrix, pattern } => geometry::distort(tile, vector, matrix, pattern),
            Self::Normalize => geometry::normalize(tile),
            Self::Sight { specular, viewer, is_local } => highlight::sight(tile, specular, viewer, is_local),
            Self::Lights(lights) => lights.run(tile),
            Self::Harmonics { scene, rows, to, back } => light::harmonics(tile, scene, rows, to, back),
            Self::Fill { to, channels, ref value } => mix::fill(tile, to, channels, value),
            Self::MulAdd { color, factor, ref addend } => mix::mul_add(tile, color, factor, addend),
            Self::Multiply { to, factors } => mix::multiply(tile, to, factors),
            Self::Apply { first, channels, curve } => mix::apply(tile, first, channels, curve),
            Self::Accumulate { sum, more, channels } => mix::accumulate(tile, sum, more, channels),
            Self::StoreFloats { to, channels, from, limit } => store::floats(tile, to.elements(vertices), channels, from, limit),
            Self::StoreColors { to, from, alpha } => {
                let Elements::Strip(strip) = to.elements(vertices) else { unreachable!("planes are floats") };
                store::colors(tile, strip, to.format(), from, alpha);
            }
            Self::StoreBytes { to, from, is_float } => {
                let Elements::Strip(strip) = to.elements(vertices) else { unreachable!("planes are floats") };
                store::bytes(tile, strip, from, is_float);
            }
        }
    }
}
