//! From one side's sums to the usual colours. [`mix`](super::mix) makes the rest.

use super::fetch::ByteOrder;
use super::planes::WORD;
use super::run::{PLANNED, Run};
use super::shading::{Alpha, Shading};
use super::tile::{Plane, Slot};
use crate::math::Vec3;
use crate::simd::{Register, each};
use crate::stream::Stream;
use crate::terms::color::settle;

/// How a sum becomes 8-bit colours.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub(crate) from: Plane,
    pub(crate) alpha: Alpha,
    pub(crate) is_bgra: bool,
    pub(crate) stream: Stream,
    /// The colours touch in the stream, and their alpha has no plane. Otherwise they first take the place of
    /// the sum's red, and stay there if the stream is not reached.
    pub(crate) is_direct: bool,
}

/// Packs a sum as it is.
#[inline(always)]
pub(crate) fn pack<R: Register>(run: &Run<'_, R>, packing: &Packing) {
    macro_rules! copy {
        ($is_direct:expr) => {
            entered!({
                let from = packing.from;
                pack_with(
                    run,
                    packing,
                    $is_direct,
                    #[inline(always)]
                    |slot| slot.vector(from),
                )
            })
        };
    }
    if packing.is_direct { copy!(true) } else { copy!(false) }
}

/// [`tint`] by 8-bit colours and then [`pack`], if the ambient light is not apart.
#[inline(always)]
pub(crate) fn pack_tinted<R: Register>(run: &Run<'_, R>, packing: &Packing, shading: &Shading) {
    entered!({
        super::align_frame();
        let (tinting, order) = (Tinting::new(run, shading), ByteOrder::new(shading.tint_is_bgra));
        pack_with(
            run,
            packing,
            packing.is_direct,
            #[inline(always)]
            |slot| tinting.color(slot, order.rgb(slot.get(WORD))),
        )
    })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn pack_with<R: Register>(
    run: &Run<'_, R>,
    &Packing { from: staged, alpha, is_bgra, stream, .. }: &Packing,
    is_direct: bool,
    color: impl Fn(Slot<'_, R>) -> Vec3<R>,
) {
    let (tile, streams) = (run.tile, &run.streams);
    let factor = R::splat(run.state().side(alpha.is_back).paint(alpha.paint).as_array()[3]);
    let taken = R::splat_bits(if alpha.is_the_tints { 0xFF << 24 } else { 0 });
    macro_rules! packed {
        ($slot:ident, $alpha:expr) => {{
            let Vec3([r, g, b]) = color($slot);
            R::pack_unorm8([r, g, b, $alpha], is_bgra) | $slot.get(WORD) & taken
        }};
    }
    if is_direct {
        let mut words = streams.arrays::<1>(stream).expect(PLANNED);
        for slot in run.prefetching(2, tile.all()) {
            words.write([packed!(slot, factor)]);
        }
        return;
    }
    if let Some(plane) = alpha.plane {
        for slot in run.prefetching(2, tile.all()) {
            slot.set(staged, packed!(slot, factor * slot.get(plane)));
        }
    } else {
        for slot in run.prefetching(2, tile.all()) {
            slot.set(staged, packed!(slot, factor));
        }
    }
    if let Some(mut words) = streams.words(stream) {
        for slot in tile.all() {
            words.write(slot.get(staged));
        }
    }
}

/// `lit · tint + untinted`, plus any highlight that belongs to the colour.
struct Tinting<R> {
    untinted: Vec3<R>,
    lit: Plane,
    highlight: Option<Plane>,
}

impl<R: Register> Tinting<R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(run: &Run<'_, R>, shading: &Shading) -> Self {
        Self {
            untinted: shading.untinted.rgb(run.state(), run.state().side(shading.is_back)),
            lit: shading.sums.lit,
            highlight: shading.adds_highlight.then_some(shading.sums.highlight),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn color(&self, slot: Slot<'_, R>, tint: Vec3<R>) -> Vec3<R> {
        let color = slot.vector(self.lit).times_add(tint, self.untinted);
        if let Some(highlight) = self.highlight { color + slot.vector(highlight) } else { color }
    }
}

/// Makes `lit` the colour. The tint is in these planes, or else it is the bytes in [`WORD`].
#[inline(always)]
pub(crate) fn tint<R: Register>(run: &Run<'_, R>, shading: &Shading, planes: Option<Plane>) {
    entered!({
        let (tinting, tile, sums) = (Tinting::new(run, shading), run.tile, shading.sums);
        if let Some(planes) = planes {
            for slot in tile.all() {
                slot.store(sums.lit, tinting.color(slot, slot.vector(planes)).0);
            }
        } else {
            let order = ByteOrder::new(shading.tint_is_bgra);
            for slot in tile.all() {
                slot.store(sums.lit, tinting.color(slot, order.rgb(slot.get(WORD))).0);
            }
        }
        if shading.ambient_is_apart {
            for slot in tile.among(tile.every()) {
                slot.store(sums.lit, (slot.vector(sums.lit) + slot.vector(sums.ambient)).0);
            }
        }
    })
}

/// Settles a colour into the caller's planes, or else where it is.
#[inline(always)]
pub(crate) fn floats<R: Register>(run: &Run<'_, R>, color: Plane, to: Option<Stream>) {
    entered!({
        let limits = run.state().limits;
        if let Some(stream) = to {
            let mut planes = run.streams.arrays::<3>(stream).expect(PLANNED);
            for slot in run.tile.all() {
                planes.write(each!(i < 3 => settle(slot.channel(color, i), limits)));
            }
        } else {
            for slot in run.tile.all() {
                slot.store(color, each!(i < 3 => settle(slot.channel(color, i), limits)));
            }
        }
    })
}
