//! Sampling an sRGB texture, in linear light.

use std::sync::LazyLock;

use glam::{Affine2, Vec2, Vec4};
use image::RgbaImage;

use crate::color;
use crate::model::Texture;

// glTF's sampler values.
const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// By byte.
static LINEAR: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
    color::decode(&Vec::from_iter((0..=255_u8).map(|byte| Vec4::splat(f32::from(byte) / 255.0))))
});

pub struct Sampler<'a> {
    image: &'a RgbaImage,
    transform: Affine2,
    wraps: [Option<u64>; 2],
    nearest: bool,
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &Texture, image: &'a RgbaImage) -> Self {
        let wraps = ["wrapS", "wrapT"].map(|key| texture.sampler[key].as_u64());
        Self {
            image,
            transform: texture.transform,
            wraps,
            nearest: texture.sampler["magFilter"] == NEAREST,
        }
    }

    pub fn sample(&self, uv: Vec2) -> Vec4 {
        let at = self.transform.transform_point2(uv)
            * Vec2::new(self.image.width() as f32, self.image.height() as f32);
        if self.nearest {
            return self.texel(at.floor());
        }
        let corner = (at - 0.5).floor();
        let across = at - 0.5 - corner;
        let row = |corner: Vec2| self.texel(corner).lerp(self.texel(corner + Vec2::X), across.x);
        row(corner).lerp(row(corner + Vec2::Y), across.y)
    }

    fn texel(&self, at: Vec2) -> Vec4 {
        let wrap = |axis: usize, size: u32| {
            let (at, size) = (at[axis] as i64, i64::from(size));
            let wrapped = match self.wraps[axis] {
                Some(CLAMP_TO_EDGE) => at.clamp(0, size - 1),
                Some(MIRRORED_REPEAT) => {
                    at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size))
                }
                _ => at.rem_euclid(size),
            };
            wrapped as u32
        };
        let [r, g, b, a] = self.image[(wrap(0, self.image.width()), wrap(1, self.image.height()))]
            .0
            .map(|byte| LINEAR[usize::from(byte)]);
        Vec4::new(r.x, g.x, b.x, a.w)
    }
}
