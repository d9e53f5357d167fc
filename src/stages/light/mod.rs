//! The light stage. It takes one light at a time over the whole tile, in a few short loops.
//!
//! A short loop keeps its constants in registers, and the CPU runs many of its turns at once. Each loop
//! also tells the next which slots are worth visiting. Leaving a slot out stands for adding zero to each
//! lane, so a vertex gets the same bits whether or not its neighbours let that happen.

mod diffuse;
mod highlight;
mod lit;
mod point;

use core::hint::cold_path;

use self::diffuse::Directional;
use self::lit::Lit;
use super::align_frame;
use super::cull::Cull;
use super::run::Run;
use super::shading::Shading;
use super::slots::Slots;
use crate::simd::{Register, each};
use crate::state::{PreparedLight, State};

/// What a plan lights.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lighting {
    /// The front and the back, or one side twice.
    pub(crate) sides: [Shading; 2],
    pub(crate) is_two_sided: bool,
    /// So many of the first lights have been added already.
    pub(crate) early_lights: u8,
}

impl Lighting {
    /// One that is lit.
    #[inline(always)]
    pub(crate) fn side(&self, is_back: bool) -> &Shading {
        &self.sides[usize::from(is_back)]
    }
}

/// Most calls light only the front. Their copies know where its sum is, and whether N·L has a cap.
#[inline(always)]
pub(crate) fn light<R: Register>(run: &Run<'_, R>, lighting: &Lighting) {
    if R::IS_FALLBACK || lighting.sides[1].is_back {
        entered!({
            let both = each!(side < 2 => Lit::new(run.state(), &lighting.sides[side]));
            add_all(run, lighting, &both[..1 + usize::from(lighting.is_two_sided)])
        });
    } else if run.state().diffuse_cap == 1.0 {
        entered!(add_all(run, lighting, &[Lit::front(run.state(), &lighting.sides[0], true)]));
    } else {
        entered!(add_all(run, lighting, &[Lit::front(run.state(), &lighting.sides[0], false)]));
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn add_all<R: Register>(run: &Run<'_, R>, lighting: &Lighting, sides: &[Lit<'_>]) {
    align_frame();
    let (tile, state) = (run.tile, run.state());
    if let Some(back) = sides.get(1) {
        tile.fill(back.sum, back.shading.unlit.rgb(state, back.side).0);
    }
    for &side in sides {
        side.clear(tile);
    }
    let (mut left, mut cull) = (&state.lights.each[lighting.early_lights.into()..], None);
    loop {
        if !state.lights.spheres.is_empty() {
            cold_path();
            left = Cull::skip(&mut cull, &run.tile, &state.lights, left);
        }
        let Some(light) = left.split_off_first() else { break };
        add(run, state, sides, light);
    }
}

/// Adds one light to each side.
#[cfg_attr(not(unoptimized), inline(always))]
fn add<R: Register>(run: &Run<'_, R>, state: &State, sides: &[Lit<'_>], light: &PreparedLight) {
    let (tile, is_point) = (run.tile, light.shape.at_point);
    let (reached, faced) =
        if is_point { point::reach(run, sides, light) } else { (tile.every(), [Slots::NONE; 2]) };
    if reached.is_empty() {
        return;
    }
    for &side in sides {
        let shines = side.shading.shines() && light.shines;
        let shown = if is_point {
            let faced = reached & if side.is_back { faced[1] } else { faced[0] };
            diffuse::add_point(
                tile,
                if light.shape.ambient { reached } else { faced },
                light,
                side,
            );
            if !shines {
                continue;
            }
            highlight::find_glints::<R, true>(tile, faced, state, light, side)
        } else {
            let directional = Directional::new(light, side);
            if shines && side.shading.has_sight {
                let faced = directional.add_and_aim(run);
                highlight::find_glints::<R, false>(tile, faced, state, light, side)
            } else if shines && light.has_axis {
                directional.add_and_find_glints(run, &light.axis)
            } else {
                directional.add(run);
                continue;
            }
        };
        if !shown.is_empty() {
            highlight::add(tile, shown, state, light, side);
        }
    }
}
