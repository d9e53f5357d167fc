//! Planning how each colour output is mixed from the light loop's sums and the vertex colours.

use super::wanted::{MULTIPLIERS, OUTPUTS, Wanted, is_plain_bytes, own_alpha};
use super::{Computed, Plan, Step};
use crate::scene::{Secondary, Term};
use crate::stages::light::Sides;
use crate::stages::mix::{Blend, NO_TINTS, TintOf};
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::State;
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, View};
use crate::terms::color::TINT_STREAMS;

/// Four planes that hold each output in turn, once the vertices that were there have been lit.
const RESULT: Plane = Plane::POSITION;

/// The planes of the alphas of the first and second vertex colours and the surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Alphas {
    tints: [Option<Plane>; 2],
    surface: Option<Plane>,
}

impl<'a> Plan<'a> {
    /// Fetches the vertex colours that are used, unless the first can stay packed, which it returns.
    #[inline(always)]
    pub(super) fn fetch_tints(
        &mut self,
        call: &Call<'a>,
        front: &Wanted<'a>,
        back: Option<&Wanted<'a>>,
    ) -> bool {
        if !call.present.meets(const { StreamSet::of(&TINT_STREAMS) }) {
            return false;
        }
        let stays_packed = |wanted: &Wanted<'a>, index: usize| {
            let suits =
                |to: &View<'_, Exclusive>| is_plain_bytes(to) && wanted.suits_packed(call, to);
            wanted.tint_of == NO_TINTS || call.outputs.get(OUTPUTS[index][0]).is_some_and(suits)
        };
        let is_packed = !call.present.meets(MULTIPLIERS)
            && stays_packed(front, 0)
            && back.is_none_or(|back| stays_packed(back, 1));
        let used = u32::from_le_bytes(front.tint_of)
            | back.map_or(0, |back| u32::from_le_bytes(back.tint_of));
        if used & 0x0101_0101 != 0 && !is_packed {
            self.fetch_tint(call, 0);
        }
        let passes_second = |wanted: &Wanted<'a>, index: usize| {
            wanted.pass.side.material.secondary == Secondary::SecondColors
                && call.present.has(OUTPUTS[index][1])
        };
        if call.present.has(Stream::SecondColors)
            && (used & 0x0202_0202 != 0
                || passes_second(front, 0)
                || back.is_some_and(|back| passes_second(back, 1)))
        {
            self.fetch_tint(call, 1);
        }
        is_packed && used != 0
    }

    #[inline(never)]
    fn fetch_tint(&mut self, call: &Call<'a>, index: usize) {
        (self.multipliers.tints[index], self.alphas.tints[index]) =
            self.fetch_color(call, TINT_STREAMS[index]);
    }

    #[inline(never)]
    pub(super) fn fetch_multipliers(&mut self, call: &Call<'a>) {
        (self.multipliers.surface, self.alphas.surface) = self.fetch_color(call, Stream::Surface);
        if let Some(from) = call.vertices.get(Stream::Occlusion) {
            let to = self.take(1);
            self.multipliers.occlusion = Some(to);
            self.fetch(from, to, 1);
        }
    }

    /// Returns the planes of its red and its alpha.
    fn fetch_color(&mut self, call: &Call<'a>, stream: Stream) -> (Option<Plane>, Option<Plane>) {
        let Some(from) = call.vertices.get(stream) else { return (None, None) };
        let (rgb, channels) = (self.take(4), from.format().channels());
        self.fetch(from, rgb, channels);
        if from.format().is_bytes() {
            self.push(Step::Unpack { from: rgb, to: rgb, is_bgra: from.format() == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Step::Srgb { first: rgb, channels: 3, encodes: false });
        }
        (Some(rgb), (channels == 4).then_some(rgb.plus(3)))
    }

    #[inline(never)]
    pub(super) fn mix_back(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        is_packed: bool,
        fog: Option<Plane>,
    ) {
        self.mix(state, call, wanted, is_packed, fog);
    }

    /// Mixes a side's sums into its outputs.
    #[inline(always)]
    pub(super) fn mix(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        is_packed: bool,
        fog: Option<Plane>,
    ) {
        let (Wanted { pass, tint_of, is_separate }, index) =
            (*wanted, usize::from(wanted.pass.sides == Sides::Back));
        let (side, is_plain) = (pass.side, !call.present.meets(MULTIPLIERS));
        let blend = Blend { side, index: index as u8, tint_of, has: [false; 3] };

        if let Some(to) = call.outputs.get(OUTPUTS[index][0]) {
            let has_ambient = state.lights.any.ambient || state.setting.harmonics.is_some();
            let blend =
                Blend { has: [has_ambient, true, wanted.shines() && !is_separate], ..blend };
            let alpha = Channel::Constant(own_alpha(side, tint_of, Term::Diffuse));
            if is_plain && is_plain_bytes(to) && (is_packed || tint_of == NO_TINTS) {
                self.pack(to, Step::MixToBytes { state, blend, to, alpha });
            } else {
                self.mix_to_planes(
                    state,
                    &blend,
                    to,
                    alpha,
                    [self.alpha_of(tint_of, Term::Diffuse), self.alphas.surface],
                );
            }
        }

        let Some(to) = call.outputs.get(OUTPUTS[index][1]) else { return };
        let (secondary, mut tint_alpha) = (side.material.secondary, None);
        let alpha = match (secondary, fog) {
            (Secondary::Opaque, _) => Channel::Constant(1.0),
            (_, Some(fog)) => Channel::Plane(fog),
            (Secondary::SecondColors, _) if call.present.has(Stream::SecondColors) => {
                self.alphas.tints[1].map_or(Channel::Constant(1.0), Channel::Plane)
            }
            _ if pass.alpha.is_some() => {
                tint_alpha = self.alpha_of(tint_of, Term::Specular);
                Channel::Plane(Plane::SPECULAR[index].plus(3))
            }
            _ => Channel::Constant(0.0),
        };
        let blend = Blend {
            tint_of: [0, 0, 0, tint_of[Term::Specular as usize]],
            has: [false, false, wanted.shines() && is_separate],
            ..blend
        };
        match self.multipliers.tints[1] {
            Some(second) if secondary == Secondary::SecondColors => {
                self.pass_on(state, second, to, alpha)
            }
            _ if is_plain && is_plain_bytes(to) && blend.tint_of == NO_TINTS => {
                self.pack(to, Step::MixToBytes { state, blend, to, alpha })
            }
            _ => self.mix_to_planes(state, &blend, to, alpha, [tint_alpha, None]),
        }
    }

    #[inline(always)]
    fn alpha_of(&self, tint_of: TintOf, term: Term) -> Option<Plane> {
        *self.alphas.tints.get(usize::from(tint_of[term as usize]).wrapping_sub(1))?
    }

    /// Writes any colour to any output. `factors` multiply its alpha.
    #[inline(never)]
    fn mix_to_planes(
        &mut self,
        state: &'a State,
        blend: &Blend<'a>,
        to: &'a View<'a, Exclusive>,
        alpha: Channel,
        factors: [Option<Plane>; 2],
    ) {
        self.push(Step::MixToPlanes { state, blend: *blend, to: RESULT });
        self.store_result(state, to, alpha, factors);
    }

    /// Writes a copy of a colour, since storing may change its planes.
    #[inline(never)]
    fn pass_on(&mut self, state: &State, from: Plane, to: &'a View<'a, Exclusive>, alpha: Channel) {
        let (value, clamps) = (Channel::Constant(1.0), Some(state.setting.clamp));
        (0..3).for_each(|channel| {
            self.push(Step::Multiply {
                to: RESULT.plus(channel),
                value,
                factor: from.plus(channel),
                clamps,
            })
        });
        self.store_result(state, to, alpha, [None; 2]);
    }

    fn store_result(
        &mut self,
        state: &State,
        to: &'a View<'a, Exclusive>,
        mut alpha: Channel,
        factors: [Option<Plane>; 2],
    ) {
        let (plane, clamps) = (RESULT.plus(3), state.setting.clamp);
        if to.channels_written() == 4 {
            for factor in factors.into_iter().flatten() {
                self.push(Step::Multiply { to: plane, value: alpha, factor, clamps: None });
                alpha = Channel::Plane(plane);
            }
            alpha = match alpha {
                Channel::Constant(value) => {
                    Channel::Constant(if clamps { value.clamp(0.0, 1.0) } else { value } + 0.0)
                }
                Channel::Plane(factor) => {
                    self.push(Step::Multiply {
                        to: plane,
                        value: Channel::Constant(1.0),
                        factor,
                        clamps: Some(clamps),
                    });
                    Channel::Plane(plane)
                }
            };
        }
        self.store(to, Computed { first: RESULT, fourth: alpha });
    }
}
