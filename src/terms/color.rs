//! From the sums of light to the colours written: `surface · (Me + occlusion · lit)`.

use crate::scene::{ColorSource, Term};
use crate::simd::{Lanes, each};
use crate::stream::{Stream, StreamSet};

/// The streams of vertex colours. Tint 0 is none, and tints 1 and 2 are these.
pub(crate) const TINT_STREAMS: [Stream; 2] = [Stream::Colors, Stream::SecondColors];

/// Which vertex colour multiplies or replaces each of a material's colours: a byte for each
/// [`Term`], with the tint in its low two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tints(u32);

impl Tints {
    const REPLACES: u8 = 4;

    #[inline(always)]
    pub(crate) fn new(sources: [ColorSource; 4]) -> Self {
        Self(u32::from_le_bytes(each!(term < 4 => match sources[term] {
            ColorSource::Material => 0,
            ColorSource::MaterialTimesColors => 1,
            ColorSource::MaterialTimesSecondColors => 2,
            ColorSource::Colors => 1 | Self::REPLACES,
            ColorSource::SecondColors => 2 | Self::REPLACES,
        })))
    }

    /// By term: its tint in a call that has these streams.
    #[inline(always)]
    pub(crate) fn among(self, present: StreamSet) -> [u8; 4] {
        let tints =
            u32::from(present.has(TINT_STREAMS[0])) | u32::from(present.has(TINT_STREAMS[1])) << 1;
        (self.0 & (tints * 0x0101_0101)).to_le_bytes()
    }

    /// Whether its vertex colour takes the material colour's place, and does not multiply it.
    #[inline(always)]
    pub(crate) fn replaces(self, term: Term) -> bool {
        self.0.to_le_bytes()[term as usize] & Self::REPLACES != 0
    }
}

/// Arithmetic on colours: a plan turns it into stages, and the WGSL into expressions.
pub(crate) trait Mixer {
    type Color;
    /// A value of each vertex.
    type Factor;

    /// `color · factor + addend`.
    fn mul_add(
        &mut self,
        color: Self::Color,
        factor: Self::Factor,
        addend: Option<Self::Color>,
    ) -> Self::Color;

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
