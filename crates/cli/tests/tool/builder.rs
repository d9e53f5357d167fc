//! Small glTF files.

use bytemuck::Pod;
use serde_json::{Value, json};

use crate::folder::Folder;

pub const SQUARE: [[f32; 3]; 6] = [
    [-1.0, -1.0, 0.0],
    [1.0, -1.0, 0.0],
    [1.0, 1.0, 0.0],
    [-1.0, -1.0, 0.0],
    [1.0, 1.0, 0.0],
    [-1.0, 1.0, 0.0],
];
pub const TRIANGLE: [[f32; 3]; 3] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];

/// One node, with one primitive of a white material.
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        });
        let mut gltf = Self { json, bytes: Vec::new() };
        gltf.attribute("POSITION", positions);
        gltf.attribute("TEXCOORD_0", &vec![[0.25_f32, 0.5]; positions.len()]);
        gltf
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items =
            if let Value::Array(items) = self.json[list].take() { items } else { Vec::new() };
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, rows: &[[T; N]]) -> usize {
        let codes = [("u8", 5121), ("i16", 5122), ("u32", 5125), ("f32", 5126)];
        let code = codes.iter().find(|code| code.0 == std::any::type_name::<T>()).unwrap().1;
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(bytemuck::cast_slice(rows.as_flattened()));
        self.push("accessors", json!({ "bufferView": view, "componentType": code, "type": shape, "count": rows.len() }))
    }

    pub fn attribute<T: Pod, const N: usize>(&mut self, name: &str, rows: &[[T; N]]) {
        self.primitive()["attributes"][name] = self.accessor(rows).into();
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    /// Returns what a material refers to it by.
    pub fn texture(&mut self, uri: &str) -> Value {
        let image = self.push("images", json!({ "uri": uri }));
        json!({ "index": self.push("textures", json!({ "source": image })) })
    }

    pub fn set_base_texture(&mut self, uri: &str) {
        self.material()["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(uri);
    }

    /// Its buffer goes beside it.
    pub fn save<'a>(&mut self, folder: &Folder, name: &'a str) -> &'a str {
        let buffer = format!("{name}.bin");
        self.json["buffers"] =
            json!([{ "uri": buffer.rsplit('/').next(), "byteLength": self.bytes.len() }]);
        folder.write(&buffer, &self.bytes).write(name, self.json.to_string());
        name
    }
}
