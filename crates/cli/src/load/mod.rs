//! Reading a model, and making it fit to draw.

mod files;
mod gltf;
mod mesh;
mod mtl;
mod normals;
mod obj;
mod ply;
mod polygon;
mod stl;
mod text;

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::{DMat4, Vec3, Vec4};

pub use self::files::Files;
pub use self::ply::BAKED_COMMENT;
use crate::model::{Instance, Material, Model, Part};

/// The most triangles, and the most vertices, counting each instance.
const MAX_ELEMENTS: usize = 100_000_000;

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// It may name files in its own folder, and in `allowed`.
pub fn model(path: &Path, allowed: &[PathBuf]) -> Result<Model> {
    let attempt = || parse(&extension(path), files::read(path)?, Files::new(path, allowed)?);
    attempt().with_context(|| path.display().to_string())
}

pub fn parse(extension: &str, bytes: Vec<u8>, files: Files) -> Result<Model> {
    let parse = match extension {
        "gltf" | "glb" => gltf::parse,
        "obj" => obj::parse,
        "ply" => ply::parse,
        "stl" => stl::parse,
        _ => bail!("a model must end in .gltf, .glb, .obj, .ply or .stl"),
    };
    let mut model = Model::default();
    parse(bytes, &files, &mut model)?;
    model.files = files.into_paths();
    finish(model)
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
    let mut model = Model { materials: vec![material], ..Model::default() };
    place(part, &mut model);
    finish(model)
}

/// Adds a part of a file that has no nodes.
fn place(part: Part, model: &mut Model) {
    let matrix = DMat4::from_translation(part.origin);
    model.instances.push(Instance {
        part: model.parts.len(),
        node: 0,
        local: matrix,
        world: matrix,
    });
    model.parts.push(part);
}

fn check_size(elements: usize) -> Result<()> {
    ensure!(elements <= MAX_ELEMENTS, "it has more than {MAX_ELEMENTS} triangles or vertices");
    Ok(())
}

fn finish(mut model: Model) -> Result<Model> {
    model.instances.retain(|instance| !model.parts[instance.part].triangles.is_empty());
    if model.instances.is_empty() {
        match (model.warnings.first(), model.unused.first()) {
            (Some(warning), _) => bail!("it has no triangles: {warning}"),
            (None, Some(unused)) => bail!("it has no triangles, and {unused} are not drawn"),
            (None, None) => bail!("it has no triangles"),
        }
    }
    check_size(model.triangle_count().max(model.vertex_count()))?;
    ensure!(
        model.world_positions().all(|position| position.as_vec3().is_finite()),
        "a node's transform is not finite, or is too large"
    );
    Ok(model)
}
