//! Giving the light loop a tile, and the lights that may reach it.

use core::ops::Range;

use super::list::List;
use crate::simd::{MAX_LANES, Register};
use crate::stages::cull;
use crate::stages::light::{Lighting, Pass, Reflectance, Reflected, light};
use crate::stages::tile::Tile;
use crate::stages::vertices::Vertices;
use crate::state::{Count, LIGHTS_PER_PASS, State};
use crate::streams::{Call, Upcoming};

type Batch<'a> = List<Reflected<'a>, { 2 * LIGHTS_PER_PASS }>;

/// As many passes as the lights need.
#[inline(never)]
pub(super) fn run<R: Register>(
    lighting: &Lighting,
    state: &State,
    call: &Call<'_>,
    tile: &Tile<'_, R>,
    range: &Range<usize>,
    upcoming: Option<&Upcoming>,
) {
    let run = if state.lights.traits.count < Count::Culled { run_one } else { run_many };
    run(lighting, state, call, *tile, range.clone(), upcoming);
}

/// One pass, of every light.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn run_one<R: Register>(
    lighting: &Lighting,
    state: &State,
    call: &Call<'_>,
    tile: Tile<'_, R>,
    range: Range<usize>,
    upcoming: Option<&Upcoming>,
) {
    let (mut batch, lights) = (Batch::new(), &state.lights.each);
    let (first, second);
    first = Reflectance::new(state, &lighting.sides[0]);
    let sides = if !R::IS_FALLBACK && lighting.shape.two_sided {
        second = Reflectance::new(state, &lighting.sides[1]);
        batch.extend(lights.iter().map(|light| [first.reflect(light), second.reflect(light)]));
        [&first.unlit, &second.unlit]
    } else {
        batch.extend(lights.iter().map(|light| [first.reflect(light)]));
        [&first.unlit; 2]
    };
    let (vertices, lights) = (Vertices::new(state, call, &lighting.sources), batch.as_slice());
    light(
        lighting,
        &Pass {
            vertices,
            tile,
            range,
            unlit: sides,
            lights,
            resumes: false,
            is_last: true,
            upcoming,
        },
    );
}

#[inline(never)]
fn run_many<R: Register>(
    lighting: &Lighting,
    state: &State,
    call: &Call<'_>,
    tile: Tile<'_, R>,
    range: Range<usize>,
    upcoming: Option<&Upcoming>,
) {
    let (mut batch, lights, vertices) =
        (Batch::new(), &state.lights, Vertices::new(state, call, &lighting.sources));
    let both = lighting.sides.each_ref().map(|side| Reflectance::new(state, side));
    let (sides, unlit) = (&both[..lighting.shape.sides()], both.each_ref().map(|side| &side.unlit));
    let pass = |lights: &[Reflected<'_>], resumes, is_last| {
        light(
            lighting,
            &Pass {
                vertices,
                tile,
                range: range.clone(),
                unlit,
                lights,
                resumes,
                is_last,
                upcoming,
            },
        );
    };
    let bounds = (!lights.spheres.is_empty()).then(|| cull::bounds(&tile, &range, &vertices));
    let mut resumes = false;
    for (index, chunk) in lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
        let mut reaching = bounds.as_ref().map_or(u64::MAX, |bounds| {
            cull::reaching::<R>(&lights.spheres[index * cull::LIGHTS_AT_ONCE / MAX_LANES..], bounds)
        });
        while let Some(next) = chunk.get(reaching.trailing_zeros() as usize) {
            if batch.as_slice().len() == LIGHTS_PER_PASS * sides.len() {
                pass(batch.as_slice(), resumes, false);
                batch.clear();
                resumes = true;
            }
            sides.iter().for_each(|side| batch.push(side.reflect(next)));
            reaching &= reaching - 1;
        }
    }
    pass(batch.as_slice(), resumes, true);
}
