//! From the sums of light to the colours written: `surface · (Me + occlusion · lit)`.

use crate::scene::ColorSource;
use crate::simd::Lanes;
use crate::stream::Stream;

/// What a vertex colour does to one of the material's colours, in a call that has that stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tint {
    pub(crate) stream: Stream,
    /// It takes the material colour's place, and does not multiply it.
    pub(crate) replaces: bool,
}

impl Tint {
    #[inline(always)]
    pub(crate) fn of(source: ColorSource) -> Option<Self> {
        let (stream, replaces) = match source {
            ColorSource::Material => return None,
            ColorSource::Colors => (Stream::Colors, true),
            ColorSource::SecondColors => (Stream::SecondColors, true),
            ColorSource::MaterialTimesColors => (Stream::Colors, false),
            ColorSource::MaterialTimesSecondColors => (Stream::SecondColors, false),
        };
        Some(Self { stream, replaces })
    }
}

/// Arithmetic on colours: a plan turns it into stages, and the WGSL into expressions.
pub(crate) trait Mixer {
    type Color;
    /// A value of each vertex.
    type Factor;

    /// `color · factor + addend`.
    fn mul_add(&mut self, color: Self::Color, factor: Self::Factor, addend: Option<Self::Color>) -> Self::Color;

    /// `surface · (emitted + occlusion · (plain + Σ sum · tint))`.
    ///
    /// Without occlusion, what the material emits is already in one of the sums.
    #[inline(always)]
    fn mix(
        &mut self,
        plain: Self::Color,
        tinted: impl IntoIterator<Item = Option<(Self::Color, Self::Factor)>>,
        occlusion: Option<(Self::Factor, Option<Self::Color>)>,
        surface: Option<Self::Factor>,
    ) -> Self::Color {
        let mut color = plain;
        for (sum, tint) in tinted.into_iter().flatten() {
            color = self.mul_add(sum, tint, Some(color));
        }
        if let Some((occlusion, emitted)) = occlusion {
            color = self.mul_add(color, occlusion, emitted);
        }
        if let Some(surface) = surface { self.mul_add(color, surface, None) } else { color }
    }
}

/// Clamps to [0, 1], or else keeps an overflow finite: +∞ saturates, and −∞ or NaN becomes 0.
#[inline(always)]
pub(crate) fn settle<L: Lanes>(value: L, clamp: bool) -> L {
    let zero = L::splat(0.0);
    if clamp {
        return value.max(zero).min(L::splat(1.0));
    }
    // Adding 0 turns −0 into +0. Which of them a sum ends as can depend on what was skipped.
    (value + zero).keep(value.gt(L::splat(f32::NEG_INFINITY))).min(L::splat(f32::MAX))
}
