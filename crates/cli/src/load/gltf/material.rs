//! glTF's materials, as the nearest that a highlight comes to them, and their textures.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::document::{self, Document, item};
use crate::load::files;
use crate::model::{Alpha, Material, Model};
use crate::texture::{Texture, Transform};

/// The properties of a material that hold a texture which is drawn.
const DRAWN: [&str; 3] = ["baseColorTexture", "diffuseTexture", "emissiveTexture"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Image {
    uri: Option<String>,
    buffer_view: Option<usize>,
}

/// Reads each when it is first used, and remembers its index in the model.
#[derive(Default)]
pub struct Materials {
    /// By index in the file, or else by whether the part has colours.
    materials: FxHashMap<Result<usize, bool>, usize>,
    images: FxHashMap<usize, Option<usize>>,
    /// By buffer, offset and length.
    embedded: FxHashMap<[usize; 3], Option<usize>>,
}

impl Materials {
    pub fn get(
        &mut self,
        document: &Document<'_>,
        index: Option<usize>,
        has_colors: bool,
        model: &mut Model,
    ) -> Result<usize> {
        let key = index.ok_or(has_colors);
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        let material = match index {
            Some(index) => {
                self.material(document, &item(&document.root.materials, "material", index)?, model)
            }
            None => Material { double_sided: false, ..Material::plain(has_colors) },
        };
        Ok(*self.materials.entry(key).or_insert(model.add_material(material)))
    }

    fn material(&mut self, document: &Document<'_>, json: &Value, model: &mut Model) -> Material {
        let (extensions, metallic) = (&json["extensions"], &json["pbrMetallicRoughness"]);
        let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
        let maps = [json, metallic, glossy]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|object| object.keys());
        model.unused.extend(
            maps.filter(|key| key.ends_with("Texture") && !DRAWN.contains(&key.as_str())).cloned(),
        );

        let (diffuse, map, reflectance, roughness);
        if glossy.is_object() {
            (diffuse, map) =
                (Vec4::from(numbers(&glossy["diffuseFactor"], 1.0)), &glossy["diffuseTexture"]);
            reflectance = Vec3::from(numbers(&glossy["specularFactor"], 1.0));
            roughness = 1.0 - number(&glossy["glossinessFactor"], 1.0);
        } else {
            (diffuse, map) = (
                Vec4::from(numbers(&metallic["baseColorFactor"], 1.0)),
                &metallic["baseColorTexture"],
            );
            reflectance = Vec3::splat(0.5)
                .lerp(diffuse.truncate(), number(&metallic["metallicFactor"], 1.0).min(1.0));
            roughness = number(&metallic["roughnessFactor"], 1.0);
        }
        let (roughness, unlit) =
            (roughness.clamp(0.2, 1.0), extensions["KHR_materials_unlit"].is_object());

        let strength =
            number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
        let mut emissive =
            Vec3::from(numbers(&json["emissiveFactor"], 0.0)) * if unlit { 0.0 } else { strength };
        let glow =
            Some(&json["emissiveTexture"]).filter(|map| map.is_object() && emissive != Vec3::ZERO);
        let emissive_texture = glow.and_then(|map| self.texture(document, map, model));
        if glow.is_some() && emissive_texture.is_none() {
            emissive = Vec3::ZERO;
        }
        Material {
            name: json["name"].as_str().map(str::to_owned),
            diffuse,
            specular: reflectance * (1.0 - roughness),
            emissive,
            shininess: (2.0 / roughness.powi(4) - 2.0).max(1.0),
            texture: self.texture(document, map, model),
            emissive_texture,
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&json["alphaCutoff"], 0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            unlit,
            double_sided: json["doubleSided"] == true,
        }
    }

    /// If it cannot be had, the model gets a warning.
    fn texture(
        &mut self,
        document: &Document<'_>,
        info: &Value,
        model: &mut Model,
    ) -> Option<Texture> {
        let (root, texture) = (&document.root, index(&info["index"])?);
        let mut attempt = || -> Result<Option<Texture>> {
            let json: Value = item(&root.textures, "texture", texture)?;
            let source =
                index(&json["source"]).or(index(&json["extensions"]["EXT_texture_webp"]["source"]));
            let image = self.image(
                document,
                source.context("it has no image of a kind that can be read")?,
                model,
            )?;
            let sampling = index(&json["sampler"])
                .map(|sampler| item(&root.samplers, "sampler", sampler))
                .transpose()?;
            let moved = &info["extensions"]["KHR_texture_transform"];
            Ok(image.map(|image| Texture {
                image,
                uv_set: index(&moved["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0),
                transform: Transform::deserialize(moved).unwrap_or_default(),
                sampling: sampling.unwrap_or_default(),
            }))
        };
        attempt().unwrap_or_else(|error| {
            model.warn(format!("texture {texture}: {error:#}; it is left out"));
            None
        })
    }

    fn image(
        &mut self,
        document: &Document<'_>,
        index: usize,
        model: &mut Model,
    ) -> Result<Option<usize>> {
        if let Some(&known) = self.images.get(&index) {
            return Ok(known);
        }
        let (Image { uri, buffer_view }, name) =
            (item(&document.root.images, "image", index)?, format!("image {index}"));
        let image = if let Some(view) = buffer_view {
            let (bytes, view) = document.view(view)?;
            let place = [view.buffer, view.byte_offset, view.byte_length];
            *self
                .embedded
                .entry(place)
                .or_insert_with(|| files::add_image(&name, Ok(Arc::new(bytes.to_vec())), model))
        } else {
            let (uri, files) = (uri.context("its image has no source")?, document.files);
            match document::data(&uri) {
                Some(bytes) => files::add_image(&name, bytes, model),
                None => {
                    let name = document::file_name(&uri);
                    files.image(&name, files.locate(&files.folder(), &name), model)
                }
            }
        };
        Ok(*self.images.entry(index).or_insert(image))
    }
}

pub fn index(json: &Value) -> Option<usize> {
    json.as_u64()?.try_into().ok()
}

/// It is not negative, and small enough that the product of two is finite.
pub fn number(json: &Value, default: f32) -> f32 {
    json.as_f64().map_or(default, |number| number.clamp(0.0, 1e18) as f32)
}

pub fn numbers<const N: usize>(json: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&json[index], default))
}
