//! GLB: the same hierarchy, with unlit materials. Instances share all but their colours.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use glam::{DMat4, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{Colors, glow};
use crate::hierarchy::Node;
use crate::model::{Alpha, Model, Part};
use crate::texture::{Sampling, Texture, Transform};

// glTF's component types and buffer targets.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// The accessors of one side of a part.
#[derive(Clone)]
struct Geometry {
    positions: usize,
    normals: usize,
    uvs: Vec<usize>,
    indices: usize,
}

struct Writer<'a> {
    model: &'a Model,
    /// The top-level lists. Their items are text, which is far smaller than a tree of values.
    lists: BTreeMap<&'static str, Vec<Box<RawValue>>>,
    /// The binary chunk, in pieces that are each padded to four bytes.
    pieces: Vec<Cow<'a, [u8]>>,
    length: usize,
    has_transforms: bool,
    /// What has been written, by its index in the model. A part's key says whether it is the back,
    /// and a material's whether it is textured and whether it has two sides.
    parts: FxHashMap<(usize, bool), Geometry>,
    materials: FxHashMap<(usize, bool, bool), usize>,
    images: FxHashMap<usize, usize>,
}

pub fn write(model: &Model, colors: &[Colors], file: &mut dyn Write) -> Result<()> {
    let mut writer = Writer {
        model,
        lists: BTreeMap::new(),
        pieces: Vec::new(),
        length: 0,
        has_transforms: false,
        parts: FxHashMap::default(),
        materials: FxHashMap::default(),
        images: FxHashMap::default(),
    };
    let nodes = writer.nodes(colors)?;
    let hierarchy = &model.hierarchy;
    nodes.iter().try_for_each(|node| writer.push("nodes", node).map(drop))?;
    hierarchy.scenes.iter().try_for_each(|scene| writer.push("scenes", scene).map(drop))?;
    hierarchy.cameras.iter().try_for_each(|camera| writer.push("cameras", camera).map(drop))?;
    writer.push("buffers", json!({ "byteLength": writer.length }))?;

    let mut asset = json!({ "version": "2.0", "generator": "vertexlight" });
    if let Some(copyright) = &hierarchy.copyright {
        asset["copyright"] = copyright.as_str().into();
    }
    let extensions =
        &["KHR_materials_unlit", "KHR_texture_transform"][..1 + usize::from(writer.has_transforms)];
    let mut root = BTreeMap::from([
        ("asset", to_raw_value(&asset)?),
        ("extensionsUsed", to_raw_value(extensions)?),
        ("scene", to_raw_value(&hierarchy.scene)?),
    ]);
    root.extend(hierarchy.extras.clone().map(|extras| ("extras", extras)));
    for (name, items) in writer.lists {
        root.insert(name, to_raw_value(&items)?);
    }
    let mut text = serde_json::to_vec(&root)?;
    text.resize(text.len().next_multiple_of(4), b' ');

    // Written piece by piece, so that the binary chunk is never whole in memory.
    let total = u32::try_from(28 + text.len() + writer.length)
        .context("it would pass GLB's limit of 4 GB")?;
    file.write_all(
        [
            *b"glTF",
            2_u32.to_le_bytes(),
            total.to_le_bytes(),
            (text.len() as u32).to_le_bytes(),
            *b"JSON",
        ]
        .as_flattened(),
    )?;
    file.write_all(&text)?;
    file.write_all([(writer.length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
    for piece in writer.pieces {
        file.write_all(&piece)?;
        file.write_all(&[0; 3][..piece.len().wrapping_neg() % 4])?;
    }
    Ok(())
}

impl<'a> Writer<'a> {
    /// Appends to a top-level list, and returns the index.
    fn push(&mut self, list: &'static str, item: impl Serialize) -> Result<usize> {
        let items = self.lists.entry(list).or_default();
        items.push(to_raw_value(&item)?);
        Ok(items.len() - 1)
    }

    /// The model's nodes with their new meshes. An instance that is offset from its node gets a
    /// child of that node.
    fn nodes(&mut self, colors: &[Colors]) -> Result<Vec<Node>> {
        let mut nodes = Vec::from_iter(
            self.model.hierarchy.nodes.iter().map(|node| Node { mesh: None, ..node.clone() }),
        );
        let mut colors = colors.iter();
        for alike in self.model.instances.chunk_by(|a, b| (a.node, a.local) == (b.node, b.local)) {
            let mut primitives = Vec::new();
            for (instance, Colors { front, back, .. }) in alike.iter().zip(&mut colors) {
                let material = self.material(&self.model.parts[instance.part], !back.is_empty())?;
                for (is_back, colors) in
                    [(false, front), (true, back)].into_iter().filter(|side| !side.1.is_empty())
                {
                    primitives.push(to_raw_value(&self.primitive(
                        instance.part,
                        is_back,
                        colors,
                        material,
                    )?)?);
                }
            }
            let mesh = Some(self.push("meshes", BTreeMap::from([("primitives", primitives)]))?);
            let (parent, local, child) = (alike[0].node, alike[0].local, nodes.len());
            if local == DMat4::IDENTITY && nodes[parent].mesh.is_none() {
                nodes[parent].mesh = mesh;
            } else {
                nodes[parent].children.push(child);
                nodes.push(Node {
                    mesh,
                    matrix: (local != DMat4::IDENTITY).then(|| local.to_cols_array()),
                    ..Node::default()
                });
            }
        }
        Ok(nodes)
    }

    fn view(&mut self, bytes: Cow<'a, [u8]>, target: Option<u32>) -> Result<usize> {
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.length += bytes.len().next_multiple_of(4);
        ensure!(u32::try_from(self.length).is_ok(), "it would pass GLB's limit of 4 GB");
        self.pieces.push(bytes);
        self.push("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, mut accessor: Value, values: Cow<'a, [T]>) -> Result<usize> {
        accessor["count"] = values.len().into();
        let bytes = match values {
            Cow::Borrowed(values) => bytemuck::cast_slice::<_, u8>(values).into(),
            Cow::Owned(values) => bytemuck::cast_slice::<_, u8>(&values).to_vec().into(),
        };
        let target = if accessor["type"] == "SCALAR" { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER };
        accessor["bufferView"] = self.view(bytes, Some(target))?.into();
        self.push("accessors", accessor)
    }

    fn primitive(
        &mut self,
        part: usize,
        is_back: bool,
        colors: &[Vec4],
        material: usize,
    ) -> Result<Value> {
        let Geometry { positions, normals, uvs, indices } = self.geometry(part, is_back)?;
        let shorts =
            colors.iter().map(|color| color.to_array().map(|c| (c * 65535.0 + 0.5) as u16));
        let accessor =
            json!({ "componentType": UNSIGNED_SHORT, "type": "VEC4", "normalized": true });
        let colors = self.accessor(accessor, shorts.collect())?;
        let mut attributes = json!({ "POSITION": positions, "NORMAL": normals, "COLOR_0": colors });
        for (set, uvs) in uvs.into_iter().enumerate() {
            attributes[format!("TEXCOORD_{set}")] = uvs.into();
        }
        Ok(json!({ "attributes": attributes, "indices": indices, "material": material }))
    }

    fn geometry(&mut self, index: usize, is_back: bool) -> Result<Geometry> {
        if let Some(written) = self.parts.get(&(index, is_back)) {
            return Ok(written.clone());
        }
        let (part, floats) =
            (&self.model.parts[index], |shape| json!({ "componentType": FLOAT, "type": shape }));
        let indices = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR" });
        let geometry = if is_back {
            Geometry {
                normals: self.accessor(
                    floats("VEC3"),
                    part.normals.iter().map(|&normal| -normal).collect(),
                )?,
                indices: self.accessor(
                    indices,
                    part.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).collect(),
                )?,
                ..self.geometry(index, false)?
            }
        } else {
            let mut positions = floats("VEC3");
            positions["min"] =
                json!(part.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
            positions["max"] =
                json!(part.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
            Geometry {
                positions: self.accessor(positions, (&part.positions).into())?,
                normals: self.accessor(floats("VEC3"), (&part.normals).into())?,
                uvs: part
                    .uvs
                    .iter()
                    .map(|set| self.accessor(floats("VEC2"), set.into()))
                    .collect::<Result<_>>()?,
                indices: self.accessor(indices, part.triangles.as_flattened().into())?,
            }
        };
        Ok(self.parts.entry((index, is_back)).or_insert(geometry).clone())
    }

    /// `has_back` says that the part's back is written as faces of its own.
    fn material(&mut self, part: &Part, has_back: bool) -> Result<usize> {
        let source = &self.model.materials[part.material];
        let texture = source.texture.filter(|texture| texture.uv_set < part.uvs.len());
        let double_sided = source.double_sided && !has_back;
        let key = (part.material, texture.is_some(), double_sided);
        if let Some(&written) = self.materials.get(&key) {
            return Ok(written);
        }
        let mut material = json!({
            "doubleSided": double_sided,
            "extensions": { "KHR_materials_unlit": {} },
            "pbrMetallicRoughness": { "metallicFactor": 0 },
        });
        if let Some(name) = &source.name {
            material["name"] = name.as_str().into();
        }
        match source.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            Alpha::Blend => material["alphaMode"] = "BLEND".into(),
        }
        if let Some(texture) = texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(&texture)?;
        }
        let index = self.push("materials", material)?;
        Ok(*self.materials.entry(key).or_insert(index))
    }

    fn texture(&mut self, source: &Texture) -> Result<Value> {
        let mut texture = json!({ "source": self.image(source.image)? });
        if source.sampling != Sampling::default() {
            texture["sampler"] = self.push("samplers", source.sampling)?.into();
        }
        let mut info =
            json!({ "index": self.push("textures", texture)?, "texCoord": source.uv_set });
        if source.transform != Transform::default() {
            info["extensions"] = json!({ "KHR_texture_transform": source.transform });
            self.has_transforms = true;
        }
        Ok(info)
    }

    fn image(&mut self, index: usize) -> Result<usize> {
        if let Some(&written) = self.images.get(&index) {
            return Ok(written);
        }
        let image = &self.model.images[index];
        let (bytes, media_type) = match &image.pixels {
            Some(pixels) if !image.suits_gltf() => (glow::png(pixels)?.into(), "image/png"),
            _ => (image.file[..].into(), image.format.to_mime_type()),
        };
        let view = self.view(bytes, None)?;
        let written = self.push("images", json!({ "bufferView": view, "mimeType": media_type }))?;
        Ok(*self.images.entry(index).or_insert(written))
    }
}
