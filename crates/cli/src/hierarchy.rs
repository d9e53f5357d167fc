//! The nodes, scenes and cameras that a bake carries over, as glTF has them.

use glam::{DMat4, DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub struct Hierarchy {
    pub nodes: Vec<Node>,
    pub scenes: Vec<Scene>,
    /// The scene that is drawn.
    pub scene: usize,
    pub cameras: Vec<Value>,
    pub copyright: Option<String>,
    pub extras: Option<Box<RawValue>>,
}

/// One node in one scene.
impl Default for Hierarchy {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            scenes: vec![Scene { nodes: vec![0], ..Scene::default() }],
            scene: 0,
            cameras: Vec::new(),
            copyright: None,
            extras: None,
        }
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Scene {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Box<RawValue>>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<[f64; 16]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Box<RawValue>>,
    #[serde(skip_serializing)]
    pub skin: Option<usize>,
    #[serde(skip_serializing)]
    pub weights: Option<Vec<f64>>,
    #[serde(skip_serializing)]
    pub extensions: Value,
}

impl Node {
    /// From itself to its parent.
    pub fn local(&self) -> DMat4 {
        match &self.matrix {
            Some(matrix) => DMat4::from_cols_array(matrix),
            None => compose(self.translation, self.rotation, self.scale),
        }
    }
}

pub fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DMat4 {
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        DQuat::from_vec4(rotation.map_or(DVec4::W, DVec4::from).normalize_or(DVec4::W)),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
