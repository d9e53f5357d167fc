//! The diffuse term of a directional light, which is short enough to be summed in registers.

use super::lit::Lit;
use super::run::Planned;
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Register, each};
use crate::state::{EARLY_LIGHTS, PreparedLight, State};

/// A directional light on one side.
#[derive(Clone, Copy)]
pub(super) struct Directional<R> {
    to_light: Vec3<R>,
    color: Vec3<R>,
}

impl<R: Register> Directional<R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(light: &PreparedLight, side: Lit<'_>) -> Self {
        Self {
            to_light: side.turned_vector(&light.place),
            color: side.reflect::<R>(Term::Diffuse, light.diffuse).rgb(),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn cosine(&self, normal: Vec3<R>) -> R {
        normal.dot(self.to_light)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn added_to(&self, sum: Vec3<R>, cosine: R, side: Lit<'_>) -> Vec3<R> {
        self.color.mul_add(side.lambert(cosine, None), sum)
    }
}

/// The first few lights, if they are directional. They are added while the normals are read.
pub(super) struct EarlyLights<R> {
    unlit: Vec3<R>,
    each: [Option<Directional<R>>; EARLY_LIGHTS],
}

impl<R: Register> EarlyLights<R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(state: &State, side: Lit<'_>, count: u8) -> Self {
        let lights = state.lights.each.get(..count.into()).planned();
        let mut each = [None; EARLY_LIGHTS];
        let _ = each!(i < EARLY_LIGHTS => if let Some(light) = lights.get(i) {
            each[i] = Some(Directional::new(light, side));
        });
        Self { unlit: side.shading.unlit.rgb(state, side.side), each }
    }

    /// The start of a side's sum.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn sum(&self, normal: Vec3<R>, side: Lit<'_>) -> Vec3<R> {
        let mut sum = self.unlit;
        let _ = each!(i < EARLY_LIGHTS => if let Some(light) = &self.each[i] {
            sum = light.added_to(sum, light.cosine(normal), side);
        });
        sum
    }
}
