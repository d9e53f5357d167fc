//! Planning each side's colours. The light loop finishes the usual ones, and a stage mixes the rest.

use super::lighting::{Inputs, Lighting};
use super::outputs::Computed;
use super::wanted::{Wanted, is_plain_bytes, writes_alpha};
use super::{Output, Plan, Step};
use crate::math::matrix::finite;
use crate::scene::{Highlight, Secondary, Term};
use crate::simd::Quad;
use crate::stages::light::{Alpha, Bytes, Colors, SUM_PLANES, Shading, sum_planes};
use crate::stages::mix::Blend;
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::LIGHTS_PER_PASS;
use crate::stream::Stream;
use crate::streams::{Call, Exclusive, Format};

/// An output's alpha: a channel, times up to two planes.
type Opacity = (Channel, [Option<Plane>; 2]);

impl<'a> Plan<'a> {
    /// Adds a side to the light loop, and the steps that write what the loop does not.
    #[cfg_attr(not(unoptimized), inline(always))]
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
        let keeps_sums = mixes_color || wanted.mixes_specular;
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
            // A side with no use for it may share a pass with one that has.
            highlight_is_apart: !color_has_highlight || is_tinted || mixes_color,
            adds_highlight: color_has_highlight,
            highlight_has_alpha,
            sums,
            keeps_sums,
            color: Colors::UNUSED,
            alpha: Alpha::TAKEN,
            specular: Bytes::UNUSED,
            specular_alpha: Alpha::TAKEN,
        });

        if let Some(to) = wanted.color {
            let (own, tinted) =
                (wanted.own_alpha(Term::Diffuse), inputs.alpha_of(tint_of, Term::Diffuse));
            if mixes_color {
                let alpha = (Channel::Constant(own), [tinted, inputs.surface_alpha]);
                let blend = Blend {
                    side,
                    sums,
                    is_back,
                    tint_of,
                    has_color: true,
                    has_highlight: color_has_highlight,
                };
                self.mix(inputs, blend, to, alpha);
            } else if is_plain_bytes(to) {
                shading.alpha = match self.unwritten_fog {
                    Some((fog, output)) if output.is_alpha_of(to) && output.handling.is_plain() => {
                        self.unwritten_fog = None;
                        Alpha::new(1.0, Some(fog))
                    }
                    _ if is_tinted && !inputs.tint.colors.is_floats => Alpha::TAKEN,
                    _ => Alpha::new(own, tinted),
                };
                self.bytes(inputs, &mut shading.color.bytes, to);
            } else {
                self.floats(
                    inputs,
                    &mut shading.color,
                    to,
                    (Channel::Constant(own), [tinted, None]),
                );
            }
        }
        if let Some(to) = wanted.specular {
            self.shade_specular(inputs, shading, call, wanted, to, fog);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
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
        let passes_second = side.material.secondary == Secondary::SecondColors
            && call.present.has(Stream::SecondColors);
        let (alpha, tinted) = match (side.material.secondary, fog) {
            (Secondary::Opaque, _) => (Channel::Constant(1.0), None),
            (_, Some(fog)) => (Channel::Plane(fog), None),
            _ if passes_second => {
                (inputs.tint_alphas[1].map_or(Channel::Constant(1.0), Channel::Plane), None)
            }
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
                let blend =
                    Blend { side, sums, is_back, tint_of, has_color: false, has_highlight: true };
                self.mix(inputs, blend, to, opacity);
            }
            _ => {
                shading.specular_alpha = match alpha {
                    _ if shading.highlight_has_alpha => Alpha::TAKEN,
                    Channel::Constant(value) => Alpha::new(value, None),
                    Channel::Plane(plane) => Alpha::new(1.0, Some(plane)),
                };
                self.bytes(inputs, &mut shading.specular, to);
            }
        }
    }

    /// Has the loop pack a colour into the output itself, or into a plane that a step then stores.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn bytes(
        &mut self,
        inputs: &Inputs<'a>,
        target: &mut Bytes<'a, Exclusive>,
        output: Output<'a>,
    ) {
        (target.is_used, target.is_bgra) = (true, output.format() == Format::Bgra8);
        match output.words() {
            Some(words) if !inputs.meets(&words) => target.words.arrays = words,
            _ => {
                let plane = self.take(1);
                target.words.plane = plane;
                self.push(Step::StoreFloats { to: output, channels: 1, from: [plane; 2] });
            }
        }
    }

    /// Likewise for any other output.
    #[inline(never)]
    fn floats(
        &mut self,
        inputs: &Inputs<'a>,
        target: &mut Colors<'a, Exclusive>,
        output: Output<'a>,
        opacity: Opacity,
    ) {
        let is_plain = output.format() == Format::F32x3 && output.handling.is_plain();
        target.is_floats = true;
        match output.planes() {
            Some(planes) if is_plain && !inputs.meets(&planes) => target.floats.arrays = planes,
            _ => {
                target.floats.plane = self.take(3);
                self.store_color(inputs, target.floats.plane, output, opacity);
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
    fn pass_on(
        &mut self,
        inputs: &Inputs<'a>,
        from: Option<Plane>,
        output: Output<'a>,
        opacity: Opacity,
    ) {
        let (to, clamps) = (self.workspace(), Some(inputs.vertices.state.setting.clamp));
        match from {
            None => self.push(Step::Fill { to, channels: 3, value: 0.0 }),
            Some(from) => {
                for [to, factor] in (0..3).map(|channel| [to.plus(channel), from.plus(channel)]) {
                    self.push(Step::Multiply { to, value: Channel::Constant(1.0), factor, clamps });
                }
            }
        }
        self.store_color(inputs, to, output, opacity);
    }

    fn store_color(
        &mut self,
        inputs: &Inputs<'a>,
        first: Plane,
        output: Output<'a>,
        (mut alpha, factors): Opacity,
    ) {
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
                    self.push(Step::Multiply {
                        to,
                        value: Channel::Constant(1.0),
                        factor,
                        clamps: Some(clamps),
                    });
                    Channel::Plane(to)
                }
            };
        }
        self.store(output, Computed { first, fourth: alpha });
    }
}
