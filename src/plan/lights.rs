//! The loop over the lights. Each light passes over the whole tile in a few stages of its own.

use crate::simd::{MAX_LANES, Quad, Register};
use crate::stages::highlight::{self, Sides, Specular};
use crate::stages::light::{self, Diffuse};
use crate::stages::tile::{SlotSet, Tile};
use crate::stages::cull;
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
    #[inline(always)]
    pub(super) fn run<R: Register>(&self, tile: &Tile<'_, R>) {
        if !self.lights.spheres.is_empty() {
            return self.run_culled(tile);
        }
        for (index, light) in self.lights.each.iter().enumerate() {
            self.add(tile, index, light);
        }
    }

    #[inline(never)]
    fn run_culled<R: Register>(&self, tile: &Tile<'_, R>) {
        let bounds = cull::bounds(tile);
        let lights = self.lights.each.chunks(cull::BLOCKS_AT_ONCE * MAX_LANES);
        for (chunk, (spheres, lights)) in self.lights.spheres.chunks(cull::BLOCKS_AT_ONCE).zip(lights).enumerate() {
            let mut reaching = cull::reaching::<R>(spheres, &bounds);
            while let Some(light) = lights.get(reaching.trailing_zeros() as usize) {
                self.add(tile, chunk + reaching.trailing_zeros() as usize, light);
                reaching &= reaching - 1;
            }
        }
    }

    /// `turn` is 0 for the first light alone.
    #[inline(always)]
    fn add<R: Register>(&self, tile: &Tile<'_, R>, turn: usize, light: &PreparedLight) {
        if !light.shape.at_point {
            self.directional(tile, light, turn == 0);
        } else {
            self.point(tile, light);
        }
    }

    #[inline(never)]
    fn directional<R: Register>(&self, tile: &Tile<'_, R>, light: &PreparedLight, is_first: bool) {
        light::directional(tile, light, &self.diffuse, &self.starts, is_first);
        for specular in self.speculars.iter().flatten() {
            if light.shines && (light.has_axis || !specular.has_halfway) {
                add_highlight(tile, tile.every_slot(), light, specular, false);
            }
        }
    }

    #[inline(never)]
    fn point<R: Register>(&self, tile: &Tile<'_, R>, light: &PreparedLight) {
        // A highlight may need less of N·L than diffuse light does.
        let facing_above = self.speculars[0].as_ref().map_or(0.0, |specular| specular.material.gate.facing_above);
        let aim = light::aim(tile, light, facing_above);
        let (mut reached, mut facing) = (tile.every_slot(), tile.every_slot());
        if skips(tile) {
            (reached, facing) = (aim.reached, aim.facing);
        }
        let mut lit = if light.shape.ambient || self.diffuse.two_sided { reached } else { facing };
        if let Some(power) = light.shape.cone {
            lit = light::cone(tile, lit, light, power);
        }
        if lit == SlotSet::EMPTY {
            return;
        }
        light::point(tile, lit, light, &self.diffuse);
        for specular in self.speculars.iter().flatten().filter(|_| light.shines) {
            let slots = if specular.sides == Sides::Front { lit & facing } else { lit };
            add_highlight(tile, slots, light, specular, light::has_falloff(light));
        }
    }
}

#[inline(never)]
fn add_highlight<R: Register>(tile: &Tile<'_, R>, mut slots: SlotSet, light: &PreparedLight, specular: &Specular<'_>, has_falloff: bool) {
    let visible = highlight::base(tile, slots, light, specular);
    if skips(tile) {
        slots = visible;
    }
    highlight::shine(tile, slots, light, specular, has_falloff);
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
