//! From the sums of light to the colours written: `surface · (Me + occlusion · lit)`.

use crate::math::Vec3;
use crate::scene::{ColorSource, Term};
use crate::simd::{Lanes, each};
use crate::stream::{Stream, StreamSet};

/// The streams of vertex colours. Tint 0 is none, and tints 1 and 2 are these.
pub(crate) const TINT_STREAMS: [Stream; 2] = [Stream::Colors, Stream::SecondColors];

/// By [`Term`]: which tint multiplies it.
pub(crate) type TintOf = [u8; 4];

/// Which vertex colour multiplies or replaces each of a material's colours: a [`ColorSource`] in four
/// bits for each [`Term`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tints(u16);

impl Tints {
    #[inline(always)]
    pub(crate) fn new(sources: [ColorSource; 4]) -> Self {
        let [a, b, c, d] = each!(term < 4 => (sources[term] as u16) << (4 * term));
        Self(a | b | c | d)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0
    }

    /// By term: its tint in a call that has these streams.
    pub(crate) fn among(self, present: StreamSet) -> TintOf {
        use ColorSource::{Colors, MaterialTimesColors, MaterialTimesSecondColors, SecondColors};
        Term::ALL.map(|term| match TINT_STREAMS.map(|stream| present.has(stream)) {
            [true, _] if self.is_one_of(term, [Colors, MaterialTimesColors]) => 1,
            [_, true] if self.is_one_of(term, [SecondColors, MaterialTimesSecondColors]) => 2,
            _ => 0,
        })
    }

    /// Whether its vertex colour takes the material colour's place, and does not multiply it.
    #[inline(always)]
    pub(crate) fn replaces(self, term: Term) -> bool {
        self.is_one_of(term, [ColorSource::Colors, ColorSource::SecondColors])
    }

    #[inline(always)]
    fn is_one_of(self, term: Term, sources: [ColorSource; 2]) -> bool {
        sources.iter().any(|&source| source as u16 == self.0 >> (4 * term as usize) & 15)
    }
}

/// `start + Σ factor · sum`, over the ambient, diffuse and specular sums that there are.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn weigh<L: Lanes>(
    start: Vec3<L>,
    sums: [Option<Vec3<L>>; 3],
    factors: [Vec3<L>; 3],
) -> Vec3<L> {
    let mut color = start;
    let _ = each!(term < 3 => if let Some(sum) = sums[term] {
        color = sum.times_add(factors[term], color);
    });
    color
}

/// `surface · (emitted + occlusion · lit)`. Without occlusion, what is emitted is already in `lit`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn expose<L: Lanes>(
    lit: Vec3<L>,
    occluded: Option<(L, Vec3<L>)>,
    surface: Option<Vec3<L>>,
) -> Vec3<L> {
    let color = if let Some((occlusion, emitted)) = occluded {
        lit.mul_add(occlusion, emitted)
    } else {
        lit
    };
    if let Some(surface) = surface { color * surface } else { color }
}

/// The least and the most that [`settle`] lets through, with clamping and without.
pub(crate) const fn limits(clamp: bool) -> [f32; 2] {
    if clamp { [0.0, 1.0] } else { [f32::NEG_INFINITY, f32::MAX] }
}

/// Stops at the most. NaN, and all that is not above the least, become 0.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn settle<L: Lanes>(value: L, [least, most]: [f32; 2]) -> L {
    // Adding 0 turns −0 into +0. Which of them a sum ends as can depend on what was skipped.
    (value + L::splat(0.0)).keep(value.gt(L::splat(least))).min(L::splat(most))
}
