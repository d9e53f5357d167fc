//! The colours that the light loop reads and writes itself.

use crate::math::Vec3;
use crate::simd::{Lanes, Pair, Register, each};
use crate::stages::fetch::unpack_rgb;
use crate::stages::group::Group;
use crate::stages::tile::Plane;
use crate::stream::Stream;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Encoding {
    Bytes {
        is_bgra: bool,
    },
    Floats,
    /// The loop has nothing to do with it.
    Unused,
}

/// How the loop meets a stream of colours.
#[derive(Clone, Copy)]
pub(crate) struct Colors {
    pub(crate) encoding: Encoding,
    /// Where they are staged, unless it reaches the stream.
    pub(crate) plane: Plane,
}

impl Colors {
    #[inline(always)]
    pub(crate) const fn new(encoding: Encoding) -> Self {
        Self { encoding, plane: Plane::FIRST }
    }

    /// The vertex colours, and their bytes if they are those. `word` follows the normal in a row.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn tint<R: Register>(
        &self,
        group: &Group<'_, R>,
        mut word: Pair<R>,
        follows_normal: bool,
    ) -> Tint<R> {
        let Encoding::Bytes { is_bgra } = self.encoding else {
            return Tint { color: Vec3(group.load(Stream::Colors, self.plane)), word };
        };
        if !follows_normal {
            [word] = group.load(Stream::Colors, self.plane);
        }
        let [a, b] = each!(i < 2 => unpack_rgb(word.0[i], is_bgra).0);
        Tint { color: Vec3(each!(channel < 3 => Pair([a[channel], b[channel]]))), word }
    }
}

/// The vertex colour that multiplies the light.
#[derive(Clone, Copy)]
pub(super) struct Tint<R> {
    pub(super) color: Vec3<Pair<R>>,
    pub(super) word: Pair<R>,
}

/// The alpha of an 8-bit output: a constant times any plane, unless it is taken from elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Alpha {
    pub(super) factor: f32,
    /// The top byte's bits, if it is taken: from the packed tint for a colour, and from the highlight for
    /// a specular output.
    pub(super) taken: u32,
    plane: Option<Plane>,
}

impl Alpha {
    pub(crate) const TAKEN: Self = Self { taken: 0xFF << 24, ..Self::new(0.0, None) };

    #[inline(always)]
    pub(crate) const fn new(factor: f32, plane: Option<Plane>) -> Self {
        Self { factor, plane, taken: 0 }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn of<R: Register>(&self, group: &Group<'_, R>, factor: f32) -> Pair<R> {
        let factor = Pair::splat(factor);
        if let Some(plane) = self.plane { factor * group.slots.load::<1>(plane)[0] } else { factor }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn pack<R: Register>(
    Vec3([r, g, b]): Vec3<Pair<R>>,
    a: Pair<R>,
    is_bgra: bool,
) -> [R; 2] {
    each!(i < 2 => R::pack_unorm8([r.0[i], g.0[i], b.0[i], a.0[i]], is_bgra))
}
