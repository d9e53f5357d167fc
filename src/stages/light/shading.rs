//! What the light loop does for one side, before its lights and after them.

use super::colors::{Alpha, Colors, Encoding, Tint, pack};
use super::reflected::Unlit;
use super::shape::Shape;
use super::sums::{Apart, Lit, sum_planes};
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Register, each};
use crate::stages::group::Group;
use crate::stages::tile::Plane;
use crate::stream::Stream;
use crate::terms::color::{TintOf, settle};

/// The colour and specular outputs of the front, and of the back.
pub(crate) const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];

/// Each light adds to one sum, `lit`, which stays in registers. A term that must not be multiplied
/// by the same vertex colour as the diffuse light, or goes to another output, is [`Apart`]. The
/// colour is `lit · tint + untinted + apart`.
#[derive(Clone, Copy)]
pub(crate) struct Shading {
    pub(crate) is_back: bool,
    pub(crate) tint_of: TintOf,
    /// By term: its tint takes the place of the material's colour.
    pub(crate) replaced: [bool; 4],
    /// `None` also if the call has no use for it.
    pub(crate) highlight: Highlight,
    pub(crate) is_tinted: bool,
    pub(crate) ambient_is_apart: bool,
    pub(crate) highlight_is_apart: bool,
    /// The highlight is apart, and belongs to the colour.
    pub(crate) adds_highlight: bool,
    pub(crate) highlight_has_alpha: bool,
    /// Where the sums wait for the next pass, and if it `keeps_sums` for a later stage too.
    pub(crate) sums: Plane,
    pub(crate) keeps_sums: bool,
    pub(crate) color: Colors,
    pub(crate) alpha: Alpha,
    /// That alpha's constant is the material's.
    pub(crate) has_own_alpha: bool,
    /// The loop writes this only as bytes.
    pub(crate) specular: Colors,
    pub(crate) specular_alpha: Alpha,
}

impl Shading {
    #[inline(always)]
    pub(crate) fn outputs(&self) -> [Stream; 2] {
        if self.is_back { OUTPUTS[1] } else { OUTPUTS[0] }
    }

    #[inline(always)]
    pub(crate) fn shines(&self) -> bool {
        self.highlight != Highlight::None
    }

    /// Clears the sums that are apart, and returns `lit`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn start<R: Register>(
        &self,
        shape: Shape,
        unlit: &Unlit,
        apart: &Apart<'_, R>,
    ) -> Vec3<Pair<R>> {
        let (zero, shape) =
            (Pair::splat(0.0), if shape.shares_code() { Shape::GENERAL } else { shape });
        if shape.has_ambient() && self.ambient_is_apart {
            apart.slots.store(apart.ambient, [zero; 3]);
        }
        if shape.shines() && !shape.is_lone && self.highlight_is_apart {
            apart.slots.store(apart.highlight, [zero; 4]);
        }
        Vec3::uniform(unlit.lit.as_array())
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
        tint: &Tint<R>,
        [color_stream, specular_stream]: [Stream; 2],
        limits: &[f32; 2],
    ) {
        let &Lit { group, lit: mut color, apart, unlit } = sums;
        if !shape.is_lone && self.is_tinted {
            color = color.times_add(tint.color, Vec3::uniform(unlit.untinted.as_array()));
            if shape.has_ambient() && self.ambient_is_apart {
                color = color + apart.vector(apart.ambient);
            }
            if shape.shines() && self.adds_highlight {
                color = color + apart.vector(apart.highlight);
            }
        }

        if let Encoding::Bytes { is_bgra } = self.color.encoding {
            let words = pack(color, self.alpha.of(group, unlit.alpha), is_bgra);
            let words = each!(i < 2 => words[i] | tint.word.0[i] & R::splat_bits(self.alpha.taken));
            group.store(color_stream, self.color.plane, [Pair(words)]);
        } else if self.color.encoding == Encoding::Floats {
            group.store(
                color_stream,
                self.color.plane,
                each!(i < 3 => settle(color.0[i], *limits)),
            );
        }
        if shape.has_specular_output()
            && let Encoding::Bytes { is_bgra } = self.specular.encoding
        {
            let alpha = &self.specular_alpha;
            let alpha = if alpha.taken != 0 {
                apart.slots.load::<1>(apart.highlight_alpha)[0]
            } else {
                alpha.of(group, alpha.factor)
            };
            let words = pack(apart.vector(apart.highlight), alpha, is_bgra);
            group.store(specular_stream, self.specular.plane, [Pair(words)]);
        }
    }
}
