//! Giving the light loop a tile, and the lights that may reach it.

use core::ops::Range;

use super::list::List;
use crate::simd::{MAX_LANES, Register};
use crate::stages::cull;
use crate::stages::light::{Lighting, Pass, Reflectance, Reflected, Unlit, light};
use crate::stages::tile::Tile;
use crate::stages::vertices::Vertices;
use crate::state::{Count, LIGHTS_PER_PASS, State};
use crate::streams::{Call, Upcoming};

type Batch<'a> = List<Reflected<'a>, { 2 * LIGHTS_PER_PASS }>;

/// Some vertices of a call, and the tile that holds whatever of them is staged.
pub(super) struct Run<'a, R> {
    pub(super) state: &'a State,
    pub(super) call: &'a Call<'a>,
    pub(super) tile: &'a Tile<'a, R>,
    pub(super) range: &'a Range<usize>,
    pub(super) upcoming: Option<&'a Upcoming>,
}

/// As many passes as the lights need.
#[inline(never)]
pub(super) fn run<R: Register>(lighting: &Lighting, run: &Run<'_, R>) {
    if run.state.lights.traits.count < Count::Culled {
        R::enter(
            #[inline(always)]
            move || run_one(lighting, run),
        );
    } else {
        run_many(lighting, run);
    }
}

/// One pass, of every light.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn run_one<R: Register>(lighting: &Lighting, run: &Run<'_, R>) {
    let (mut batch, lights) = (Batch::new(), &run.state.lights.each);
    let (first, second) = (Reflectance::new(run.state, &lighting.sides[0]), &mut None);
    let unlit = if !R::IS_FALLBACK && lighting.shape.two_sided {
        let second = &*second.insert(Reflectance::new(run.state, &lighting.sides[1]));
        batch.extend(
            lights,
            #[inline(always)]
            |light| [first.reflect(light), second.reflect(light)],
        );
        [&first.unlit, &second.unlit]
    } else {
        batch.extend(
            lights,
            #[inline(always)]
            |light| [first.reflect(light)],
        );
        [&first.unlit; 2]
    };
    light(lighting, &run.pass(lighting, unlit, batch.as_slice()));
}

impl<'a, R: Register> Run<'a, R> {
    #[inline(always)]
    fn pass(
        &self,
        lighting: &'a Lighting,
        unlit: [&'a Unlit; 2],
        lights: &'a [Reflected<'a>],
    ) -> Pass<'a, R> {
        let &Self { state, call, tile: &tile, range, upcoming } = self;
        let (vertices, range) = (Vertices::new(state, call, &lighting.sources), range.clone());
        Pass { vertices, tile, range, unlit, lights, resumes: false, is_last: true, upcoming }
    }
}

#[inline(never)]
fn run_many<R: Register>(lighting: &Lighting, run: &Run<'_, R>) {
    let (vertices, spheres) =
        (Vertices::new(run.state, run.call, &lighting.sources), &run.state.lights.spheres);
    let bounds = (!spheres.is_empty()).then(|| cull::bounds(run.tile, run.range, &vertices));
    in_batches(
        lighting,
        run.state,
        &|first| {
            bounds.as_ref().map_or(u64::MAX, |bounds| {
                cull::reaching::<R>(&spheres[first / MAX_LANES..], bounds)
            })
        },
        &|unlit, lights, resumes, is_last| {
            light(lighting, &Pass { resumes, is_last, ..run.pass(lighting, unlit, lights) })
        },
    );
}

/// Runs a pass of some lights, which may resume an earlier one and may be the last.
type RunPass<'a> = &'a dyn Fn([&Unlit; 2], &[Reflected<'_>], bool, bool);

/// `reaching` gives a bit for each of the lights from an index on. All backends share this code.
#[inline(never)]
fn in_batches(
    lighting: &Lighting,
    state: &State,
    reaching: &dyn Fn(usize) -> u64,
    pass: RunPass<'_>,
) {
    let (mut batch, mut resumes) = (Batch::new(), false);
    let both = lighting.sides.each_ref().map(|side| Reflectance::new(state, side));
    let (sides, unlit) = (&both[..lighting.shape.sides()], both.each_ref().map(|side| &side.unlit));
    for (index, chunk) in state.lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
        let mut reaching = reaching(index * cull::LIGHTS_AT_ONCE);
        while let Some(next) = chunk.get(reaching.trailing_zeros() as usize) {
            if batch.as_slice().len() == LIGHTS_PER_PASS * sides.len() {
                pass(unlit, batch.as_slice(), resumes, false);
                batch.clear();
                resumes = true;
            }
            sides.iter().for_each(|side| batch.push(side.reflect(next)));
            reaching &= reaching - 1;
        }
    }
    pass(unlit, batch.as_slice(), resumes, true);
}
