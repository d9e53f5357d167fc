//! One side's sums of light, and the colours that the light loop makes of them.

use super::shape::Shape;
use crate::math::Vec3;
use crate::math::matrix::finite;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Quad, Register, each};
use crate::stages::fetch::unpack_rgb;
use crate::stages::group::{Group, Location, Slots};
use crate::stages::tile::{Plane, SPARE_PLANES, Tile};
use crate::state::{PreparedLight, Side};
use crate::streams::{Exclusive, Shared};
use crate::terms::color::settle;

/// What the loop does for one side.
///
/// Each light adds to one sum, `lit`, which stays in registers. A term that must not be multiplied
/// by the same vertex colour as the diffuse light, or goes to another output, is [`Apart`]. The
/// colour is `lit · tint + untinted + apart`.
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
    pub(crate) untinted: Quad,
    pub(crate) ambient_is_apart: bool,
    pub(crate) highlight_is_apart: bool,
    /// The highlight is apart, and belongs to the colour.
    pub(crate) adds_highlight: bool,
    pub(crate) highlight_has_alpha: bool,
    /// Where the sums wait for the next pass, and if it `keeps_sums` for a later stage too.
    pub(crate) sums: Plane,
    pub(crate) keeps_sums: bool,
    pub(crate) color: Colors<'a, Exclusive>,
    pub(crate) alpha: Alpha,
    /// The loop writes this only as bytes.
    pub(crate) specular: Bytes<'a, Exclusive>,
    pub(crate) specular_alpha: Alpha,
}

/// A light, with its colours as one side reflects them.
#[derive(Clone, Copy)]
pub(crate) struct Reflected<'a> {
    pub(super) light: &'a PreparedLight,
    pub(super) ambient: Quad,
    pub(super) diffuse: Quad,
    pub(super) specular: Quad,
}

/// One side's sums that stay in memory. Each means something only if its [`Shading`] says that it is
/// apart.
#[derive(Clone, Copy)]
pub(super) struct Apart<'a, R> {
    slots: Slots<'a, R>,
    pub(super) ambient: Plane,
    pub(super) highlight: Plane,
    pub(super) highlight_alpha: Plane,
}

impl<'a, R: Register> Apart<'a, R> {
    const PLANES: usize = SPARE_PLANES / 2;

    #[inline(always)]
    pub(super) fn new(tile: &Tile<'a, R>, side: usize) -> Self {
        let [ambient, highlight, highlight_alpha, _] =
            sum_planes(Plane::FIRST.plus(side * Self::PLANES));
        Self { slots: Slots(tile.spare()), ambient, highlight, highlight_alpha }
    }

    /// Adds the first `N` channels of `color · weight` to so many planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add<const N: usize>(&self, sum: Plane, color: &[f32], weight: Pair<R>) {
        let before = self.slots.load::<N>(sum);
        self.slots.store(sum, each!(i < N => Pair::splat(color[i]).mul_add(weight, before[i])));
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn vector(&self, sum: Plane) -> Vec3<Pair<R>> {
        Vec3(self.slots.load(sum))
    }
}

/// In a tile, `lit` and the sums that are apart take this many planes.
pub(crate) const SUM_PLANES: usize = 3 + SPARE_PLANES / 2;

/// The first plane of `lit`, the ambient light, the highlight and its alpha.
#[inline(always)]
pub(crate) fn sum_planes(first: Plane) -> [Plane; 4] {
    each!(sum < 4 => first.plus(3 * sum))
}

/// Where an 8-bit colour of each vertex lies.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a, Access> {
    pub(crate) words: Location<'a, Access, 1>,
    pub(crate) is_used: bool,
    pub(crate) is_bgra: bool,
}

impl<Access> Bytes<'_, Access> {
    pub(crate) const UNUSED: Self = Self { words: Location::UNSET, is_used: false, is_bgra: false };
}

/// Where a colour of each vertex lies, if anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Colors<'a, Access> {
    pub(crate) bytes: Bytes<'a, Access>,
    pub(crate) floats: Location<'a, Access, 3>,
    pub(crate) is_floats: bool,
}

impl<Access> Colors<'_, Access> {
    pub(crate) const UNUSED: Self =
        Self { bytes: Bytes::UNUSED, floats: Location::UNSET, is_floats: false };
}

/// The vertex colour that multiplies the light.
#[derive(Clone, Copy)]
pub(crate) struct Tint<'a> {
    pub(crate) colors: Colors<'a, Shared>,
    /// Its bytes are the fourth word of each normal's row.
    pub(crate) follows_normal: bool,
}

/// The alpha of an 8-bit output: a constant times any plane, unless it is taken from elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Alpha {
    factor: f32,
    plane: Option<Plane>,
    /// All of a byte's bits, if it is that of the packed tint, or for a specular output the highlight's.
    taken: u32,
}

impl Alpha {
    pub(crate) const TAKEN: Self = Self { taken: 0xFF << 24, ..Self::new(0.0, None) };

    #[inline(always)]
    pub(crate) const fn new(factor: f32, plane: Option<Plane>) -> Self {
        Self { factor, plane, taken: 0 }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn of<R: Register>(&self, group: &Group<'_, R>) -> Pair<R> {
        let factor = Pair::splat(self.factor);
        if let Some(plane) = self.plane { factor * group.slots.load::<1>(plane)[0] } else { factor }
    }
}

/// A group's vertices, and what the loop has summed for one of their sides.
pub(super) struct Lit<'a, R> {
    pub(super) group: &'a Group<'a, R>,
    pub(super) lit: Vec3<Pair<R>>,
    pub(super) apart: Apart<'a, R>,
    /// What follows the normal in a row.
    pub(super) word: Pair<R>,
}

impl Shading<'_> {
    #[inline(always)]
    pub(crate) fn reflect<'l>(&self, light: &'l PreparedLight) -> Reflected<'l> {
        let colors = [light.ambient, light.diffuse, light.specular];
        let [ambient, diffuse, specular] = each!(i < 3 => finite(colors[i] * self.factors[i]));
        Reflected { light, ambient, diffuse, specular }
    }

    /// Clears the sums that are apart, and returns `lit`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn start<R: Register>(&self, shape: Shape, apart: &Apart<'_, R>) -> Vec3<Pair<R>> {
        let (zero, shape) =
            (Pair::splat(0.0), if shape.shares_code() { Shape::GENERAL } else { shape });
        if shape.has_ambient() && self.ambient_is_apart {
            apart.slots.store(apart.ambient, [zero; 3]);
        }
        if shape.shines() && !shape.is_lone && self.highlight_is_apart {
            apart.slots.store(apart.highlight, [zero; 4]);
        }
        Vec3::uniform(self.unlit.as_array())
    }

    /// The inverse of [`keep`](Self::keep). It returns `lit`.
    #[inline(never)]
    pub(super) fn resume<R: Register>(
        &self,
        group: &Group<'_, R>,
        apart: &Apart<'_, R>,
    ) -> Vec3<Pair<R>> {
        entered!({
            let [lit, ambient, highlight, _] = sum_planes(self.sums);
            apart.slots.store(apart.ambient, group.slots.load::<3>(ambient));
            apart.slots.store(apart.highlight, group.slots.load::<4>(highlight));
            Vec3(group.slots.load(lit))
        })
    }

    /// Leaves the sums in the tile.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn keep<R: Register>(&self, Lit { group, lit, apart, .. }: &Lit<'_, R>) {
        let planes = sum_planes(self.sums);
        group.slots.store(planes[0], lit.0);
        group.slots.store(planes[1], apart.slots.load::<3>(apart.ambient));
        group.slots.store(planes[2], apart.slots.load::<4>(apart.highlight));
    }

    /// Writes its colours.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn finish<R: Register>(
        &self,
        shape: Shape,
        sums: &Lit<'_, R>,
        tint: &Tint<'_>,
        limits: &[f32; 2],
    ) {
        let &Lit { group, lit: mut color, apart, mut word } = sums;
        if !shape.is_lone && self.is_tinted {
            let Colors { bytes, floats, is_floats } = &tint.colors;
            let tint = if *is_floats {
                Vec3(floats.load(group))
            } else {
                if !tint.follows_normal {
                    [word] = bytes.words.load(group);
                }
                let [a, b] = each!(i < 2 => unpack_rgb(word.0[i], bytes.is_bgra).0);
                Vec3(each!(channel < 3 => Pair([a[channel], b[channel]])))
            };
            color = color.times_add(tint, Vec3::uniform(self.untinted.as_array()));
            if shape.has_ambient() && self.ambient_is_apart {
                color = color + apart.vector(apart.ambient);
            }
            if shape.shines() && self.adds_highlight {
                color = color + apart.vector(apart.highlight);
            }
        }

        if self.color.bytes.is_used {
            let taken = Pair(each!(i < 2 => word.0[i] & R::splat_bits(self.alpha.taken)));
            self.color.bytes.write(group, color, self.alpha.of(group), Some(taken));
        } else if self.color.is_floats {
            self.color.floats.store(group, each!(i < 3 => settle(color.0[i], *limits)));
        }
        if shape.has_specular_output() && self.specular.is_used {
            let alpha = &self.specular_alpha;
            let alpha = if alpha.taken != 0 {
                apart.slots.load::<1>(apart.highlight_alpha)[0]
            } else {
                alpha.of(group)
            };
            self.specular.write(group, apart.vector(apart.highlight), alpha, None);
        }
    }
}

impl Bytes<'_, Exclusive> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn write<R: Register>(
        &self,
        group: &Group<'_, R>,
        Vec3([r, g, b]): Vec3<Pair<R>>,
        a: Pair<R>,
        more_bits: Option<Pair<R>>,
    ) {
        let words = each!(i < 2 => {
            let word = R::pack_unorm8([r.0[i], g.0[i], b.0[i], a.0[i]], self.is_bgra);
            if let Some(bits) = more_bits { word | bits.0[i] } else { word }
        });
        self.words.store(group, [Pair(words)]);
    }
}
