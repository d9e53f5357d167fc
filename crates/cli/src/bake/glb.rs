//! GLB: the same hierarchy, with unlit materials. Instances share all but their colours.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use anyhow::{Result, ensure};
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::model::{Image, Model, Part, Texture};

// glTF's component types and buffer targets.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

struct Writer<'a> {
    model: &'a Model,
    json: Value,
    binary: Vec<u8>,
    /// What has been written, by its index in the model.
    parts: BTreeMap<usize, Value>,
    materials: BTreeMap<(usize, bool), usize>,
    images: BTreeMap<usize, usize>,
}

pub fn write(model: &Model, colors: &[Vec<Vec4>], file: &mut dyn Write) -> Result<Vec<String>> {
    let mut json = model.hierarchy.clone();
    json["asset"]["version"] = "2.0".into();
    json["asset"]["generator"] = "vertexlight".into();
    json["extensionsUsed"] = json!(["KHR_materials_unlit"]);
    let mut writer = Writer {
        model,
        json,
        binary: Vec::new(),
        parts: BTreeMap::new(),
        materials: BTreeMap::new(),
        images: BTreeMap::new(),
    };

    let mut meshes = BTreeMap::<usize, Vec<Value>>::new();
    for (instance, colors) in model.instances.iter().zip(colors) {
        let mut primitive = writer.primitive(instance.part)?;
        let shorts: Vec<[u16; 4]> = colors
            .iter()
            .map(|color| color.to_array().map(|c| (c * 65535.0).round() as u16))
            .collect();
        let accessor =
            json!({ "componentType": UNSIGNED_SHORT, "type": "VEC4", "normalized": true });
        primitive["attributes"]["COLOR_0"] =
            writer.accessor(accessor, &shorts, ARRAY_BUFFER).into();
        meshes.entry(instance.node).or_default().push(primitive);
    }
    for (node, primitives) in meshes {
        writer.json["nodes"][node]["mesh"] =
            writer.push("meshes", json!({ "primitives": primitives })).into();
    }
    writer.json["buffers"] = json!([{ "byteLength": writer.binary.len() }]);

    let text = serde_json::to_vec(&writer.json)?;
    ensure!(
        text.len() + writer.binary.len() < u32::MAX as usize - 64,
        "it would pass GLB's limit of 4 GB"
    );
    // The length is worked out as it is written.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: text.into(), bin: Some(writer.binary.into()) }.to_writer(file)?;
    Ok(if model.lights.is_empty() { Vec::new() } else { vec!["lights".to_owned()] })
}

impl Writer<'_> {
    /// Appends to a top-level list, and returns the index.
    fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().expect("a list");
        items.push(item);
        items.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(
        &mut self,
        mut accessor: Value,
        values: &[T],
        target: u32,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        self.json["bufferViews"][view]["target"] = target.into();
        (accessor["bufferView"], accessor["count"]) = (view.into(), values.len().into());
        self.push("accessors", accessor)
    }

    /// All of a primitive but its colours.
    fn primitive(&mut self, index: usize) -> Result<Value> {
        if let Some(written) = self.parts.get(&index) {
            return Ok(written.clone());
        }
        let (part, floats) =
            (&self.model.parts[index], |shape| json!({ "componentType": FLOAT, "type": shape }));
        let mut positions = floats("VEC3");
        positions["min"] =
            json!(part.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
        positions["max"] =
            json!(part.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
        let mut attributes = json!({
            "POSITION": self.accessor(positions, &part.positions, ARRAY_BUFFER),
            "NORMAL": self.accessor(floats("VEC3"), &part.normals, ARRAY_BUFFER),
        });
        for (set, uvs) in part.uvs.iter().enumerate() {
            attributes[format!("TEXCOORD_{set}")] =
                self.accessor(floats("VEC2"), uvs, ARRAY_BUFFER).into();
        }
        let indices = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR" });
        let indices = self.accessor(indices, part.triangles.as_flattened(), ELEMENT_ARRAY_BUFFER);
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": self.material(part)? });
        self.parts.insert(index, primitive.clone());
        Ok(primitive)
    }

    fn material(&mut self, part: &Part) -> Result<usize> {
        let source = &self.model.materials[part.material];
        let texture = source.texture.as_ref().filter(|texture| texture.uv_set < part.uvs.len());
        let key = (part.material, texture.is_some());
        if let Some(&written) = self.materials.get(&key) {
            return Ok(written);
        }
        let mut material = source.kept.clone();
        material["doubleSided"] = source.double_sided.into();
        material["extensions"] = json!({ "KHR_materials_unlit": {} });
        material["pbrMetallicRoughness"] = json!({ "metallicFactor": 0 });
        if let Some(texture) = texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(texture)?;
        }
        let index = self.push("materials", material);
        self.materials.insert(key, index);
        Ok(index)
    }

    fn texture(&mut self, source: &Texture) -> Result<Value> {
        if !self.images.contains_key(&source.image) {
            let index = self.image(&self.model.images[source.image])?;
            self.images.insert(source.image, index);
        }
        let mut texture = json!({ "source": self.images[&source.image] });
        if !source.sampler.is_null() {
            texture["sampler"] = self.push("samplers", source.sampler.clone()).into();
        }
        let mut info =
            json!({ "index": self.push("textures", texture), "texCoord": source.uv_set });
        if !source.transform_json.is_null() {
            info["extensions"] = json!({ "KHR_texture_transform": source.transform_json });
            self.json["extensionsUsed"] = json!(["KHR_materials_unlit", "KHR_texture_transform"]);
        }
        Ok(info)
    }

    fn image(&mut self, image: &Image) -> Result<usize> {
        let (view, media_type) = match &image.encoded {
            Some((bytes, media_type)) => (self.view(bytes), *media_type),
            None => {
                let mut png = Cursor::new(Vec::new());
                image.pixels.write_to(&mut png, image::ImageFormat::Png)?;
                (self.view(png.get_ref()), "image/png")
            }
        };
        Ok(self.push("images", json!({ "bufferView": view, "mimeType": media_type })))
    }
}
