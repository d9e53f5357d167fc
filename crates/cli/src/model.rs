//! A model, whatever file it came from.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::{DMat4, DVec3, Vec2, Vec3, Vec4};

use crate::hierarchy::Hierarchy;
use crate::texture::{Image, Texture};

/// Those after these are only counted.
const MOST_WARNINGS: usize = 20;

/// A thing this many times its size from the origin would lose too many of an f32's digits.
pub const FAR: f64 = 16.0;

#[derive(Default)]
pub struct Model {
    pub parts: Vec<Part>,
    pub instances: Vec<Instance>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// Each with the world matrix of its node.
    pub lights: Vec<(vertexlight::gltf::Light, DMat4)>,
    pub camera: Option<(Lens, DMat4)>,
    pub hierarchy: Hierarchy,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What the file holds that is neither drawn nor baked.
    pub unused: BTreeSet<String>,
    /// What has been applied to the vertices, so that a bake no longer has it.
    pub applied: BTreeSet<&'static str>,
    pub warnings: Vec<String>,
    pub further_warnings: usize,
}

impl Model {
    pub fn part(&self, instance: &Instance) -> &Part {
        &self.parts[instance.part]
    }

    pub fn material(&self, instance: &Instance) -> &Material {
        &self.materials[self.part(instance).material]
    }

    /// Returns its index.
    pub fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() == MOST_WARNINGS {
            self.further_warnings += 1;
        } else if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Counting each instance.
    pub fn vertex_count(&self) -> usize {
        self.instances.iter().map(|instance| self.part(instance).positions.len()).sum()
    }

    /// Counting each instance.
    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|instance| self.part(instance).triangles.len()).sum()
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
    /// What the positions are measured from. Each instance's matrices include it.
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Sets of texture coordinates, with v downwards.
    pub uvs: Vec<Vec<Vec2>>,
    /// Anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
}

impl Part {
    /// A part that has only these vertices, and no triangles yet.
    pub fn select(&self, vertices: &[u32]) -> Self {
        fn select<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
            let vertices = if values.is_empty() { &[] } else { vertices };
            vertices.iter().map(|&vertex| values[vertex as usize]).collect()
        }
        Self {
            positions: select(&self.positions, vertices),
            normals: select(&self.normals, vertices),
            colors: select(&self.colors, vertices),
            uvs: self.uvs.iter().map(|set| select(set, vertices)).collect(),
            triangles: Vec::new(),
            ..*self
        }
    }

    /// For each vertex, a number that it shares with all others at the same point. They count from 0.
    pub fn points(&self) -> Vec<u32> {
        let mut known = rustc_hash::FxHashMap::default();
        let point = |&position: &Vec3| {
            let next = known.len() as u32;
            *known.entry(point_bits(position)).or_insert(next)
        };
        self.positions.iter().map(point).collect()
    }
}

/// The same for −0 as for +0.
pub fn point_bits(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

pub struct Instance {
    pub part: usize,
    /// Its index in the hierarchy.
    pub node: usize,
    /// From the part to its node.
    pub local: DMat4,
    /// From the part to the world.
    pub world: DMat4,
}

impl Instance {
    pub fn is_mirrored(&self) -> bool {
        self.world.determinant() < 0.0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Opaque from this alpha up, and otherwise absent.
    Mask(f32),
    Blend,
}

#[derive(Clone)]
pub struct Material {
    pub name: Option<String>,
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub emissive: Vec3,
    pub shininess: f32,
    /// It multiplies the light.
    pub texture: Option<Texture>,
    /// It multiplies `emissive`, which is added after that.
    pub emissive_texture: Option<Texture>,
    pub alpha: Alpha,
    /// Its colours already hold their light.
    pub unlit: bool,
    pub double_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: None,
            diffuse: Vec4::new(0.7, 0.7, 0.7, 1.0),
            specular: Vec3::splat(0.25),
            emissive: Vec3::ZERO,
            shininess: 40.0,
            texture: None,
            emissive_texture: None,
            alpha: Alpha::Opaque,
            unlit: false,
            double_sided: true,
        }
    }
}

impl Material {
    /// For a part whose file names none. It is white if the part has colours of its own.
    pub fn plain(has_colors: bool) -> Self {
        let gray = Self::default();
        Self { diffuse: if has_colors { Vec4::ONE } else { gray.diffuse }, ..gray }
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.texture.iter().chain(&self.emissive_texture)
    }
}

/// A camera, apart from where it is.
#[derive(Clone, Copy)]
pub struct Lens {
    pub is_perspective: bool,
    /// Half the height of the view, which for a perspective lens is at the distance 1.
    pub half_height: f64,
    /// Width over height, if it has one of its own.
    pub aspect: Option<f64>,
    pub near: f64,
}

impl Lens {
    pub fn perspective(vertical_full_radians: f64) -> Self {
        let half_height = (vertical_full_radians / 2.0).tan();
        Self { is_perspective: true, half_height, aspect: None, near: 0.0 }
    }
}
