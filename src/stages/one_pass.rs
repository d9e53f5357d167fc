//! The APIs' default state in one loop: from the caller's normals, under a few directional lights with no
//! highlight, to the caller's 8-bit colours. It uses no tile.

use super::align_frame;
use super::early::EarlyLights;
use super::finish::Packer;
use super::lit::Lit;
use super::prepare::normalized;
use super::run::{Planned, Run, unplanned};
use super::shading::{Packing, Shading};
use crate::math::Vec3;
use crate::simd::{Quad, Register};
use crate::state::Normalizing;
use crate::stream::Stream;

/// What a plan has [`light_and_pack`] do.
#[derive(Clone, Copy)]
pub(crate) struct OnePass {
    /// It is direct, and any tint is the word that follows each normal.
    pub(crate) packing: Packing,
    pub(crate) normalizes: bool,
}

/// The shading is the front's, and has at least one early light.
#[inline(never)]
pub(crate) fn light_and_pack<R: Register>(run: &Run<'_, R>, pass: &OnePass, shading: &Shading) {
    macro_rules! copies {
        ($($lights:literal)*) => {
            match (shading.early_lights, pass.packing.is_tinted) {
                $(($lights, false) if !R::IS_FALLBACK => entered!(run, shading => light_as(run, pass, shading, $lights, false)),
                ($lights, true) if !R::IS_FALLBACK => entered!(run, shading => light_as(run, pass, shading, $lights, true)),)*
                _ => unplanned(),
            }
        };
    }
    copies!(1 2 3);
}

#[cfg_attr(not(unoptimized), inline(always))]
fn light_as<R: Register>(
    run: &Run<'_, R>,
    &OnePass { ref packing, normalizes }: &OnePass,
    shading: &Shading,
    lights: u8,
    is_tinted: bool,
) {
    align_frame();
    let (state, streams, mut last_row) = (run.state(), run.streams, Quad::ZERO);
    let side = Lit::front(state, shading);
    let lights = EarlyLights::new(state, side, lights);
    let packer = Packer::new(state, side.side, packing, is_tinted.then_some(shading));
    let rows = streams.rows(Stream::Normals, &mut last_row).planned();
    let colors = streams.output_arrays::<1>(Stream::Output).planned();
    let normalizing = if normalizes { Normalizing::Roughly } else { Normalizing::No };
    for group in streams.groups() {
        let [x, y, z, tint] = rows.read(group);
        rows.ask_ahead(group);
        let sum = lights.sum(normalized(Vec3([x, y, z]), normalizing), side);
        colors.write(group, [packer.pack(sum, tint, None)]);
    }
}
