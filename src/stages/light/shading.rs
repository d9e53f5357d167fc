//! One side's sums of light, and the colours that the light loop makes of them.

use crate::math::Vec3;
use crate::math::matrix::finite;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Quad, Register, each};
use crate::stages::fetch::unpack_rgb;
use crate::stages::group::{Group, Location};
use crate::stages::tile::Plane;
use crate::state::{PreparedLight, Side};
use crate::streams::{Exclusive, Shared};
use crate::terms::color::settle;

/// What the loop does for one side. Its colour is `lit · tint + untinted + highlight`.
#[derive(Clone, Copy)]
pub(crate) struct Shading<'a> {
    pub(crate) side: &'a Side,
    pub(crate) is_back: bool,
    /// `None` also if the call has no use for it.
    pub(crate) highlight: Highlight,
    /// What multiplies each light's ambient, diffuse and specular colour.
    pub(crate) factors: [Quad; 3],
    /// What `lit` is before any light.
    pub(crate) unlit: Quad,
    /// What is added to the tinted light, if there is a tint.
    pub(crate) untinted: Option<Quad>,
    /// The lights' ambient colours have a sum of their own, which is not tinted.
    pub(crate) ambient_is_apart: bool,
    pub(crate) color_has_highlight: bool,
    pub(crate) highlight_has_alpha: bool,
    /// Where [`Sums`] wait for the next pass, and if it `keeps_sums` for a later stage too.
    pub(crate) sums: Plane,
    pub(crate) keeps_sums: bool,
    pub(crate) color: Target<'a>,
    pub(crate) specular: Target<'a>,
}

/// A light, with its colours as one side reflects them.
#[derive(Clone, Copy)]
pub(crate) struct Reflected<'a> {
    pub(super) light: &'a PreparedLight,
    pub(super) ambient: Quad,
    pub(super) diffuse: Quad,
    pub(super) specular: Quad,
}

/// The light that one side has received.
#[derive(Clone, Copy)]
pub(crate) struct Sums<L> {
    /// The diffuse light, and the ambient light unless that is apart.
    pub(crate) lit: Vec3<L>,
    pub(crate) ambient: Vec3<L>,
    pub(crate) highlight: Vec3<L>,
    pub(crate) highlight_alpha: L,
}

/// In a tile, [`Sums`] are this many planes.
pub(crate) const SUM_PLANES: usize = 10;

/// The first plane of each of the [`Sums`] that start at this one.
#[inline(always)]
pub(crate) fn sum_planes(first: Plane) -> [Plane; 4] {
    each!(sum < 4 => first.plus(3 * sum))
}

/// The vertex colour that multiplies the light.
#[derive(Clone, Copy)]
pub(crate) enum Tint<'a> {
    /// Bytes, which with no location follow the normal in its row.
    Packed { from: Option<Location<'a, Shared, 1>>, is_bgra: bool },
    Floats(Location<'a, Shared, 3>),
}

/// Where a colour goes.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Nowhere,
    Floats { to: Location<'a, Exclusive, 3>, clamps: bool },
    Bytes { to: Location<'a, Exclusive, 1>, is_bgra: bool, alpha: Alpha },
}

#[derive(Clone, Copy)]
pub(crate) enum Alpha {
    Constant(f32),
    /// A plane, times a constant.
    Plane(Plane, f32),
    OfHighlight,
    OfPackedTint,
}

impl Shading<'_> {
    #[inline(always)]
    pub(crate) fn reflect<'l>(&self, light: &'l PreparedLight) -> Reflected<'l> {
        let colors = [light.ambient, light.diffuse, light.specular];
        let [ambient, diffuse, specular] = each!(i < 3 => finite(colors[i] * self.factors[i]));
        Reflected { light, ambient, diffuse, specular }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn start<R: Register>(&self) -> Sums<Pair<R>> {
        let zero = Pair::splat(0.0);
        Sums {
            lit: Vec3::uniform(self.unlit.as_array()),
            ambient: Vec3([zero; 3]),
            highlight: Vec3([zero; 3]),
            highlight_alpha: zero,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn resume<R: Register>(&self, group: &Group<'_, R>) -> Sums<Pair<R>> {
        let planes = sum_planes(self.sums);
        let ([lit, ambient, highlight], [highlight_alpha]) =
            (each!(sum < 3 => Vec3(group.load(planes[sum]))), group.load(planes[3]));
        Sums { lit, ambient, highlight, highlight_alpha }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn keep<R: Register>(&self, group: &Group<'_, R>, sums: &Sums<Pair<R>>) {
        let planes = sum_planes(self.sums);
        let _ = each!(sum < 3 => group.store(planes[sum], [sums.lit, sums.ambient, sums.highlight][sum].0));
        group.store(planes[3], [sums.highlight_alpha]);
    }

    /// Writes its colours. `word` follows the normal. What a copy of the loop never sums, it does
    /// not `have`: the ambient light, and the highlight.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn finish<R: Register>(
        &self,
        group: &Group<'_, R>,
        sums: &Sums<Pair<R>>,
        (tint, mut word): (&Tint<'_>, Pair<R>),
        [has_ambient, has_highlight]: [bool; 2],
    ) {
        let mut color = sums.lit;
        if let Some(untinted) = &self.untinted {
            let tint = match tint {
                Tint::Floats(from) => Vec3(from.load(group)),
                Tint::Packed { from, is_bgra } => {
                    if let Some(from) = from {
                        [word] = from.load(group);
                    }
                    let [a, b] = each!(i < 2 => unpack_rgb(word.0[i], *is_bgra).0);
                    Vec3(each!(channel < 3 => Pair([a[channel], b[channel]])))
                }
            };
            color = color.times_add(tint, Vec3::uniform(untinted.as_array()));
            if has_ambient && self.ambient_is_apart {
                color = color + sums.ambient;
            }
        }
        if has_highlight && self.color_has_highlight {
            color = color + sums.highlight;
        }
        self.color.write(group, color, sums.highlight_alpha, word);
        if has_highlight {
            self.specular.write(group, sums.highlight, sums.highlight_alpha, word);
        }
    }
}

impl Target<'_> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn write<R: Register>(
        &self,
        group: &Group<'_, R>,
        Vec3(color @ [r, g, b]): Vec3<Pair<R>>,
        highlight_alpha: Pair<R>,
        tint: Pair<R>,
    ) {
        match *self {
            Self::Nowhere => {}
            Self::Floats { ref to, clamps } => to.store(
                group,
                if clamps {
                    each!(i < 3 => settle(color[i], true))
                } else {
                    each!(i < 3 => settle(color[i], false))
                },
            ),
            Self::Bytes { ref to, is_bgra, alpha } => {
                let a = match alpha {
                    Alpha::Constant(value) => Pair::splat(value),
                    Alpha::Plane(plane, factor) => group.load::<1>(plane)[0] * Pair::splat(factor),
                    Alpha::OfHighlight => highlight_alpha,
                    Alpha::OfPackedTint => Pair::splat(0.0),
                };
                let mut words = each!(i < 2 => R::pack_unorm8([r.0[i], g.0[i], b.0[i], a.0[i]], is_bgra));
                if let Alpha::OfPackedTint = alpha {
                    words = each!(i < 2 => words[i] | (tint.0[i] & R::splat_bits(0xFF << 24)));
                }
                to.store(group, [Pair(words)]);
            }
        }
    }
}
