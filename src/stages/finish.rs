//! From one side's sums to the usual colours. [`mix`](super::mix) makes the rest.

use super::align_frame;
use super::fetch::ByteOrder;
use super::planes::WORD;
use super::run::{Planned, Run};
use super::shading::{Packing, Shading};
use super::tile::{Plane, Slot};
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::state::{Side, State};
use crate::stream::Stream;
use crate::terms::color::settle;

/// Writes a sum as 8-bit colours.
#[inline(never)]
pub(crate) fn pack<R: Register>(run: &Run<'_, R>, packing: &Packing, shading: &Shading) {
    match (packing.is_tinted, packing.is_direct) {
        (false, true) => entered!(run, packing => pack_as(run, packing, None, true)),
        (false, false) => entered!(run, packing => pack_as(run, packing, None, false)),
        (true, true) => entered!(run, packing => pack_as(run, packing, Some(shading), true)),
        (true, false) => entered!(run, packing => pack_as(run, packing, Some(shading), false)),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn pack_as<R: Register>(
    run: &Run<'_, R>,
    packing: &Packing,
    tinted: Option<&Shading>,
    is_direct: bool,
) {
    if tinted.is_some() {
        align_frame();
    }
    let (&Packing { from, alpha, stream, is_bgra, .. }, state) = (packing, run.state());
    let mut packer = Packer::new(state, state.side(alpha.is_back), packing, tinted);
    let apart = tinted.and_then(|shading| shading.apart);
    macro_rules! packed {
        ($slot:ident) => {
            packer.pack($slot.vector(from), $slot.get(WORD), apart.map(|apart| ($slot, apart)))
        };
    }
    if is_direct {
        let to = run.streams.output_arrays::<1>(stream).planned();
        for (slot, group) in run.prefetching(2, run.groups()) {
            to.write(group, [packed!(slot)]);
        }
        return;
    }
    let (factor, zero) = (packer.alpha, R::splat(0.0));
    packer.alpha = if alpha.plane.is_some() { zero } else { factor };
    run.write::<4>(
        stream,
        0,
        2,
        #[inline(always)]
        |slot| {
            let mut packed = packed!(slot);
            if let Some(plane) = alpha.plane {
                packed =
                    packed | R::pack_unorm8([zero, zero, zero, factor * slot.get(plane)], is_bgra);
            }
            [packed; 4]
        },
    );
}

/// What a loop needs to make 8-bit colours of a sum, with an alpha that has no plane.
pub(super) struct Packer<R> {
    /// What the tint does not multiply, and how its bytes lie.
    tinting: Option<(Vec3<R>, ByteOrder)>,
    alpha: R,
    /// The bits of the tint that are passed on.
    taken: R,
    is_bgra: bool,
}

impl<R: Register> Packer<R> {
    /// With a shading, the sum is `tinted` by 8-bit colours.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(
        state: &State,
        side: &Side,
        &Packing { alpha, is_bgra, .. }: &Packing,
        tinted: Option<&Shading>,
    ) -> Self {
        let mut tinting = None;
        if let Some(shading) = tinted {
            tinting =
                Some((shading.untinted.rgb(state, side), ByteOrder::new(shading.tint_is_bgra)));
        }
        Self {
            tinting,
            alpha: R::splat(side.paint(alpha.paint).as_array()[3]),
            taken: R::splat_bits((0xFF << 24) * u32::from(alpha.is_the_tints)),
            is_bgra,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn pack(&self, sum: Vec3<R>, tint: R, apart: Apart<'_, R>) -> R {
        let Vec3([r, g, b]) = match &self.tinting {
            Some((untinted, order)) => tinted(sum, order.rgb(tint), *untinted, apart),
            None => sum,
        };
        let packed = R::pack_unorm8([r, g, b, self.alpha], self.is_bgra);
        if self.tinting.is_some() { packed | tint & self.taken } else { packed }
    }
}

/// Where the light is that was summed apart, if any was.
type Apart<'a, R> = Option<(Slot<'a, R>, Plane)>;

/// `lit · tint + untinted + apart`.
#[cfg_attr(not(unoptimized), inline(always))]
fn tinted<R: Register>(
    lit: Vec3<R>,
    tint: Vec3<R>,
    untinted: Vec3<R>,
    apart: Apart<'_, R>,
) -> Vec3<R> {
    let color = lit.times_add(tint, untinted);
    if let Some((slot, apart)) = apart { color + slot.vector(apart) } else { color }
}

/// Makes `lit` the colour. The tint is in these planes, or else it is the bytes in [`WORD`].
#[inline(always)]
pub(crate) fn tint<R: Register>(run: &Run<'_, R>, shading: &Shading, planes: Option<Plane>) {
    entered!(run, shading => {
        let untinted = shading.untinted.rgb(run.state(), run.state().side(shading.is_back));
        let (lit, order) = (shading.sums.lit, ByteOrder::new(shading.tint_is_bgra));
        for slot in run.tile.all() {
            let tint = match planes { Some(planes) => slot.vector(planes), None => order.rgb(slot.get(WORD)) };
            slot.store(lit, tinted(slot.vector(lit), tint, untinted, shading.apart.map(|apart| (slot, apart))).0);
        }
    })
}

/// Settles a colour into the caller's planes, or else where it is.
#[inline(never)]
pub(crate) fn floats<R: Register>(run: &Run<'_, R>, color: Plane, to: Option<Stream>) {
    entered!(run, color => {
        let limits = run.state().limits;
        if let Some(stream) = to {
            let planes = run.streams.output_arrays::<3>(stream).planned();
            for (slot, group) in run.groups() {
                planes.write(group, each!(i < 3 => settle(slot.channel(color, i), limits)));
            }
        } else {
            for slot in run.tile.all() {
                slot.store(color, each!(i < 3 => settle(slot.channel(color, i), limits)));
            }
        }
    })
}
