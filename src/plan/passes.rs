//! Giving the light loop a tile, and the lights that may reach it.

use core::ops::Range;

use super::lighting::Lighting;
use super::list::List;
use crate::scene::Highlight;
use crate::simd::{MAX_LANES, Register};
use crate::stages::cull;
use crate::stages::light::{Pass, Reflected, Shading, light};
use crate::stages::tile::Tile;
use crate::state::LIGHTS_PER_PASS;
use crate::streams::Upcoming;

type Batch<'a> = List<Reflected<'a>, { 2 * LIGHTS_PER_PASS }>;

impl Lighting<'_> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn run<R: Register>(
        &self,
        tile: Tile<'_, R>,
        range: Range<usize>,
        upcoming: Option<&Upcoming>,
    ) {
        let (vertices, tint, sides) =
            (&self.inputs.vertices, &self.inputs.tint, self.sides.as_slice());
        let (sides, two_sided) = ([&sides[0], &sides[sides.len() - 1]], sides.len() == 2);
        let (mut batch, lights) = (Batch::new(), &vertices.state.lights);
        let pass = Pass {
            tile,
            range,
            vertices,
            tint,
            sides,
            two_sided,
            lights: &[],
            resumes: false,
            is_last: true,
            upcoming,
        };
        if two_sided || lights.are_many {
            // A copy, so that the usual call need not put `pass` in memory first.
            return run_passes(Pass { ..pass }, &mut batch);
        }
        for light in &lights.each {
            batch.push(sides[0].reflect(light));
        }
        light(&Pass { lights: batch.as_slice(), ..pass });
    }
}

/// As many as the sides and the lights need.
#[inline(never)]
fn run_passes<'a, R: Register>(mut pass: Pass<'a, R>, batch: &mut Batch<'a>) {
    let [front, back] = pass.sides;
    if pass.two_sided && (R::IS_FALLBACK || !share_a_highlight(front, back)) {
        (pass.sides, pass.two_sided) = ([front; 2], false);
        run_passes(Pass { range: pass.range.clone(), ..pass }, batch);
        batch.clear();
        pass.sides = [back; 2];
    }

    let (lights, count) = (&pass.vertices.state.lights, 1 + usize::from(pass.two_sided));
    let bounds =
        (!lights.spheres.is_empty()).then(|| cull::bounds(&pass.tile, &pass.range, pass.vertices));
    for (index, chunk) in lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
        let mut reaching = bounds.as_ref().map_or(u64::MAX, |bounds| {
            cull::reaching::<R>(&lights.spheres[index * cull::LIGHTS_AT_ONCE / MAX_LANES..], bounds)
        });
        while let Some(next) = chunk.get(reaching.trailing_zeros() as usize) {
            if batch.as_slice().len() == LIGHTS_PER_PASS * count {
                light(&Pass {
                    range: pass.range.clone(),
                    lights: batch.as_slice(),
                    is_last: false,
                    ..pass
                });
                batch.clear();
                pass.resumes = true;
            }
            batch.push(pass.sides[0].reflect(next));
            if pass.two_sided {
                batch.push(pass.sides[1].reflect(next));
            }
            reaching &= reaching - 1;
        }
    }
    light(&Pass { lights: batch.as_slice(), ..pass });
}

#[cfg_attr(not(unoptimized), inline(always))]
fn share_a_highlight(front: &Shading<'_>, back: &Shading<'_>) -> bool {
    match (front.highlight, back.highlight) {
        (Highlight::None, Highlight::None) => true,
        (_, Highlight::None) => front.side.shares_highlight_with(front.side),
        (Highlight::None, _) => back.side.shares_highlight_with(back.side),
        _ => front.side.shares_highlight_with(back.side),
    }
}
