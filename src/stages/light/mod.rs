//! The light stage. It takes one light at a time over the whole tile, in a few short loops.
//!
//! A short loop keeps its constants in registers, and the CPU runs many of its turns at once. Each loop
//! also tells the next which slots are worth visiting. Leaving a slot out stands for adding zero to each
//! lane, so a vertex gets the same bits whether or not its neighbours let that happen.
//!
//! The choice of loops is made outside any instruction set. That keeps each of them in a small function,
//! which has little to set up.

mod diffuse;
mod highlight;
mod point;

use core::hint::cold_path;

use super::cull;
use super::run::{Planned, Run};
use super::shading::Shading;
use crate::simd::Register;
use crate::state::PreparedLight;

/// What a plan lights.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lighting {
    /// The front and the back, or one side twice.
    pub(crate) sides: [Shading; 2],
    pub(crate) is_two_sided: bool,
}

impl Lighting {
    /// One that is lit.
    #[inline(always)]
    pub(crate) fn side(&self, is_back: bool) -> &Shading {
        &self.sides[usize::from(is_back)]
    }
}

#[inline(never)]
pub(crate) fn light<R: Register>(run: &Run<'_, R>, lighting: &Lighting) {
    if R::IS_FALLBACK || lighting.sides[1].is_back {
        add_all::<R, false>(run, lighting);
    } else {
        add_all::<R, true>(run, lighting);
    }
}

/// Most calls light only the `FRONT`, and each loop has a copy for them.
#[inline(never)]
fn add_all<R: Register, const FRONT: bool>(run: &Run<'_, R>, lighting: &Lighting) {
    let sides = &lighting.sides[..1 + usize::from(!FRONT && lighting.is_two_sided)];
    for side in sides.iter().filter(|side| side.has_sums_apart) {
        entered!(run, side => clear(run, side));
    }
    let lights = &run.state().lights;
    let first = sides[0].early_lights.into();
    if !lights.spheres.is_empty() {
        cold_path();
        return cull::for_each_reaching(&run.tile, lights, first, &move |light| {
            add::<R, FRONT>(run, light, sides)
        });
    }
    for light in lights.each.get(first..).planned() {
        add::<R, FRONT>(run, light, sides);
    }
}

#[inline(always)]
fn add<R: Register, const FRONT: bool>(run: &Run<'_, R>, light: &PreparedLight, sides: &[Shading]) {
    if FRONT && light.is_plain_point {
        let faced = point::add_to_front(run, light, &sides[0]);
        highlight::add_point::<R, FRONT>(run, light, &sides[0], faced);
    } else if light.shape.at_point {
        let reached = point::reach(run, light, sides);
        for side in sides {
            diffuse::add_point(run, light, side, reached.lit(light, side.is_back));
            highlight::add_point::<R, FRONT>(run, light, side, reached.faced(side.is_back));
        }
    } else {
        for side in sides {
            let found = diffuse::add_directional::<R, FRONT>(run, light, side);
            highlight::add_directional::<R, FRONT>(run, light, side, found);
        }
    }
}

/// Clears the sums that are apart.
#[cfg_attr(not(unoptimized), inline(always))]
fn clear<R: Register>(run: &Run<'_, R>, &Shading { sums, .. }: &Shading) {
    let (tile, zero) = (run.tile, R::splat(0.0));
    if sums.highlight != sums.lit {
        tile.fill(sums.highlight, [zero; 3]);
    }
    if sums.ambient != sums.lit && sums.ambient != sums.highlight {
        tile.fill(sums.ambient, [zero; 3]);
    }
    if let Some(alpha) = sums.highlight_alpha {
        tile.fill(alpha, [zero]);
    }
}
