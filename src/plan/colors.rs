//! Planning how each side's colours are written. The usual ones are finished from its sums, and a
//! stage mixes the rest.

use super::outputs::Computed;
use super::planner::Planner;
use super::step::{Number, Step, Value};
use super::terms::{SidePlan, is_packed};
use crate::scene::{Secondary, Term};
use crate::stages::finish::Packing;
use crate::stages::mix::Blend;
use crate::stages::planes::Sums;
use crate::stages::shading::{Alpha, Shading};
use crate::stages::tile::Plane;
use crate::state::Paint;
use crate::stream::Stream;
use crate::streams::{Format, Layout, Route};

/// An output's alpha: a value, times up to two planes.
type Opacity = (Value, [Option<Plane>; 2]);

impl Planner<'_> {
    /// Gives a side its planes, and adds the steps that write its outputs. `tint` is in those planes, or
    /// else is 8-bit colours.
    #[inline(never)]
    pub(super) fn finish_side(&mut self, side: &mut SidePlan, lit: Plane, tint: Option<Plane>) {
        side.shading.sums = Sums {
            lit,
            ambient: if side.shading.ambient_is_apart { self.take(3) } else { lit },
            highlight: if side.shading.highlight_is_apart { self.take(3) } else { lit },
            highlight_alpha: side.highlight_has_alpha.then(|| self.take(1)),
        };
        let [color, specular] = side.shading.outputs().map(|stream| self.stream(stream));
        if let Some(to) = color {
            self.finish_color(side, to, tint);
        }
        if let Some(to) = specular {
            self.finish_specular(side, to);
        }
    }

    pub(super) fn secondary(&self, side: &Shading) -> Secondary {
        self.request.sides[usize::from(side.is_back)].secondary
    }

    fn finish_color(
        &mut self,
        &SidePlan { ref shading, is_tinted, mixes_color, .. }: &SidePlan,
        to: Layout,
        tint: Option<Plane>,
    ) {
        let (is_back, lit, paint) =
            (shading.is_back, shading.sums.lit, shading.paints[Term::Diffuse as usize]);
        let own = if paint == Paint::White {
            Number::One
        } else {
            Number::Alpha { is_back, settles: false }
        };
        let tinted = self.alpha_of(shading, Term::Diffuse);
        let opacity = (Value::Number(own), [tinted, self.surface_alpha]);
        if mixes_color {
            return self.mix(shading, Blend::Color, to, opacity);
        }
        let has_bytes = is_tinted && tint.is_none();
        let packs_tinted = has_bytes && is_packed(to) && !shading.ambient_is_apart;
        if is_tinted && !packs_tinted {
            self.push(Step::Tint { is_back, planes: tint });
        }
        if is_packed(to) {
            let is_alpha = |fog: Layout| {
                fog.is_attached && fog.format == Format::U8 && fog.handling.is_plain()
            };
            let mut alpha = Alpha { is_back, paint, plane: tinted, is_the_tints: false };
            if !is_back && self.stream(Stream::Fog).is_some_and(is_alpha) {
                (alpha.paint, alpha.plane, self.fog_is_written) = (Paint::White, self.fog, true);
            } else if has_bytes {
                (alpha.paint, alpha.is_the_tints) = (Paint::Black, true);
            }
            self.pack(if packs_tinted { Step::PackTinted } else { Step::PackSum }, lit, alpha, to);
        } else if to.format == Format::F32x3
            && to.handling.is_plain()
            && self.reaches(to, Route::Planes)
        {
            self.push(Step::Settle { color: lit, to: Some(to.stream) });
        } else {
            self.push(Step::Settle { color: lit, to: None });
            self.store_color(lit, to, opacity);
        }
    }

    fn finish_specular(
        &mut self,
        &SidePlan { ref shading, mixes_highlight, .. }: &SidePlan,
        to: Layout,
    ) {
        let secondary = self.secondary(shading);
        let passes_second = secondary == Secondary::SecondColors && self.has(Stream::SecondColors);
        let one = Value::Number(Number::One);
        let (alpha, tinted) = match (self.fog, shading.sums.highlight_alpha) {
            _ if secondary == Secondary::Opaque => (one, None),
            (Some(fog), _) => (Value::Plane(fog), None),
            _ if passes_second => (self.tint_alphas[1].map_or(one, Value::Plane), None),
            (_, Some(sum)) => (Value::Plane(sum), self.alpha_of(shading, Term::Specular)),
            _ => (Value::Number(Number::Zero), None),
        };
        let opacity = (alpha, [tinted, None]);
        if mixes_highlight {
            self.mix(shading, Blend::Highlight, to, opacity);
        } else if shading.shines() && !shading.adds_highlight {
            let (paint, plane) = match alpha {
                Value::Plane(plane) => (Paint::White, Some(plane)),
                Value::Number(Number::Zero) => (Paint::Black, None),
                Value::Number(_) => (Paint::White, None),
            };
            let alpha = Alpha { is_back: shading.is_back, paint, plane, is_the_tints: false };
            self.pack(Step::PackSum, shading.sums.highlight, alpha, to);
        } else {
            self.pass_on(self.plan.ingredients.tints[1].filter(|_| passes_second), to, opacity);
        }
    }

    /// The plane of the alpha of the vertex colour that multiplies a term, if there is one.
    fn alpha_of(&self, side: &Shading, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(side.tint_of[term as usize]).checked_sub(1)?)?
    }

    /// That step writes the output too, unless the vertices do not fill a register.
    fn pack(&mut self, step: fn(Packing) -> Step, from: Plane, alpha: Alpha, to: Layout) {
        let (is_bgra, stream) = (to.format == Format::Bgra8, to.stream);
        let is_direct = alpha.plane.is_none() && self.reaches(to, Route::Packed);
        self.push(step(Packing { from, alpha, is_bgra, stream, is_direct }));
        if self.request.is_short {
            self.push(Step::StoreFloats { to: stream, channels: 1, from: [from; 2] });
        }
    }

    fn mix(
        &mut self,
        &Shading { is_back, .. }: &Shading,
        blend: Blend,
        output: Layout,
        opacity: Opacity,
    ) {
        let to = self.workspace();
        self.push(Step::Mix { to, is_back, blend });
        self.store_color(to, output, opacity);
    }

    /// Writes black, or a copy of a colour, since storing may change its planes.
    fn pass_on(&mut self, from: Option<Plane>, output: Layout, opacity: Opacity) {
        let to = self.workspace();
        match from {
            None => self.push(Step::Fill { to, channels: 3, value: Number::Zero }),
            Some(from) => {
                (0..3).for_each(|channel| self.settle(from.plus(channel), to.plus(channel)))
            }
        }
        self.store_color(to, output, opacity);
    }

    #[inline(never)]
    fn store_color(&mut self, first: Plane, output: Layout, (mut alpha, factors): Opacity) {
        if output.channels_written() == 4 {
            let to = self.workspace().plus(3);
            for factor in factors.into_iter().flatten() {
                self.push(Step::Multiply { to, value: alpha, factor, settles: false });
                alpha = Value::Plane(to);
            }
            match &mut alpha {
                Value::Number(Number::Alpha { settles, .. }) => *settles = true,
                Value::Number(_) => {}
                Value::Plane(plane) => self.settle(core::mem::replace(plane, to), to),
            }
        }
        self.store(output, Computed { first, fourth: alpha });
    }

    fn settle(&mut self, from: Plane, to: Plane) {
        self.push(Step::Multiply {
            to,
            value: Value::Number(Number::One),
            factor: from,
            settles: true,
        });
    }
}
