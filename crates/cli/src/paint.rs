//! What a material's textures make of the light on a part.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, Vec4};

use crate::model::{Material, Model, Part};
use crate::texture::{Image, Sampler, Texture};

/// The most pixels that all of a model's textures may take once they are decoded.
const MAX_PIXELS: u64 = 400_000_000;

pub fn check_pixels(pixels: u64) -> Result<()> {
    ensure!(
        pixels <= MAX_PIXELS,
        "its textures have {pixels} pixels, and the limit is {MAX_PIXELS}"
    );
    Ok(())
}

/// Decodes the textures that are wanted. One that is damaged is left out, with a warning.
pub fn decode(model: &mut Model, is_wanted: impl Fn(&Material, &Image) -> bool) -> Result<()> {
    let mut wanted = BTreeSet::new();
    for material in &model.materials {
        let images = material.textures().map(|texture| texture.image);
        wanted.extend(images.filter(|&image| is_wanted(material, &model.images[image])));
    }
    check_pixels(wanted.iter().map(|&image| model.images[image].area()).sum())?;
    wanted.retain(|&image| {
        let Err(error) = model.images[image].decode() else { return false };
        model.warn(format!("{}: {error}; the texture is left out", model.images[image].name));
        true
    });
    for material in &mut model.materials {
        let is_damaged = |texture: &mut Texture| wanted.contains(&texture.image);
        material.texture.take_if(is_damaged);
        if material.emissive_texture.take_if(is_damaged).is_some() {
            material.emissive = Vec3::ZERO;
        }
    }
    Ok(())
}

/// In each method, `at` picks a point's value from a set of the part's texture coordinates.
pub struct Paint<'a> {
    base: Option<(Sampler<'a>, &'a [Vec2])>,
    glow: Option<(Sampler<'a>, &'a [Vec2])>,
    emissive: Vec3,
}

impl<'a> Paint<'a> {
    pub fn new(model: &'a Model, part: &'a Part) -> Self {
        let material = &model.materials[part.material];
        let [base, glow] = [material.texture, material.emissive_texture].map(|texture| {
            Some((Sampler::new(&texture?, &model.images)?, &part.uvs.get(texture?.uv_set)?[..]))
        });
        // Without its texture, the factor would make the whole surface glow.
        let is_dark = material.emissive_texture.is_some() && glow.is_none();
        Self { base, glow, emissive: if is_dark { Vec3::ZERO } else { material.emissive } }
    }

    pub fn is_textured(&self) -> bool {
        self.base.is_some() || self.glow.is_some()
    }

    pub fn base(&self, at: impl Fn(&[Vec2]) -> Vec2) -> Vec4 {
        self.base.as_ref().map_or(Vec4::ONE, |(sampler, uvs)| sampler.sample(at(uvs)))
    }

    pub fn apply(&self, light: Vec4, at: impl Fn(&[Vec2]) -> Vec2) -> Vec4 {
        let glow = self.glow.as_ref().map_or(Vec4::ONE, |(sampler, uvs)| sampler.sample(at(uvs)));
        combine(light, self.base(at), self.emissive, glow)
    }
}

pub fn combine(light: Vec4, base: Vec4, emissive: Vec3, glow: Vec4) -> Vec4 {
    (light * base + emissive.extend(0.0) * glow).clamp(Vec4::ZERO, Vec4::ONE)
}
