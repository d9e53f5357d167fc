//! One side, while lights are added to it.

use core::hint::cold_path;

use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Quad, Register, each};
use crate::stages::planes::LIT;
use crate::stages::reflectance::Color;
use crate::stages::shading::Shading;
use crate::stages::tile::{Plane, Tile};
use crate::state::{Side, State};
use crate::terms::diffuse::lambert;

#[derive(Clone, Copy)]
pub(super) struct Lit<'a> {
    pub(super) side: &'a Side,
    pub(super) shading: &'a Shading,
    pub(super) is_back: bool,
    /// The first plane of its main sum.
    pub(super) sum: Plane,
    /// Where N·L stops.
    cap: Option<f32>,
}

impl<'a> Lit<'a> {
    #[inline(always)]
    pub(super) fn new(state: &'a State, shading: &'a Shading) -> Self {
        let is_back = shading.is_back;
        Self {
            side: state.side(is_back),
            shading,
            is_back,
            sum: shading.sums.lit,
            cap: Some(state.diffuse_cap),
        }
    }

    /// The same for a call that lights only the front, with less left to find out.
    #[inline(always)]
    pub(super) fn front(state: &'a State, shading: &'a Shading, has_cap: bool) -> Self {
        Self { side: &state.front, shading, is_back: false, sum: LIT, cap: has_cap.then_some(1.0) }
    }

    /// Clears the sums that are apart.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn clear<R: Register>(self, tile: Tile<'_, R>) {
        let (shading, zero) = (self.shading, R::splat(0.0));
        if shading.highlight_is_apart {
            tile.fill(shading.sums.highlight, [zero; 3]);
            if let Some(alpha) = shading.sums.highlight_alpha {
                cold_path();
                tile.fill(alpha, [zero]);
            }
        }
        if shading.ambient_is_apart {
            tile.fill(shading.sums.ambient, [zero; 3]);
        }
    }

    /// A light's colour for a term, times the material's.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn reflect<R: Register>(self, term: Term, light: Quad) -> Color<R> {
        Color::reflected(light, self.side, self.shading.paints[term as usize])
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn lambert<R: Register>(self, cosine: R, falloff: Option<R>) -> R {
        lambert(cosine, falloff, self.cap.map(R::splat))
    }

    /// From a product with the front's normal to that with this side's, or the other way.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn turned<R: Register>(self, product: R) -> R {
        product ^ R::splat_bits(u32::from(self.is_back) << 31)
    }

    /// A direction whose product with the front's normal is the given one's with this side's.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn turned_vector<R: Register>(self, direction: &Quad) -> Vec3<R> {
        Vec3(each!(i < 3 => self.turned(R::splat(direction.as_array()[i]))))
    }
}
