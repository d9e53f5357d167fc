//! Reading a model, and making it fit to draw.

mod files;
mod gltf;
mod gltf_mesh;
mod normals;
mod obj;
mod ply;
mod polygon;
mod stl;

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{DMat4, Vec3, Vec4};
use serde_json::json;

pub use self::ply::BAKED_COMMENT;
use crate::model::{Instance, Material, Model, Part};

/// The most triangles, and the most vertices, counting each instance.
pub const MAX_ELEMENTS: usize = 100_000_000;

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn model(path: &Path) -> Result<Model> {
    let attempt = || {
        let parse = match extension(path).as_str() {
            "gltf" | "glb" => gltf::parse,
            "obj" => obj::parse,
            "ply" => ply::parse,
            "stl" => stl::parse,
            _ => bail!("a model must end in .gltf, .glb, .obj, .ply or .stl"),
        };
        let mut model = Model::default();
        let bytes = files::read(path, &mut model)?;
        parse(bytes, path.parent().unwrap_or(path), &mut model)?;
        finish(model)
    };
    attempt().with_context(|| path.display().to_string())
}

/// A trefoil, coarse enough to show how shading per vertex differs from shading per pixel.
pub fn knot() -> Result<Model> {
    const RINGS: u32 = 96;
    const SIDES: u32 = 12;
    let center = |t: f32| {
        Vec3::new(
            t.sin() + 2.0 * (2.0 * t).sin(),
            t.cos() - 2.0 * (2.0 * t).cos(),
            -(3.0 * t).sin(),
        )
    };
    let mut part = Part::default();
    for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let (along, around) = (TAU * ring as f32 / RINGS as f32, TAU * side as f32 / SIDES as f32);
        let tangent = (center(along + 0.01) - center(along - 0.01)).normalize();
        let normal = tangent.cross(Vec3::Z).normalize().rotate_axis(tangent, around);
        part.positions.push(center(along) + 0.55 * normal);
        part.normals.push(normal);
        let at =
            |next_ring, next_side| (ring + next_ring) % RINGS * SIDES + (side + next_side) % SIDES;
        part.triangles.extend([[at(0, 0), at(0, 1), at(1, 1)], [at(0, 0), at(1, 1), at(1, 0)]]);
    }
    let material = Material {
        diffuse: Vec4::new(0.7, 0.17, 0.06, 1.0),
        specular: Vec3::splat(0.6),
        ..Material::default()
    };
    finish(Model { parts: vec![part], materials: vec![material], ..Model::default() })
}

/// Checks every part, gives it unit normals, and places the parts of a file that has no nodes.
fn finish(mut model: Model) -> Result<Model> {
    if model.hierarchy.is_null() {
        model.hierarchy = json!({ "nodes": [{}], "scenes": [{ "nodes": [0] }], "scene": 0 });
        model.instances = (0..model.parts.len())
            .map(|part| Instance { part, node: 0, world: DMat4::IDENTITY })
            .collect();
    }
    model.instances.retain(|instance| !model.parts[instance.part].triangles.is_empty());
    ensure!(!model.instances.is_empty(), "it has no triangles");
    let triangles: usize =
        model.instances.iter().map(|instance| model.part(instance).triangles.len()).sum();
    ensure!(
        triangles.max(model.vertex_count()) <= MAX_ELEMENTS,
        "it has more than {MAX_ELEMENTS} triangles or vertices"
    );

    for part in &mut model.parts {
        let len = part.positions.len();
        if let Some(index) =
            part.triangles.as_flattened().iter().find(|&&index| index as usize >= len)
        {
            bail!("a face uses vertex {index}, but there are {len}");
        }
        if let Some(position) = part.positions.iter().find(|position| !position.is_finite()) {
            bail!("a vertex is at {position}, which is not finite");
        }
        ensure!(part.colors.iter().all(|color| color.is_finite()), "a vertex colour is not finite");
        ensure!(
            part.uvs.iter().flatten().all(|uv| uv.is_finite()),
            "a texture coordinate is not finite"
        );
        normals::complete(part);
    }
    ensure!(
        model.world_positions().all(|position| position.as_vec3().is_finite()),
        "a node's transform is not finite, or is too large"
    );
    Ok(model)
}
