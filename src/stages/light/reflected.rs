//! The lights' colours times a material's. Each call works these out, since they depend on its vertex
//! colours. A new material then leaves the lights alone, and a new light the material.

use super::shading::Shading;
use crate::math::matrix::finite;
use crate::scene::Term;
use crate::simd::{Quad, each};
use crate::state::{PreparedLight, State};

/// One side's material, as one call uses it.
pub(crate) struct Reflectance {
    /// What multiplies each light's ambient, diffuse and specular colour.
    factors: [Quad; 3],
    pub(crate) unlit: Unlit,
}

/// What a side has before any light.
pub(crate) struct Unlit {
    /// The start of `lit`.
    pub(super) lit: Quad,
    /// The light that is the same for every vertex, and that the tint must not multiply.
    pub(super) untinted: Quad,
    /// The constant factor of its colour's alpha.
    pub(super) alpha: f32,
}

/// A light, with its colours as one side reflects them.
#[derive(Clone, Copy)]
pub(crate) struct Reflected<'a> {
    pub(super) light: &'a PreparedLight,
    pub(super) ambient: Quad,
    pub(super) diffuse: Quad,
    pub(super) specular: Quad,
}

impl Reflectance {
    #[inline(always)]
    pub(crate) fn new(state: &State, shading: &Shading) -> Self {
        let side = state.side(shading.is_back);
        let [emissive, factors @ ..] = side.factors(&shading.replaced);
        let ambient = finite(factors[0] * state.lights.ambient);
        let (lit, untinted) = match (shading.ambient_is_apart, shading.is_tinted) {
            (true, _) => (Quad::ZERO, emissive + ambient),
            (false, true) => (ambient, emissive),
            (false, false) => (emissive + ambient, Quad::ZERO),
        };
        let alpha = if shading.has_own_alpha {
            side.material.colors[Term::Diffuse as usize][3]
        } else {
            shading.alpha.factor
        };
        Self { factors, unlit: Unlit { lit, untinted, alpha } }
    }

    #[inline(always)]
    pub(crate) fn reflect<'a>(&self, light: &'a PreparedLight) -> Reflected<'a> {
        let colors = [light.ambient, light.diffuse, light.specular];
        let [ambient, diffuse, specular] = each!(i < 3 => finite(colors[i] * self.factors[i]));
        Reflected { light, ambient, diffuse, specular }
    }
}
