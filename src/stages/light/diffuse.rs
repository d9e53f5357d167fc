//! Adding one light's ambient and diffuse terms to one side.

use core::hint::cold_path;

use super::lit::Lit;
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Quad, Register};
use crate::stages::planes::{ALONG_NORMAL, COSINE, FALLOFF, GLINT, NORMAL};
use crate::stages::run::Run;
use crate::stages::slots::Slots;
use crate::stages::tile::{Slot, Tile};
use crate::state::PreparedLight;

/// A directional light on one side.
pub(super) struct Directional<'a, R> {
    side: Lit<'a>,
    to_light: Vec3<R>,
    color: Vec3<R>,
}

impl<'a, R: Register> Directional<'a, R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(light: &PreparedLight, side: Lit<'a>) -> Self {
        Self {
            side,
            to_light: side.turned_vector(&light.place),
            color: side.reflect::<R>(Term::Diffuse, light.diffuse).rgb(),
        }
    }

    /// Returns this side's N·L.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_to(&self, slot: Slot<'_, R>) -> R {
        let cosine = slot.vector(NORMAL).dot(self.to_light);
        slot.add(self.side.sum, self.color, self.side.lambert(cosine, None));
        cosine
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add(&self, run: &Run<'_, R>) {
        for slot in run.prefetching(2, run.tile.all()) {
            self.add_to(slot);
        }
    }

    /// Also keeps N·L, and returns the slots that face the light.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add_and_aim(&self, run: &Run<'_, R>) -> Slots<R> {
        let facing = R::splat(self.side.side.facing_above);
        let mut faced = Slots::NONE;
        for (slot, this) in run.prefetching(2, run.tile.numbered(run.tile.every())) {
            let cosine = self.add_to(slot);
            slot.set(ALONG_NORMAL, self.side.turned(cosine));
            faced |= this.if_any(cosine.gt(facing));
        }
        faced
    }

    /// Also finds Blinn's glint, for an H that all vertices share. It returns the slots that show one.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add_and_find_glints(&self, run: &Run<'_, R>, halfway: &Quad) -> Slots<R> {
        let (side, twice_halfway) =
            (self.side.side, self.side.turned_vector::<R>(halfway) * R::splat(2.0));
        let (facing, visible) =
            (R::splat(side.facing_above), R::splat(2.0 * side.power.visible_above));
        let mut shown = Slots::NONE;
        for (slot, this) in run.prefetching(2, run.tile.numbered(run.tile.every())) {
            let twice_base = slot.vector(NORMAL).dot(twice_halfway);
            let shows = self.add_to(slot).gt(facing) & twice_base.gt(visible);
            slot.store(GLINT, [twice_base, R::splat(1.0).keep(shows)]);
            shown |= this.if_any(shows);
        }
        shown
    }
}

/// A point light, whose N·L and falloff are in the tile.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn add_point<R: Register>(
    tile: Tile<'_, R>,
    slots: Slots<R>,
    light: &PreparedLight,
    side: Lit<'_>,
) {
    let diffuse = side.reflect::<R>(Term::Diffuse, light.diffuse).rgb();
    if light.shape.ambient {
        let ambient = side.reflect::<R>(Term::Ambient, light.ambient).rgb();
        if !side.shading.ambient_is_apart {
            for slot in tile.among(slots) {
                let [cosine, falloff] = slot.load(COSINE);
                let weight = side.lambert(side.turned(cosine), Some(falloff));
                let lit = ambient.mul_add(falloff, slot.vector(side.sum));
                slot.store(side.sum, diffuse.mul_add(weight, lit).0);
            }
            return;
        }
        cold_path();
        let sum = side.shading.sums.ambient;
        for slot in tile.among(slots) {
            slot.add(sum, ambient, slot.get(FALLOFF));
        }
    }
    for slot in tile.among(slots) {
        let [cosine, falloff] = slot.load(COSINE);
        slot.add(side.sum, diffuse, side.lambert(side.turned(cosine), Some(falloff)));
    }
}
