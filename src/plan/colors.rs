//! Planning how each side's colours are written. The usual ones are finished from its sums, and a
//! stage mixes the rest.

use super::outputs::Computed;
use super::planner::Planner;
use super::step::{Number, Rare, Step, Value};
use super::terms::{SidePlan, takes_packed_sums};
use crate::scene::{Secondary, Term};
use crate::stages::mix::Blend;
use crate::stages::planes::Sums;
use crate::stages::shading::{Alpha, Packing, Shading};
use crate::stages::tile::Plane;
use crate::state::Paint;
use crate::stream::Stream;
use crate::streams::{Format, Layout, Route};

/// An output's alpha: a value, times up to two planes.
type Opacity = (Value, [Option<Plane>; 2]);

impl Planner<'_> {
    /// Gives each term that is apart its planes.
    #[inline(never)]
    pub(super) fn give_sums(&mut self, side: &mut SidePlan, lit: Plane) {
        let is_added = side.shading.adds_highlight && side.highlight_is_apart;
        let highlight = if side.highlight_is_apart { self.take(3) } else { lit };
        let ambient = match side.ambient_is_apart {
            false => lit,
            // The tint multiplies neither, so they share a sum.
            true if is_added && !side.mixes_color => highlight,
            true => self.take(3),
        };
        let highlight_alpha = side.highlight_has_alpha.then(|| self.take(1));
        side.shading.sums = Sums { lit, ambient, highlight, highlight_alpha };
        side.shading.has_sums_apart = side.ambient_is_apart || side.highlight_is_apart;
        side.shading.apart =
            if is_added { Some(highlight) } else { side.ambient_is_apart.then_some(ambient) };
    }

    pub(super) fn secondary(&self, side: &Shading) -> Secondary {
        self.request.sides[usize::from(side.is_back)].secondary
    }

    /// How a side's sum becomes its colour, if one loop can pack it. That loop applies a tint of 8-bit colours, but
    /// not a `tint` in planes.
    #[inline(never)]
    pub(super) fn packing(&self, side: &SidePlan, tint: Option<Plane>) -> Option<Packing> {
        let shading = &side.shading;
        let to = self
            .stream(shading.outputs()[0])
            .filter(|&to| takes_packed_sums(to) && !side.mixes_color)?;
        let is_tinted = side.is_tinted && tint.is_none();
        let alpha = Alpha { is_back: shading.is_back, ..Alpha::default() };
        let alpha = if self.takes_fog(shading) {
            Alpha { paint: Paint::White, plane: self.fog, ..alpha }
        } else if is_tinted {
            Alpha { paint: Paint::Black, is_the_tints: true, ..alpha }
        } else {
            let paint = shading.paints[Term::Diffuse as usize];
            Alpha { paint, plane: self.alpha_of(shading, Term::Diffuse), ..alpha }
        };
        Some(Packing { is_tinted, ..self.packing_of(shading.sums.lit, alpha, to) })
    }

    /// Whether the fog output is the alpha of this side's colour.
    fn takes_fog(&self, side: &Shading) -> bool {
        let is_alpha =
            |fog: Layout| fog.is_attached && fog.format == Format::U8 && fog.handling.is_plain();
        !side.is_back && self.stream(Stream::Fog).is_some_and(is_alpha)
    }

    /// Adds the steps that write a side's colour, if the call has one.
    #[inline(never)]
    pub(super) fn finish_color(&mut self, side: &SidePlan, tint: Option<Plane>) {
        let shading = &side.shading;
        let Some(to) = self.stream(shading.outputs()[0]) else { return };
        let (is_back, lit) = (shading.is_back, shading.sums.lit);
        let own = match shading.paints[Term::Diffuse as usize] {
            Paint::White => Number::One,
            _ => Number::Alpha { is_back, settles: false },
        };
        let tinted = self.alpha_of(shading, Term::Diffuse);
        let opacity = (Value::Number(own), [tinted, self.surface_alpha]);
        if side.mixes_color {
            return self.mix(shading, Blend::Color, to, opacity);
        }
        let packing = self.packing(side, tint);
        if side.is_tinted && !packing.is_some_and(|packing| packing.is_tinted) {
            self.push(Rare::Tint { is_back, planes: tint });
        }
        if let Some(packing) = packing {
            self.fog_is_written |= self.takes_fog(shading);
            self.push(Step::Pack(packing));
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

    /// Likewise its specular output.
    #[inline(never)]
    pub(super) fn finish_specular(
        &mut self,
        &SidePlan { ref shading, mixes_highlight, .. }: &SidePlan,
    ) {
        let Some(to) = self.stream(shading.outputs()[1]) else { return };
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
            self.pack(shading.sums.highlight, alpha, to);
        } else {
            self.pass_on(self.plan.ingredients.tints[1].filter(|_| passes_second), to, opacity);
        }
    }

    /// The plane of the alpha of the vertex colour that multiplies a term, if there is one.
    fn alpha_of(&self, side: &Shading, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(side.tint_of[term as usize]).checked_sub(1)?)?
    }

    fn mix(
        &mut self,
        &Shading { is_back, .. }: &Shading,
        blend: Blend,
        output: Layout,
        opacity: Opacity,
    ) {
        let to = self.workspace();
        self.push(Rare::Mix { to, is_back, blend });
        self.store_color(to, output, opacity);
    }

    /// Writes black, or a copy of a colour, since storing may change its planes.
    fn pass_on(&mut self, from: Option<Plane>, output: Layout, opacity: Opacity) {
        let to = self.workspace();
        match from {
            None => self.push(Rare::Fill { to, channels: 3, value: Number::Zero }),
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
                self.push(Rare::Multiply { to, value: alpha, factor, settles: false });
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
        self.push(Rare::Multiply {
            to,
            value: Value::Number(Number::One),
            factor: from,
            settles: true,
        });
    }
}
