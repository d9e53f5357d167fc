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
    pub(crate) is_tinted: bool,
    /// What is then added to the tinted light.
    pub(crate) untinted: Quad,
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

/// What a colour is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Rgba8,
    Bgra8,
    Floats,
    /// There is no such colour.
    None,
}

/// Where a colour of each vertex lies.
#[derive(Clone, Copy)]
pub(crate) struct Colors<'a, Access> {
    pub(crate) encoding: Encoding,
    pub(crate) words: Location<'a, Access, 1>,
    pub(crate) floats: Location<'a, Access, 3>,
}

impl<Access> Colors<'_, Access> {
    pub(crate) const NONE: Self = Self { encoding: Encoding::None, words: Location::UNSET, floats: Location::UNSET };
}

/// The vertex colour that multiplies the light.
#[derive(Clone, Copy)]
pub(crate) struct Tint<'a> {
    pub(crate) colors: Colors<'a, Shared>,
    /// Its bytes are the fourth word of each normal's row.
    pub(crate) follows_normal: bool,
}

/// Where a colour goes.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub(crate) colors: Colors<'a, Exclusive>,
    /// That of 8-bit colours.
    pub(crate) alpha: Alpha,
}

impl Target<'_> {
    pub(crate) const NOWHERE: Self = Self { colors: Colors::NONE, alpha: Alpha::new(0.0, None) };
}

#[derive(Clone, Copy)]
pub(crate) struct Alpha {
    factor: f32,
    plane: Option<Plane>,
    is_highlights: bool,
    /// The bits that it takes from a packed tint.
    of_tint: u32,
}

impl Alpha {
    pub(crate) const OF_HIGHLIGHT: Self = Self { is_highlights: true, ..Self::new(0.0, None) };
    pub(crate) const OF_PACKED_TINT: Self = Self { of_tint: 0xFF << 24, ..Self::new(0.0, None) };

    /// A constant, times any plane.
    #[inline(always)]
    pub(crate) const fn new(factor: f32, plane: Option<Plane>) -> Self {
        Self { factor, plane, is_highlights: false, of_tint: 0 }
    }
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
        [has_ambient, has_highlight, clamps]: [bool; 3],
    ) {
        let mut color = sums.lit;
        if self.is_tinted {
            let Colors { encoding, words, floats } = &tint.colors;
            let tint = if *encoding == Encoding::Floats {
                Vec3(floats.load(group))
            } else {
                if !tint.follows_normal {
                    [word] = words.load(group);
                }
                let [a, b] = each!(i < 2 => unpack_rgb(word.0[i], *encoding == Encoding::Bgra8).0);
                Vec3(each!(channel < 3 => Pair([a[channel], b[channel]])))
            };
            color = color.times_add(tint, Vec3::uniform(self.untinted.as_array()));
            if has_ambient && self.ambient_is_apart {
                color = color + sums.ambient;
            }
        }
        if has_highlight && self.color_has_highlight {
            color = color + sums.highlight;
        }
        self.color.write(group, color, sums.highlight_alpha, word, [false, clamps]);
        if has_highlight {
            self.specular.write(group, sums.highlight, sums.highlight_alpha, word, [true, clamps]);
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
        [is_specular, clamps]: [bool; 2],
    ) {
        let Self { colors: Colors { encoding, words: to, floats }, alpha } = self;
        match encoding {
            Encoding::None => {}
            Encoding::Floats => {
                let values = match clamps {
                    true => each!(i < 3 => settle(color[i], true)),
                    false => each!(i < 3 => settle(color[i], false)),
                };
                floats.store(group, values);
            }
            Encoding::Rgba8 | Encoding::Bgra8 => {
 let is_bgra = *encoding == Encoding::Bgra8;
                let mut a = Pair::<R>::splat(alpha.factor);
                if let Some(plane) = alpha.plane {
                    a = a * group.load::<1>(plane)[0];
                }
                if is_specular && alpha.is_highlights {
                    a = highlight_alpha;
                }
                let words = each!(i < 2 => {
                    let word = R::pack_unorm8([r.0[i], g.0[i], b.0[i], a.0[i]], is_bgra);
                    if is_specular { word } else { word | (tint.0[i] & R::splat_bits(alpha.of_tint)) }
                });
                to.store(group, [Pair(words)]);
            }
        }
    }
}
