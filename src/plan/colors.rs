//! Planning each side's colours. The light loop finishes the usual ones, and a stage mixes the rest.

use super::lighting::{Inputs, Lighting, encoding};
use super::outputs::Computed;
use super::wanted::{Wanted, is_plain_bytes, writes_alpha};
use super::{Output, Plan, Step};
use crate::math::matrix::finite;
use crate::scene::{Highlight, Secondary, Term};
use crate::simd::Quad;
use crate::stages::light::{Alpha, Encoding, SUM_PLANES, Shading, Target, sum_planes};
use crate::stages::mix::Blend;
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::LIGHTS_PER_PASS;
use crate::stream::Stream;
use crate::streams::{Call, Format, Handling};

/// An output's alpha: a channel, times up to two planes.
type Opacity = (Channel, [Option<Plane>; 2]);

impl<'a> Plan<'a> {
    /// Adds a side to the light loop, and the steps that write what the loop does not.
    #[inline(always)]
    pub(super) fn shade_side(
        &mut self,
        Lighting { inputs, sides }: &mut Lighting<'a>,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        fog: Option<Plane>,
    ) {
        let (&Wanted { side, is_back, tint_of, is_separate, shines, mixes_color, .. }, state) =
            (wanted, inputs.vertices.state);
        let highlight_has_alpha = shines
            && is_separate
            && side.material.secondary == Secondary::Highlight
            && state.lights.any.specular_alpha
            && state.fog.is_none()
            && writes_alpha(wanted.specular);
        let keeps_sums = mixes_color
            || wanted.mixes_specular
            || highlight_has_alpha && !wanted.specular.is_some_and(is_plain_bytes);
        let needs_planes = keeps_sums || state.lights.each.len() > LIGHTS_PER_PASS;
        let sums = if needs_planes { self.take(SUM_PLANES) } else { Plane::FIRST };

        let [emissive, factors @ ..] = side.factors(tint_of);
        let ambient = finite(factors[0] * state.lights.ambient);
        let is_tinted = !mixes_color && tint_of[Term::Diffuse as usize] != 0;
        let ambient_is_apart = mixes_color || is_tinted && tint_of[Term::Ambient as usize] == 0;
        let (unlit, untinted) = match (ambient_is_apart, is_tinted) {
            (true, _) => (Quad::ZERO, emissive + ambient),
            (false, true) => (ambient, emissive),
            (false, false) => (emissive + ambient, Quad::ZERO),
        };
        let color_has_highlight = shines && !is_separate;
        let shading = sides.push(Shading {
            side,
            is_back,
            highlight: if shines { side.highlight } else { Highlight::None },
            factors,
            unlit,
            is_tinted,
            untinted,
            ambient_is_apart,
            color_has_highlight,
            highlight_has_alpha,
            sums,
            keeps_sums,
            color: Target::NOWHERE,
            specular: Target::NOWHERE,
        });

        if let Some(to) = wanted.color {
            let (own, tinted) = (wanted.own_alpha(Term::Diffuse), inputs.alpha_of(tint_of, Term::Diffuse));
            if mixes_color {
                let alpha = (Channel::Constant(own), [tinted, inputs.surface_alpha]);
                let blend = Blend { side, sums, is_back, tint_of, has_color: true, has_highlight: color_has_highlight };
 self.mix(inputs, blend, to, alpha);
            } else if is_plain_bytes(to) {
                let alpha = match self.unwritten_fog {
                    Some((fog, output)) if output.is_alpha_of(to) && output.handling == Handling::PLAIN => {
                        self.unwritten_fog = None;
                        Alpha::new(1.0, Some(fog))
                    }
                    _ if is_tinted && inputs.tint.colors.encoding != Encoding::Floats => Alpha::OF_PACKED_TINT,
                    _ => Alpha::new(own, tinted),
                };
                self.bytes(inputs, &mut shading.color, to, alpha);
            } else {
                self.floats(inputs, &mut shading.color, to, (Channel::Constant(own), [tinted, None]));
            }
        }
        if let Some(to) = wanted.specular {
            self.shade_specular(inputs, shading, call, wanted, to, fog);
        }
    }

    #[inline(always)]
    fn shade_specular(
        &mut self,
        inputs: &Inputs<'a>,
        shading: &mut Shading<'a>,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        to: Output<'a>,
        fog: Option<Plane>,
    ) {
        let (&Wanted { side, is_back, tint_of, .. }, sums) = (wanted, shading.sums);
        let passes_second = side.material.secondary == Secondary::SecondColors && call.present.has(Stream::SecondColors);
        let (alpha, tinted) = match (side.material.secondary, fog) {
            (Secondary::Opaque, _) => (Channel::Constant(1.0), None),
            (_, Some(fog)) => (Channel::Plane(fog), None),
            _ if passes_second => (inputs.tint_alphas[1].map_or(Channel::Constant(1.0), Channel::Plane), None),
            _ if shading.highlight_has_alpha => {
                (Channel::Plane(sum_planes(sums)[3]), inputs.alpha_of(tint_of, Term::Specular))
            }
            _ => (Channel::Constant(0.0), None),
        };
        let opacity = (alpha, [tinted, None]);
        match inputs.ingredients.tints[1] {
            Some(second) if passes_second => self.pass_on(inputs, Some(second), to, opacity),
            _ if !(wanted.shines && wanted.is_separate) => self.pass_on(inputs, None, to, opacity),
            _ if wanted.mixes_specular => {
                let blend = Blend { side, sums, is_back, tint_of, has_color: false, has_highlight: true };
                self.mix(inputs, blend, to, opacity);
            }
            _ if is_plain_bytes(to) => {
                let alpha = match alpha {
                    _ if shading.highlight_has_alpha => Alpha::OF_HIGHLIGHT,
                    Channel::Constant(value) => Alpha::new(value, None),
                    Channel::Plane(plane) => Alpha::new(1.0, Some(plane)),
                };
                self.bytes(inputs, &mut shading.specular, to, alpha);
            }
            _ => self.floats(inputs, &mut shading.specular, to, opacity),
        }
    }

    /// Has the loop pack a colour into the output itself, or into a plane that a step then stores.
    #[inline(always)]
    fn bytes(&mut self, inputs: &Inputs<'a>, target: &mut Target<'a>, output: Output<'a>, alpha: Alpha) {
        (target.colors.encoding, target.alpha) = (encoding(output.format()), alpha);
        match output.words() {
            Some(words) if !inputs.meets(&words) => target.colors.words.arrays = words,
            _ => {
                let plane = self.take(1);
                target.colors.words.plane = plane;
                self.push(Step::StoreFloats { to: output, channels: 1, from: [plane; 2] });
            }
        }
    }

    /// Likewise for any other output.
    #[inline(never)]
    fn floats(&mut self, inputs: &Inputs<'a>, target: &mut Target<'a>, output: Output<'a>, opacity: Opacity) {
        let is_plain = output.format() == Format::F32x3 && output.handling == Handling::PLAIN;
        target.colors.encoding = Encoding::Floats;
        match output.planes() {
            Some(planes) if is_plain && !inputs.meets(&planes) => target.colors.floats.arrays = planes,
            _ => {
                target.colors.floats.plane = self.take(3);
                self.store_color(inputs, target.colors.floats.plane, output, opacity);
            }
        }
    }

    #[inline(never)]
    fn mix(&mut self, inputs: &Inputs<'a>, blend: Blend<'a>, output: Output<'a>, opacity: Opacity) {
        let to = self.workspace();
        self.push(Step::Mix { blend, to });
        self.store_color(inputs, to, output, opacity);
    }

    /// Writes black, or a copy of a colour, since storing may change its planes.
    #[inline(never)]
    fn pass_on(&mut self, inputs: &Inputs<'a>, from: Option<Plane>, output: Output<'a>, opacity: Opacity) {
        let (to, clamps) = (self.workspace(), Some(inputs.vertices.state.setting.clamp));
        match from {
            None => self.push(Step::Fill { to, channels: 3, value: [0.0; 4] }),
            Some(from) => {
                for [to, factor] in (0..3).map(|channel| [to.plus(channel), from.plus(channel)]) {
                    self.push(Step::Multiply { to, value: Channel::Constant(1.0), factor, clamps });
                }
            }
        }
        self.store_color(inputs, to, output, opacity);
    }

    fn store_color(&mut self, inputs: &Inputs<'a>, first: Plane, output: Output<'a>, (mut alpha, factors): Opacity) {
        if output.channels_written() == 4 {
            let (to, clamps) = (self.workspace().plus(3), inputs.vertices.state.setting.clamp);
            for factor in factors.into_iter().flatten() {
                self.push(Step::Multiply { to, value: alpha, factor, clamps: None });
                alpha = Channel::Plane(to);
            }
            alpha = match alpha {
                Channel::Constant(value) => {
                    Channel::Constant(if clamps { value.clamp(0.0, 1.0) } else { value } + 0.0)
                }
                Channel::Plane(factor) => {
                    self.push(Step::Multiply { to, value: Channel::Constant(1.0), factor, clamps: Some(clamps) });
                    Channel::Plane(to)
                }
            };
        }
        self.store(output, Computed { first, fourth: alpha });
    }
}
