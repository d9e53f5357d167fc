//! Images, and sampling them as sRGB textures in linear light.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, ensure};
use glam::{Affine2, Vec2, Vec4};
use image::{ImageFormat, ImageReader, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::color;

/// The longest side of an image.
const MAX_SIDE: u32 = 16384;

// glTF's sampler values.
const NEAREST: u32 = 9728;
pub const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// By byte.
static LINEAR: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
    color::decode(&Vec::from_iter((0..=255_u8).map(|byte| Vec4::splat(f32::from(byte) / 255.0))))
});

/// An image file. Its pixels are decoded only if they are needed.
pub struct Image {
    pub name: String,
    pub file: Arc<Vec<u8>>,
    pub format: ImageFormat,
    pub size: (u32, u32),
    pub pixels: Option<RgbaImage>,
}

impl Image {
    /// Reads its header. `name` tells the format where the bytes do not, as TGA's do not.
    pub fn new(name: &str, file: Arc<Vec<u8>>) -> Result<Self> {
        let unknown = |_| anyhow!("it is not a PNG, JPEG, WebP, BMP or TGA image");
        let format = image::guess_format(&file).or_else(|_| ImageFormat::from_path(name));
        let format = format.map_err(unknown)?;
        let reader = ImageReader::with_format(Cursor::new(&**file), format);
        let size @ (width, height) = reader.into_dimensions().map_err(unknown)?;
        ensure!(
            [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)),
            "it has {width} × {height} pixels, and a side may have 1 to {MAX_SIDE}"
        );
        Ok(Self { name: name.to_owned(), file, format, size, pixels: None })
    }

    pub fn area(&self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }

    /// Whether core glTF allows its format.
    pub fn suits_gltf(&self) -> bool {
        matches!(self.format, ImageFormat::Png | ImageFormat::Jpeg)
    }

    pub fn decode(&mut self) -> Result<()> {
        let decoded = ImageReader::with_format(Cursor::new(&**self.file), self.format).decode();
        let decoded = decoded.map_err(|_| anyhow!("it is damaged, or takes more than 512 MiB"))?;
        self.pixels = Some(decoded.into_rgba8());
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Texture {
    pub image: usize,
    pub uv_set: usize,
    pub transform: Transform,
    pub sampling: Sampling,
}

/// As glTF's `KHR_texture_transform`.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Transform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: [f32; 2],
}

impl Default for Transform {
    fn default() -> Self {
        Self { offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] }
    }
}

/// As a sampler of glTF.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampling {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mag_filter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_filter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrap_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrap_t: Option<u32>,
}

pub struct Sampler<'a> {
    image: &'a RgbaImage,
    /// From texture coordinates to pixels.
    transform: Affine2,
    sampling: Sampling,
}

impl<'a> Sampler<'a> {
    /// `None` if its image has not been decoded.
    pub fn new(texture: &Texture, images: &'a [Image]) -> Option<Self> {
        let image = images[texture.image].pixels.as_ref()?;
        let Transform { offset, rotation, scale } = texture.transform;
        let transform = Affine2::from_scale(Vec2::new(image.width() as f32, image.height() as f32))
            * Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
        Some(Self { image, transform, sampling: texture.sampling })
    }

    pub fn sample(&self, uv: Vec2) -> Vec4 {
        let at = self.transform.transform_point2(uv);
        let at = if at.is_finite() { at } else { Vec2::ZERO };
        if self.sampling.mag_filter == Some(NEAREST) {
            return self.texel(at.floor());
        }
        let corner = (at - 0.5).floor();
        let across = at - 0.5 - corner;
        let row = |corner: Vec2| self.texel(corner).lerp(self.texel(corner + Vec2::X), across.x);
        row(corner).lerp(row(corner + Vec2::Y), across.y)
    }

    fn texel(&self, at: Vec2) -> Vec4 {
        let wrap = |at: f32, size: u32, mode| {
            let (at, size) = (at as i64, i64::from(size));
            let wrapped = match mode {
                Some(CLAMP_TO_EDGE) => at.clamp(0, size - 1),
                Some(MIRRORED_REPEAT) => {
                    at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size))
                }
                _ => at.rem_euclid(size),
            };
            wrapped as u32
        };
        let x = wrap(at.x, self.image.width(), self.sampling.wrap_s);
        let y = wrap(at.y, self.image.height(), self.sampling.wrap_t);
        let [r, g, b, a] = self.image[(x, y)].0.map(|byte| LINEAR[usize::from(byte)]);
        Vec4::new(r.x, g.x, b.x, a.w)
    }
}
