//! Light, times the colour that a material has for it in one call.

use crate::math::Vec3;
use crate::simd::{Quad, Register};
use crate::state::{Paint, Side, State};

/// Red, green, blue and alpha, in each quad.
#[derive(Clone, Copy)]
pub(super) struct Color<R>(R);

impl<R: Register> Color<R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn reflected(light: Quad, side: &Side, paint: Paint) -> Self {
        Self((R::from_quads([light; 4]) * R::from_quads([side.paint(paint); 4])).finite())
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn rgb(self) -> Vec3<R> {
        let [r, g, b, _] = R::transpose([self.0; 4]);
        Vec3([r, g, b])
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn alpha(self) -> R {
        R::transpose([self.0; 4])[3]
    }
}

/// Some of the light that is the same for every vertex. A term that is left out is painted black.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unlit {
    pub(crate) emissive: Paint,
    pub(crate) ambient: Paint,
}

impl Unlit {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn rgb<R: Register>(self, state: &State, side: &Side) -> Vec3<R> {
        let Color(ambient) = Color::<R>::reflected(state.lights.ambient, side, self.ambient);
        Color(R::from_quads([side.paint(self.emissive); 4]) + ambient).rgb()
    }
}
