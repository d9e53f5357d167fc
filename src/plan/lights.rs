//! The loop over the lights. Each light passes over the whole tile in a few stages of its own.

use super::upcoming::Upcoming;
use crate::simd::{MAX_LANES, Quad, Register};
use crate::stages::highlight::{self, Sides, Specular};
use crate::stages::light::{self, Diffuse};
use crate::stages::tile::{SlotSet, Tile};
use crate::stages::{cull, entered};
use crate::state::{Lights, PreparedLight};

/// In a tile of no more slots than this, waiting to learn which can be left out takes longer
/// than lighting them all.
const FEW_SLOTS: usize = 4;

pub(super) struct LightLoop<'a> {
    pub(super) lights: &'a Lights,
    pub(super) diffuse: Diffuse,
    /// What each side's diffuse sum is before any light. A first light that is directional
    /// starts from these, and spares a stage that would fill them in.
    pub(super) starts: [Quad; 2],
    pub(super) speculars: [Option<Specular<'a>>; 2],
}

impl LightLoop<'_> {
    #[inline(never)]
    pub(super) fn run<R: Register>(&self, tile: &Tile<'_, R>, upcoming: &mut Upcoming) {
        if !self.lights.spheres.is_empty() {
            return self.run_culled(tile, upcoming);
        }
        for (index, light) in self.lights.each.iter().enumerate() {
            self.add(tile, light, index == 0);
            upcoming.prefetch::<R>();
        }
    }

    #[inline(never)]
    fn run_culled<R: Register>(&self, tile: &Tile<'_, R>, upcoming: &mut Upcoming) {
        let bounds = cull::bounds(tile);
        for (chunk, lights) in self.lights.each.chunks(cull::LIGHTS_AT_ONCE).enumerate() {
            let mut reaching = cull::reaching::<R>(
                &self.lights.spheres[chunk * cull::LIGHTS_AT_ONCE / MAX_LANES..],
                &bounds,
            );
            while let index = reaching.trailing_zeros() as usize
                && let Some(light) = lights.get(index)
            {
                self.add(tile, light, chunk + index == 0);
                upcoming.prefetch::<R>();
                reaching &= reaching - 1;
            }
        }
    }

    #[inline(always)]
    fn add<R: Register>(&self, tile: &Tile<'_, R>, light: &PreparedLight, is_first: bool) {
        let (lit, facing) = if light.shape.at_point {
            entered!(self.point(tile, light))
        } else {
            entered!(light::directional(tile, light, &self.diffuse, &self.starts, is_first));
            (tile.every_slot(), tile.every_slot())
        };
        if light.shines
            && let Some(specular) = &self.speculars[0]
        {
            add_highlight(
                tile,
                if specular.sides == Sides::Front { facing } else { lit },
                light,
                specular,
            );
        }
        if light.shines
            && let Some(specular) = &self.speculars[1]
        {
            add_highlight(tile, lit, light, specular);
        }
    }

    /// Returns the slots that it lights, and those of them that face it.
    #[inline(always)]
    fn point<R: Register>(&self, tile: &Tile<'_, R>, light: &PreparedLight) -> (SlotSet, SlotSet) {
        // A highlight may need less of N·L than diffuse light does.
        let facing_above =
            self.speculars[0].as_ref().map_or(0.0, |specular| specular.material.gate.facing_above);
        let aim = light::aim(tile, light, facing_above);
        let (mut reached, mut facing) = (tile.every_slot(), tile.every_slot());
        if skips(tile) {
            (reached, facing) = (aim.reached, aim.facing);
        }
        let mut lit = if light.shape.ambient || self.diffuse.two_sided { reached } else { facing };
        if let Some(power) = light.shape.cone {
            lit = light::cone(tile, lit, light, power);
        }
        if lit != SlotSet::EMPTY {
            light::point(tile, lit, light, &self.diffuse);
        }
        (lit, lit & facing)
    }
}

#[inline(always)]
fn add_highlight<R: Register>(
    tile: &Tile<'_, R>,
    slots: SlotSet,
    light: &PreparedLight,
    specular: &Specular<'_>,
) {
    let is_opposed = !light.has_axis && !light.shape.at_point && specular.has_halfway;
    if slots != SlotSet::EMPTY && !is_opposed {
        highlight(tile, slots, light, specular);
    }
}

#[inline(never)]
fn highlight<R: Register>(
    tile: &Tile<'_, R>,
    mut slots: SlotSet,
    light: &PreparedLight,
    specular: &Specular<'_>,
) {
    entered!({
        let visible = highlight::base(tile, slots, light, specular);
        if skips(tile) {
            slots = visible;
        }
        highlight::shine(tile, slots, light, specular, light::has_falloff(light));
    });
}

/// The barrier keeps this a branch. Chosen without one, every slot would wait for the answer that
/// it was to do without.
#[inline(always)]
fn skips<R: Register>(tile: &Tile<'_, R>) -> bool {
    tile.slots() > FEW_SLOTS && {
        core::hint::black_box(());
        true
    }
}
