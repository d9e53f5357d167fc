//! The colours that the light loop reads and writes itself.

use crate::math::Vec3;
use crate::simd::{Lanes, Pair, Register, each};
use crate::stages::group::{Group, Location};
use crate::stages::tile::Plane;
use crate::streams::{Exclusive, Shared};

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
    /// The top byte's bits, if it is taken: from the packed tint for a colour, and from the highlight for
    /// a specular output.
    pub(super) taken: u32,
}

impl Alpha {
    pub(crate) const TAKEN: Self = Self { taken: 0xFF << 24, ..Self::new(0.0, None) };

    #[inline(always)]
    pub(crate) const fn new(factor: f32, plane: Option<Plane>) -> Self {
        Self { factor, plane, taken: 0 }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn of<R: Register>(&self, group: &Group<'_, R>) -> Pair<R> {
        let factor = Pair::splat(self.factor);
        if let Some(plane) = self.plane { factor * group.slots.load::<1>(plane)[0] } else { factor }
    }
}

impl Bytes<'_, Exclusive> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn write<R: Register>(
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
