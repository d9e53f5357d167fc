//! Giving the light loop a tile, and the lights that may reach it.

use core::ops::Range;

use super::lighting::Lighting;
use super::list::List;
use crate::scene::Highlight;
use crate::simd::{MAX_LANES, Register};
use crate::stages::cull;
use crate::stages::light::{Pass, Reflected, Shading, light};
use crate::stages::tile::Tile;
use crate::state::{LIGHTS_PER_PASS, PreparedLight};
use crate::streams::Upcoming;

type Batch<'a> = List<Reflected<'a>, { 2 * LIGHTS_PER_PASS }>;

impl Lighting<'_> {
    #[inline(always)]
    pub(super) fn run<R: Register>(&self, tile: &Tile<'_, R>, range: &Range<usize>, upcoming: &mut Upcoming) {
        let sides = self.sides.as_slice();
        if let [front, back] = sides
            && (R::IS_FALLBACK || !share_a_highlight(front, back))
        {
            self.run_sides(&sides[..1], tile, range, upcoming);
            return self.run_sides(&sides[1..], tile, range, upcoming);
        }
        self.run_sides(sides, tile, range, upcoming);
    }

    #[inline(never)]
    fn run_sides<R: Register>(
        &self,
        sides: &[Shading<'_>],
        tile: &Tile<'_, R>,
        range: &Range<usize>,
        upcoming: &mut Upcoming,
    ) {
        let (vertices, tint, mut batch) = (&self.inputs.vertices, &self.inputs.tint, Batch::new());
        let mut pass = Pass { tile, range, vertices, tint, sides, lights: &[], resumes: false, is_last: true };
        let lights = &vertices.state.lights;
        if lights.each.len() <= LIGHTS_PER_PASS && lights.spheres.is_empty() {
            lights.each.iter().for_each(|light| add(&mut batch, light, sides));
        } else {
            pass.resumes = all_but_the_last_batch(&pass, &mut batch, upcoming);
        }
        light(&Pass { lights: batch.as_slice(), ..pass }, upcoming);
    }
}

#[inline(always)]
fn share_a_highlight(front: &Shading<'_>, back: &Shading<'_>) -> bool {
    match (front.highlight, back.highlight) {
        (Highlight::None, Highlight::None) => true,
        (_, Highlight::None) => front.side.shares_highlight_with(front.side),
        (Highlight::None, _) => back.side.shares_highlight_with(back.side),
        _ => front.side.shares_highlight_with(back.side),
    }
}

#[inline(always)]
fn add<'a>(batch: &mut Batch<'a>, light: &'a PreparedLight, sides: &[Shading<'_>]) {
    batch.push(sides[0].reflect(light));
    if let Some(back) = sides.get(1) {
        batch.push(back.reflect(light));
    }
}

/// Culls the lights, if they are many. Returns whether the tile now has sums.
#[inline(never)]
fn all_but_the_last_batch<'a, R: Register>(
    pass: &Pass<'a, R>,
    batch: &mut Batch<'a>,
    upcoming: &mut Upcoming,
) -> bool {
    let (lights, mut resumes) = (&pass.vertices.state.lights, false);
    let bounds = (!lights.spheres.is_empty()).then(|| cull::bounds(pass.tile, pass.range, pass.vertices));
    for (index, chunk) in lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
        let mut reaching = bounds.as_ref().map_or(u64::MAX, |bounds| {
            cull::reaching::<R>(&lights.spheres[index * cull::LIGHTS_AT_ONCE / MAX_LANES..], bounds)
        });
        while let Some(next) = chunk.get(reaching.trailing_zeros() as usize) {
            if batch.as_slice().len() == LIGHTS_PER_PASS * pass.sides.len() {
                light(&Pass { lights: batch.as_slice(), resumes, is_last: false, ..*pass }, upcoming);
                batch.clear();
                resumes = true;
            }
            add(batch, next, pass.sides);
            reaching &= reaching - 1;
        }
    }
    resumes
}
