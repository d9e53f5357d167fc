//! Emission in an unlit material, which has only a texture times a vertex colour.
//!
//! With no texture, emission is added to the vertex colours. Otherwise the texture becomes the
//! surface in full light with its emission, and a vertex's colour is the fraction of that which it
//! shows. That is exact at the vertices.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4};
use image::{ImageFormat, RgbaImage};

use crate::color;
use crate::model::{Material, Model};
use crate::paint::{self, Paint};
use crate::texture::{Image, Sampler, Texture, Transform};

pub fn needs_merging(material: &Material) -> bool {
    material.emissive != Vec3::ZERO && material.textures().next().is_some()
}

/// Leaves out any emissive texture that lies otherwise than its material's other texture.
pub fn drop_unmergeable(model: &mut Model) {
    for material in &mut model.materials {
        if let (Some(base), Some(glow)) = (material.texture, material.emissive_texture)
            && (base.uv_set, base.transform) != (glow.uv_set, glow.transform)
        {
            (material.emissive, material.emissive_texture) = (Vec3::ZERO, None);
            model.unused.insert("emissive textures with coordinates of their own".into());
        }
    }
}

fn full_light(material: &Material) -> Vec4 {
    material.diffuse.min(Vec4::ONE).with_w(1.0)
}

pub fn vertex_color(light: Vec4, vertex: usize, material: &Material, paint: &Paint<'_>) -> Vec4 {
    let at = |uvs: &[Vec2]| uvs[vertex];
    if !needs_merging(material) {
        return paint::combine(light, Vec4::ONE, material.emissive, Vec4::ONE);
    }
    if !paint.is_textured() {
        return paint.apply(light, at);
    }
    let full = full_light(material);
    let (shown, merged) = (paint.apply(light, at), paint.apply(full, at));
    // Where the texel is black any colour is right, so take the one that suits the texels around it.
    let fraction = Vec4::select(
        merged.cmpgt(Vec4::splat(1e-3)),
        shown / merged,
        (light + 1e-6) / (full + 1e-6),
    );
    fraction.with_w(light.w).clamp(Vec4::ZERO, Vec4::ONE)
}

pub fn merge_textures(model: &mut Model) -> Result<()> {
    let largest = |material: &Material, images: &[Image]| {
        material
            .textures()
            .copied()
            .max_by_key(|texture| images[texture.image].area())
            .filter(|_| needs_merging(material))
    };
    let sources = model.materials.iter().filter_map(|material| largest(material, &model.images));
    paint::check_pixels(sources.map(|texture| model.images[texture.image].area()).sum())?;

    for material in &mut model.materials {
        let Some(texture) = largest(material, &model.images) else { continue };
        let [base, glow] = [material.texture, material.emissive_texture].map(|map| {
            Sampler::new(&Texture { transform: Transform::default(), ..map? }, &model.images)
        });
        let (width, height) = model.images[texture.image].size;
        let mut pixels = RgbaImage::new(width, height);
        for (y, row) in pixels.chunks_mut(4 * width as usize).enumerate() {
            let texel = |x| {
                let uv =
                    (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
                let [base, glow] =
                    [&base, &glow].map(|map| map.as_ref().map_or(Vec4::ONE, |map| map.sample(uv)));
                paint::combine(full_light(material), base, material.emissive, glow)
            };
            row.copy_from_slice(
                color::encode(&Vec::from_iter((0..width).map(texel))).as_flattened(),
            );
        }
        material.texture = Some(Texture { image: model.images.len(), ..texture });
        model.images.push(Image::new("a merged texture", Arc::new(png(&pixels)?))?);
    }
    Ok(())
}

pub fn png(pixels: &RgbaImage) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    pixels.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}
