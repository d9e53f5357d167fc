//! glTF and GLB.

mod accessor;
mod document;
mod material;
mod mesh;
mod meshopt;
mod primitive;
mod scene;

use std::collections::hash_map::Entry;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DMat4;
use gltf::Glb;
use rustc_hash::FxHashMap;

use self::document::{Document, Root, item};
use self::material::Materials;
use self::mesh::{Mesh, Pose};
use self::scene::Copies;
use super::files::Files;
use super::mesh::Renumbering;
use crate::hierarchy::{Hierarchy, Node};
use crate::model::{Instance, Model};

/// The most times that parts may be placed.
const MAX_INSTANCES: usize = 2_000_000;

const SUPPORTED: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// An extension with one of these in its name moves no vertex, so a picture without it is near.
const HARMLESS: [&str; 6] = ["_material", "_texture", "_light", "_animation", "_xmp", "_audio"];

pub fn parse(bytes: Vec<u8>, files: &Files, model: &mut Model) -> Result<()> {
    let glb = bytes.starts_with(b"glTF").then(|| container(&bytes)).transpose()?;
    let (json, embedded) =
        glb.as_ref().map_or((&bytes[..], None), |glb| (&*glb.json, glb.bin.as_deref()));
    let text = encoding_rs::UTF_8.decode(json).0;
    let document = Document::new(text.trim_end_matches('\0'), embedded, files)?;
    check_extensions(&document.root, model)?;

    let (mut hierarchy, worlds) = scene::hierarchy(&document.root)?;
    let shown = scene::descendants(&hierarchy.nodes, &hierarchy.scenes[hierarchy.scene].nodes);
    let has_mesh = |node: &&Node| node.mesh.is_some();
    if shown.iter().map(|&node| &hierarchy.nodes[node]).filter(has_mesh).count()
        < hierarchy.nodes.iter().filter(has_mesh).count()
    {
        model.unused.insert("meshes outside the default scene".into());
    }
    let meshes = measure(&document, &hierarchy, &shown)?;
    let mut placer = Placer {
        document: &document,
        meshes: &meshes,
        worlds: &worlds,
        materials: Materials::default(),
        renumbering: Renumbering::default(),
        skins: FxHashMap::default(),
        parts: FxHashMap::default(),
        vertices: 0,
    };
    for node in shown {
        placer.place(node, &mut hierarchy, model).with_context(|| format!("node {node}"))?;
    }
    model.hierarchy = hierarchy;
    Ok(())
}

fn container(bytes: &[u8]) -> Result<Glb<'_>> {
    let claimed = bytes.get(8..12).map_or(u32::MAX, bytemuck::pod_read_unaligned) as usize;
    ensure!(
        (20..=bytes.len()).contains(&claimed),
        "it is truncated: its header claims {claimed} bytes, and it has {}",
        bytes.len()
    );
    Glb::from_slice(&bytes[..claimed])
        .map_err(|_| anyhow!("it is not GLB 2.0, or its chunks are damaged"))
}

fn check_extensions(root: &Root<'_>, model: &mut Model) -> Result<()> {
    let is_unknown = |name: &&String| !SUPPORTED.contains(&name.as_str());
    for name in root.extensions_required.iter().filter(is_unknown) {
        if !HARMLESS.iter().any(|kind| name.contains(kind)) {
            bail!("it requires the extension {name}, which is not supported");
        }
        model.warn(format!("it requires the extension {name}, and is drawn without it"));
    }
    model.unused.extend(root.extensions_used.iter().filter(is_unknown).cloned());
    model.unused.extend((!root.animations.is_empty()).then(|| "animations".into()));
    Ok(())
}

/// Parses the meshes that are shown, and checks the limits before any of their data is copied.
fn measure(
    document: &Document<'_>,
    hierarchy: &Hierarchy,
    shown: &[usize],
) -> Result<FxHashMap<usize, (Mesh, usize)>> {
    let (mut meshes, mut triangles, mut instances) = (FxHashMap::default(), 0_usize, 0_usize);
    for &node in shown {
        let Some(index) = hierarchy.nodes[node].mesh else { continue };
        if let Entry::Vacant(entry) = meshes.entry(index) {
            let (mesh, mut count): (Mesh, usize) = (item(&document.root.meshes, "mesh", index)?, 0);
            for primitive in mesh.primitives.iter().filter(|primitive| primitive.has_triangles()) {
                count = count.saturating_add(
                    primitive.triangle_count(document).with_context(|| format!("mesh {index}"))?,
                );
            }
            entry.insert((mesh, count));
        }
        let copies = Copies::new(document, &hierarchy.nodes[node])
            .with_context(|| format!("node {node}"))?
            .count
            .max(1);
        let (mesh, count) = &meshes[&index];
        triangles = triangles.saturating_add(count.saturating_mul(copies));
        instances = instances.saturating_add(mesh.primitives.len().max(1).saturating_mul(copies));
        super::check_size(triangles)?;
        ensure!(instances <= MAX_INSTANCES, "it places more than {MAX_INSTANCES} parts");
    }
    Ok(meshes)
}

/// A mesh, the bits of its morph weights, and its skin.
type PosedMesh = (usize, Vec<u64>, Option<usize>);

struct Placer<'a> {
    document: &'a Document<'a>,
    /// Each with its count of triangles.
    meshes: &'a FxHashMap<usize, (Mesh, usize)>,
    worlds: &'a [DMat4],
    materials: Materials,
    renumbering: Renumbering,
    skins: FxHashMap<usize, Vec<DMat4>>,
    parts: FxHashMap<PosedMesh, Range<usize>>,
    vertices: usize,
}

impl Placer<'_> {
    fn place(
        &mut self,
        mut index: usize,
        hierarchy: &mut Hierarchy,
        model: &mut Model,
    ) -> Result<()> {
        let (node, mut world) = (&hierarchy.nodes[index], self.worlds[index]);
        let mut left_out = |error| model.warn(format!("node {index}: {error}, and is left out"));
        let light = scene::light(&self.document.root, node)
            .and_then(|light| light.map_err(&mut left_out).ok());
        let lens = node
            .camera
            .and_then(|camera| scene::lens(&hierarchy.cameras[camera]).map_err(&mut left_out).ok());
        model.lights.extend(light.map(|light| (light, world)));
        model.camera = model.camera.or(lens.map(|lens| (lens, world)));

        let Some(mesh) = node.mesh else { return Ok(()) };
        let has_joints = self.meshes[&mesh]
            .0
            .primitives
            .iter()
            .any(|primitive| primitive.attributes.contains_key("JOINTS_0"));
        let skin = node.skin.filter(|_| has_joints);
        let parts = self.parts(mesh, node, skin, model).with_context(|| format!("mesh {mesh}"))?;
        let copies = Copies::new(self.document, node)?;
        if skin.is_some() {
            // Its joints have put it in the world, whatever its node says. So it gets a new root.
            model.applied.insert("skins");
            hierarchy.nodes.push(Node { name: node.name.clone(), ..Node::default() });
            (index, world) = (hierarchy.nodes.len() - 1, DMat4::IDENTITY);
            hierarchy.scenes[hierarchy.scene].nodes.push(index);
        }
        for copy in (0..copies.count).map(|copy| copies.local(copy)) {
            for part in parts.clone() {
                let local = copy * DMat4::from_translation(model.parts[part].origin);
                scene::check_affine(&world).and(scene::check_affine(&local))?;
                self.vertices += model.parts[part].positions.len();
                super::check_size(self.vertices)?;
                model.instances.push(Instance {
                    part,
                    node: index,
                    local,
                    world: affine(world) * local,
                });
            }
        }
        Ok(())
    }

    /// The indices of a mesh's parts in this node's pose. Nodes that pose it alike share them.
    fn parts(
        &mut self,
        index: usize,
        node: &Node,
        skin: Option<usize>,
        model: &mut Model,
    ) -> Result<Range<usize>> {
        let (document, mesh) = (self.document, &self.meshes[&index].0);
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let key =
            (index, node.weights.iter().flatten().map(|weight| weight.to_bits()).collect(), skin);
        if let Some(known) = self.parts.get(&key) {
            return Ok(known.clone());
        }
        if let Some(skin) = skin
            && let Entry::Vacant(entry) = self.skins.entry(skin)
        {
            entry.insert(mesh::joint_matrices(document, skin, self.worlds)?);
        }
        let (first, pose) =
            (model.parts.len(), Pose { weights, joints: skin.map(|skin| &self.skins[&skin][..]) });
        for primitive in &mesh.primitives {
            if !primitive.has_triangles() {
                model.unused.insert("points and lines".into());
                continue;
            }
            let mut part = mesh::read(document, primitive, &pose, &mut self.renumbering, model)?;
            part.material =
                self.materials.get(document, primitive.material, !part.colors.is_empty(), model)?;
            model.parts.push(part);
        }
        Ok(self.parts.entry(key).or_insert(first..model.parts.len()).clone())
    }
}

/// Without the rounding in its bottom row.
fn affine(matrix: DMat4) -> DMat4 {
    glam::DAffine3::from_mat4(matrix).into()
}
