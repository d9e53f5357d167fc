//! Planning how each side's colours are written. The light loop finishes the usual ones, and a stage
//! mixes the rest.

use super::outputs::Computed;
use super::planner::Planner;
use super::step::{Number, Step, Value};
use crate::scene::{Secondary, Term};
use crate::stages::light::{Alpha, Encoding, SUM_PLANES, Shading, sum_planes};
use crate::stages::mix::Blend;
use crate::stages::tile::Plane;
use crate::state::Count;
use crate::stream::Stream;
use crate::streams::{Format, Layout, Route};

/// An output's alpha: a value, times up to two planes.
type Opacity = (Value, [Option<Plane>; 2]);

impl Planner<'_> {
    /// Gives a side its planes and its alphas, and adds the steps that write what the loop does not.
    /// Unless it `may_write`, the loop leaves all its results in the tile.
    #[inline(never)]
    pub(super) fn finish_side(&mut self, side: &mut Shading, tint: Encoding, may_write: bool) {
        if side.keeps_sums || self.request.lights.count == Count::Many {
            side.sums = self.take(SUM_PLANES);
        }
        let [color, specular] = side.outputs().map(|stream| self.stream(stream));
        if let Some(to) = color {
            self.finish_color(side, to, tint, may_write);
        }
        if let Some(to) = specular {
            self.finish_specular(side, to, may_write);
        }
    }

    pub(super) fn secondary(&self, side: &Shading) -> Secondary {
        self.request.sides[usize::from(side.is_back)].secondary
    }

    fn finish_color(&mut self, side: &mut Shading, to: Layout, tint: Encoding, may_write: bool) {
        let is_replaced = side.replaced[Term::Diffuse as usize];
        let own = match is_replaced {
            true => Number::One,
            false => Number::Alpha { is_back: side.is_back, settles: false },
        };
        let tinted = self.alpha_of(side, Term::Diffuse);
        let opacity = (Value::Number(own), [tinted, self.surface_alpha]);
        match side.color.encoding {
            Encoding::Bytes { .. } => {
                let is_alpha = |fog: Layout| {
                    fog.is_attached && fog.format == Format::U8 && fog.handling.is_plain()
                };
                if !side.is_back && self.stream(Stream::Fog).is_some_and(is_alpha) {
                    (side.alpha, self.fog_is_written) = (Alpha::new(1.0, self.fog), true);
                } else if !(side.is_tinted && matches!(tint, Encoding::Bytes { .. })) {
                    (side.alpha, side.has_own_alpha) = (Alpha::new(1.0, tinted), !is_replaced);
                }
                side.color.plane = self.words(to, may_write);
            }
            Encoding::Floats => {
                let is_plain = to.format == Format::F32x3 && to.handling.is_plain();
                if !(may_write && is_plain && self.reach(to, &[Route::Planes])) {
                    side.color.plane = self.take(3);
                    self.store_color(side.color.plane, to, opacity);
                }
            }
            Encoding::Unused => self.mix(side, Blend::Color, to, opacity),
        }
    }

    fn finish_specular(&mut self, side: &mut Shading, to: Layout, may_write: bool) {
        let secondary = self.secondary(side);
        let passes_second = secondary == Secondary::SecondColors && self.has(Stream::SecondColors);
        let one = Value::Number(Number::One);
        let (alpha, tinted) = match self.fog {
            _ if secondary == Secondary::Opaque => (one, None),
            Some(fog) => (Value::Plane(fog), None),
            _ if passes_second => (self.tint_alphas[1].map_or(one, Value::Plane), None),
            _ if side.highlight_has_alpha => {
                (Value::Plane(sum_planes(side.sums)[3]), self.alpha_of(side, Term::Specular))
            }
            _ => (Value::Number(Number::Zero), None),
        };
        let opacity = (alpha, [tinted, None]);
        if side.specular.encoding != Encoding::Unused {
            side.specular_alpha = match alpha {
                _ if side.highlight_has_alpha => Alpha::TAKEN,
                Value::Plane(plane) => Alpha::new(1.0, Some(plane)),
                Value::Number(Number::Zero) => Alpha::new(0.0, None),
                Value::Number(_) => Alpha::new(1.0, None),
            };
            side.specular.plane = self.words(to, may_write);
        } else if side.shines() && !side.adds_highlight {
            self.mix(side, Blend::Highlight, to, opacity);
        } else {
            self.pass_on(self.plan.ingredients.tints[1].filter(|_| passes_second), to, opacity);
        }
    }

    /// The plane of the alpha of the vertex colour that multiplies a term, if there is one.
    fn alpha_of(&self, side: &Shading, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(side.tint_of[term as usize]).checked_sub(1)?)?
    }

    /// Has the loop pack a colour into the output itself, or into a plane that a step then stores.
    fn words(&mut self, to: Layout, may_write: bool) -> Plane {
        if may_write && self.reach(to, &[Route::Packed, Route::Strided]) {
            return Plane::FIRST;
        }
        let plane = self.take(1);
        self.push(Step::StoreFloats { to: to.stream, channels: 1, from: [plane; 2] });
        plane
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
