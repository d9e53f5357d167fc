//! One side, while lights are added to it.

use super::planes::LIT;
use super::reflectance::Color;
use super::shading::Shading;
use super::tile::Plane;
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Quad, Register, each};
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

    /// The same for the front, with less left to find out.
    #[inline(always)]
    pub(super) fn front(state: &'a State, shading: &'a Shading) -> Self {
        let cap = Some(state.diffuse_cap);
        Self { side: &state.front, shading, is_back: false, sum: LIT, cap }
    }

    /// One of those two.
    #[inline(always)]
    pub(super) fn of<const FRONT: bool>(state: &'a State, shading: &'a Shading) -> Self {
        if FRONT { Self::front(state, shading) } else { Self::new(state, shading) }
    }

    /// Itself, if N·L has no cap. That is so under OpenGL and for unit normals, and a loop can then leave it out.
    #[inline(always)]
    pub(super) fn uncapped(self) -> Option<Self> {
        (self.cap != Some(1.0)).then_some(Self { cap: None, ..self })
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
