//! What the light loop does for one side, before its lights and after them.

use super::colors::{Alpha, Bytes, Colors, Tint};
use super::shape::Shape;
use super::sums::{Apart, Lit, sum_planes};
use crate::math::Vec3;
use crate::math::matrix::finite;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Quad, Register, each};
use crate::stages::fetch::unpack_rgb;
use crate::stages::group::Group;
use crate::stages::tile::Plane;
use crate::state::{PreparedLight, Side};
use crate::streams::Exclusive;
use crate::terms::color::settle;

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
    /// The light that is the same for every vertex, and that the tint must not multiply.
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
