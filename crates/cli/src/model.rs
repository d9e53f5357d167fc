//! A model, whatever file it came from.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::{Affine2, DMat4, DVec3, Vec2, Vec3, Vec4};
use serde_json::Value;

#[derive(Default)]
pub struct Model {
    pub parts: Vec<Part>,
    pub instances: Vec<Instance>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// Each with the world matrix of its node.
    pub lights: Vec<(vertexlight::gltf::Light, DMat4)>,
    pub camera: Option<(Projection, DMat4)>,
    /// The glTF properties that a bake carries over: nodes, scenes and cameras.
    pub hierarchy: Value,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What the file holds that is neither drawn nor baked.
    pub unused: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl Model {
    pub fn part(&self, instance: &Instance) -> &Part {
        &self.parts[instance.part]
    }

    pub fn material(&self, instance: &Instance) -> &Material {
        &self.materials[self.part(instance).material]
    }

    /// Counting each instance.
    pub fn vertex_count(&self) -> usize {
        self.instances.iter().map(|instance| self.part(instance).positions.len()).sum()
    }

    pub fn world_positions(&self) -> impl Iterator<Item = DVec3> {
        self.instances.iter().flat_map(|instance| {
            self.part(instance)
                .positions
                .iter()
                .map(|position| instance.world.transform_point3(position.as_dvec3()))
        })
    }
}

/// Triangles of one material. Each attribute is empty, or has one value per position.
#[derive(Default)]
pub struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Sets of texture coordinates, with v downwards.
    pub uvs: Vec<Vec<Vec2>>,
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
}

pub struct Instance {
    pub part: usize,
    /// Its index in `hierarchy`.
    pub node: usize,
    pub world: DMat4,
}

impl Instance {
    pub fn is_mirrored(&self) -> bool {
        self.world.determinant() < 0.0
    }

    pub fn matrix(&self) -> [[f32; 4]; 4] {
        self.world.as_mat4().to_cols_array_2d()
    }
}

#[derive(Clone)]
pub struct Material {
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub emissive: Vec3,
    pub shininess: f32,
    pub texture: Option<Texture>,
    /// Its colours already hold their light.
    pub unlit: bool,
    pub double_sided: bool,
    /// The glTF properties that a bake carries over: its name and its alpha mode.
    pub kept: Value,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            diffuse: Vec4::new(0.7, 0.7, 0.7, 1.0),
            specular: Vec3::splat(0.25),
            emissive: Vec3::ZERO,
            shininess: 40.0,
            texture: None,
            unlit: false,
            double_sided: true,
            kept: serde_json::json!({}),
        }
    }
}

/// A base-colour texture.
#[derive(Clone)]
pub struct Texture {
    pub image: usize,
    pub uv_set: usize,
    pub transform: Affine2,
    /// As in glTF, or null.
    pub sampler: Value,
    /// glTF's `KHR_texture_transform`, or null.
    pub transform_json: Value,
}

impl Texture {
    pub fn new(image: usize) -> Self {
        Self {
            image,
            uv_set: 0,
            transform: Affine2::IDENTITY,
            sampler: Value::Null,
            transform_json: Value::Null,
        }
    }
}

pub struct Image {
    pub pixels: image::RgbaImage,
    /// The file and its media type, if glTF allows that type.
    pub encoded: Option<(Vec<u8>, &'static str)>,
}

#[derive(Clone, Copy)]
pub enum Projection {
    Perspective { vertical_full_radians: f64 },
    Orthographic { half_height: f64 },
}
