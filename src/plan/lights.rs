//! Giving the light loop a tile's vertices, the lights that may reach them, and any output.

use core::ops::Range;

use super::lighting::Unstaged;
use super::list::List;
use crate::simd::{MAX_LANES, Register};
use crate::stages::cull;
use crate::stages::light::{Pass, Work, light};
use crate::stages::mix::{Direct, Target, Words};
use crate::stages::prepare::Vertices;
use crate::stages::tile::{Plane, Tile};
use crate::state::{LIGHTS_PER_PASS, PreparedLight, State};
use crate::streams::{Elements, Exclusive, Format, Upcoming, View};

impl<'a> Unstaged<'a> {
    #[inline(always)]
    pub(super) fn vertices<R: Register>(
        &self,
        state: &'a State,
        tile: &Tile<'a, R>,
        range: &Range<usize>,
    ) -> Vertices<'a, R> {
        let mut vertices = Vertices::fetched(state, tile);
        if let Some(Elements::Planes(planes)) = self.positions.map(|view| view.elements(range)) {
            vertices.positions = planes.registers();
        }
        if let Some(Elements::Planes(planes)) = self.normals.map(|view| view.elements(range)) {
            vertices.normals = planes.registers();
        }
        vertices
    }

    #[inline(always)]
    fn direct<R: Register>(
        &self,
        state: &State,
        tile: &Tile<'a, R>,
        range: &Range<usize>,
    ) -> Option<Direct<'a, R>> {
        let to = self.output?;
        let target = match to.elements(range) {
            Elements::Planes(planes) => {
                Target::Planes { planes: planes.registers(), clamps: state.setting.clamp }
            }
            _ => Target::Bytes(words(tile, to, range)),
        };
        Some(Direct::new(state, target))
    }
}

/// Where 8-bit colours are packed to. Unless that is the output itself, a step stores them.
#[inline(always)]
pub(super) fn words<'a, R: Register>(
    tile: &Tile<'a, R>,
    to: &'a View<'_, Exclusive>,
    range: &Range<usize>,
) -> Words<'a, R> {
    let registers = match to.elements(range) {
        Elements::Strip(strip) if to.takes_registers() => strip.registers(),
        _ => tile.registers(Plane::PACKED_RESULT),
    };
    Words { registers, is_bgra: to.format() == Format::Bgra8 }
}

#[inline(never)]
pub(super) fn run<R: Register>(
    tile: &Tile<'_, R>,
    range: &Range<usize>,
    state: &State,
    pass: &Pass<'_>,
    unstaged: &Unstaged<'_>,
    upcoming: &mut Upcoming,
) {
    let (vertices, lights) = (unstaged.vertices(state, tile, range), &state.lights);
    let (mut batch, mut resumes) = (List::<&PreparedLight, LIGHTS_PER_PASS>::new(), false);
    if lights.each.len() <= LIGHTS_PER_PASS && lights.spheres.is_empty() {
        lights.each.iter().for_each(|light| batch.push(light));
    } else {
        resumes = all_but_the_last_batch(tile, &vertices, pass, &mut batch, upcoming);
    }
    light(
        tile,
        pass,
        &Work {
            vertices,
            lights: batch.as_slice(),
            resumes,
            direct: unstaged.direct(state, tile, range),
        },
        upcoming,
    );
}

/// Culls the lights, if they are many. Returns whether the tile now has sums.
#[inline(never)]
fn all_but_the_last_batch<'a, R: Register>(
    tile: &Tile<'_, R>,
    vertices: &Vertices<'a, R>,
    pass: &Pass<'_>,
    batch: &mut List<&'a PreparedLight, LIGHTS_PER_PASS>,
    upcoming: &mut Upcoming,
) -> bool {
    let (lights, mut resumes) = (&vertices.state.lights, false);
    let bounds = (!lights.spheres.is_empty()).then(|| cull::bounds(tile, vertices));
    for (index, chunk) in lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
        let mut reaching = bounds.as_ref().map_or(u64::MAX, |bounds| {
            cull::reaching::<R>(&lights.spheres[index * cull::LIGHTS_AT_ONCE / MAX_LANES..], bounds)
        });
        while let Some(next) = chunk.get(reaching.trailing_zeros() as usize) {
            if batch.as_slice().len() == LIGHTS_PER_PASS {
                light(
                    tile,
                    pass,
                    &Work { vertices: *vertices, lights: batch.as_slice(), resumes, direct: None },
                    upcoming,
                );
                (*batch, resumes) = (List::new(), true);
            }
            batch.push(next);
            reaching &= reaching - 1;
        }
    }
    resumes
}
