//! Clip codes and window positions.

use crate::math::scalar::narrow;
use crate::scene::{ClipSpace, Viewport};
use crate::simd::{Register, each};

/// An integer in each lane, with a bit for each of x < −w, x > w, y < −w, y > w, z < near, z > w.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn codes<R: Register>([x, y, z, w]: [R; 4], space: ClipSpace) -> R {
    let near = -w & R::splat_bits(if space == ClipSpace::OpenGl { u32::MAX } else { 0 });
    let (values, lows) = ([x, y, z], [-w, -w, near]);
    let [x, y, z] = each!(axis < 3 => {
        let [below, above] = each!(side < 2 => R::splat_bits(1 << (2 * axis + side)));
        below.keep(lows[axis].gt(values[axis])) | above.keep(values[axis].gt(w))
    });
    x | y | z
}

/// `window = xyz / w · scale + offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    scale: [f32; 3],
    offset: [f32; 3],
}

impl Window {
    pub(crate) fn new(viewport: &Viewport, space: ClipSpace) -> Self {
        let ([x, y, width, height], [near, far]) =
            (viewport.rectangle.map(f64::from), viewport.depths.map(f64::from));
        let (y_scale, z_scale) = match space {
            ClipSpace::OpenGl => (0.5 * height, 0.5 * (far - near)),
            ClipSpace::Direct3d => (-0.5 * height, far - near),
        };
        let z_offset = if space == ClipSpace::OpenGl { near + z_scale } else { near };
        Self {
            scale: narrow([0.5 * width, y_scale, z_scale]),
            offset: narrow([x + 0.5 * width, y + 0.5 * height, z_offset]),
        }
    }

    /// x, y, depth and 1 / w. They are finite even where w is 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn position<R: Register>(&self, clip: [R; 4]) -> [R; 4] {
        let inverse = (R::splat(1.0) / clip[3]).finite();
        let [x, y, z] = each!(i < 3 => (clip[i] * inverse).mul_add(R::splat(self.scale[i]), R::splat(self.offset[i])).finite());
        [x, y, z, inverse]
    }
}
