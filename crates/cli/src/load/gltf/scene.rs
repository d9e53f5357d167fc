//! glTF's nodes, and the lights, cameras and instances on them.

use anyhow::{Context, Result, bail, ensure};
use glam::{DMat4, DVec4};
use serde_json::Value;
use vertexlight::gltf::{Light, LightType};

use super::accessor::Accessor;
use super::document::{Document, Root, item};
use super::material::{index, number, numbers};
use crate::hierarchy::{Hierarchy, Node, Scene, compose};
use crate::model::Lens;

/// Returns it with the world matrix of each node.
pub fn hierarchy(root: &Root<'_>) -> Result<(Hierarchy, Vec<DMat4>)> {
    let mut nodes: Vec<Node> =
        (0..root.nodes.len()).map(|i| item(&root.nodes, "node", i)).collect::<Result<_>>()?;
    for node in &mut nodes {
        node.camera.take_if(|camera| *camera >= root.cameras.len());
    }
    let (roots, worlds) = trees(&nodes)?;

    let mut scenes: Vec<Scene> =
        (0..root.scenes.len()).map(|i| item(&root.scenes, "scene", i)).collect::<Result<_>>()?;
    for scene in &mut scenes {
        scene.nodes.retain(|&node| node < nodes.len());
    }
    let named = root.scene.filter(|&scene| scene < scenes.len());
    let scene =
        named.or(scenes.iter().position(|scene| !scene.nodes.is_empty())).unwrap_or_else(|| {
            scenes.push(Scene { nodes: roots, ..Scene::default() });
            scenes.len() - 1
        });
    let mut cameras = root.cameras.clone();
    for camera in cameras.iter_mut().filter_map(Value::as_object_mut) {
        camera.remove("extensions");
    }
    let copyright = root.asset["copyright"].as_str().map(str::to_owned);
    Ok((
        Hierarchy { nodes, scenes, scene, cameras, copyright, extras: root.extras.clone() },
        worlds,
    ))
}

/// The nodes that have no parent and each node's world matrix, if all of them form trees.
fn trees(nodes: &[Node]) -> Result<(Vec<usize>, Vec<DMat4>)> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        ensure!(child < nodes.len(), "it uses node {child}, but there are {}", nodes.len());
        ensure!(
            !std::mem::replace(&mut has_parent[child], true),
            "node {child} has two parents, or is in a cycle"
        );
    }
    let roots = Vec::from_iter((0..nodes.len()).filter(|&node| !has_parent[node]));
    let (mut worlds, order) =
        (Vec::from_iter(nodes.iter().map(Node::local)), descendants(nodes, &roots));
    ensure!(order.len() == nodes.len(), "its nodes form a cycle");
    for parent in order {
        nodes[parent]
            .children
            .iter()
            .for_each(|&child| worlds[child] = worlds[parent] * worlds[child]);
    }
    Ok((roots, worlds))
}

/// These nodes and all under them, each once, with parents first.
pub fn descendants(nodes: &[Node], roots: &[usize]) -> Vec<usize> {
    let (mut stack, mut order) = (Vec::from_iter(roots.iter().rev().copied()), Vec::new());
    let mut is_listed = vec![false; nodes.len()];
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut is_listed[node], true) {
            order.push(node);
            stack.extend(nodes[node].children.iter().rev());
        }
    }
    order
}

pub fn check_affine(world: &DMat4) -> Result<()> {
    ensure!(world.as_mat4().is_finite(), "its transform is too large");
    ensure!(
        world.row(3).abs_diff_eq(DVec4::W, 1e-3),
        "its matrix is projective, or was written row by row"
    );
    Ok(())
}

/// Where a node's mesh is drawn, under `EXT_mesh_gpu_instancing` or else once.
pub struct Copies<'a> {
    pub count: usize,
    translations: Option<Accessor<'a>>,
    rotations: Option<Accessor<'a>>,
    scales: Option<Accessor<'a>>,
}

impl<'a> Copies<'a> {
    pub fn new(document: &'a Document<'_>, node: &Node) -> Result<Self> {
        let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
        let accessor = |name, width| {
            index(&attributes[name]).map(|i| Accessor::new(document, i, &[width])).transpose()
        };
        let (translations, rotations, scales) =
            (accessor("TRANSLATION", 3)?, accessor("ROTATION", 4)?, accessor("SCALE", 3)?);
        let shortest = [&translations, &rotations, &scales]
            .into_iter()
            .flatten()
            .min_by_key(|list| list.count);
        Ok(Self {
            count: shortest.map_or(Ok(1), Accessor::backed_count)?,
            translations,
            rotations,
            scales,
        })
    }

    /// From that copy to the node.
    pub fn local(&self, copy: usize) -> DMat4 {
        compose(
            self.translations.as_ref().map(|list| list.get(copy)),
            self.rotations.as_ref().map(|list| list.get(copy)),
            self.scales.as_ref().map(|list| list.get(copy)),
        )
    }
}

pub fn light(root: &Root<'_>, node: &Node) -> Option<Result<Light>> {
    let index = index(&node.extensions["KHR_lights_punctual"]["light"])?;
    let json = &root.extensions["KHR_lights_punctual"]["lights"][index];
    let light_type = match json["type"].as_str() {
        Some("directional") => Some(LightType::Directional),
        Some("point") => Some(LightType::Point),
        Some("spot") => Some(LightType::Spot),
        _ => None,
    };
    let light = light_type.map(Light::new).map(|default| Light {
        color: numbers(&json["color"], 1.0),
        intensity: number(&json["intensity"], default.intensity),
        range: Some(number(&json["range"], 0.0)),
        inner_cone_half_radians: number(
            &json["spot"]["innerConeAngle"],
            default.inner_cone_half_radians,
        ),
        outer_cone_half_radians: number(
            &json["spot"]["outerConeAngle"],
            default.outer_cone_half_radians,
        ),
        ..default
    });
    Some(light.with_context(|| format!("light {index} is missing, or has no known type")))
}

pub fn lens(camera: &Value) -> Result<Lens> {
    let kind = camera["type"].as_str().unwrap_or_default();
    let size = |name: &str| {
        camera[kind][name].as_f64().map(f64::abs).filter(|size| (1e-30..1e30).contains(size))
    };
    let lens =
        match (kind, size("yfov").filter(|&angle| angle < std::f64::consts::PI), size("ymag")) {
            ("perspective", Some(angle), _) => {
                Lens { aspect: size("aspectRatio"), ..Lens::perspective(angle) }
            }
            ("orthographic", _, Some(half_height)) => {
                let aspect = size("xmag").map(|half_width| half_width / half_height);
                Lens { is_perspective: false, half_height, aspect, near: 0.0 }
            }
            _ => bail!("its camera has no projection"),
        };
    Ok(Lens { near: size("znear").unwrap_or(0.0), ..lens })
}
