//! Binary PLY: one mesh in world space, with sRGB colours.

use std::io::Write;

use anyhow::Result;
use glam::Vec3;
use vertexlight::{Input, Output, Transform};

use super::Colors;
use crate::color;
use crate::load::BAKED_COMMENT;
use crate::model::{Alpha, Model};

/// `is_far` makes the positions doubles. Returns what it could not keep.
pub fn write(
    model: &Model,
    colors: &[Colors],
    is_far: bool,
    file: &mut dyn Write,
) -> Result<Vec<&'static str>> {
    let (faces, coordinate) = (model.triangle_count(), if is_far { "double" } else { "float" });
    writeln!(
        file,
        "ply\nformat binary_little_endian 1.0\ncomment {BAKED_COMMENT}\nelement vertex {}",
        model.vertex_count()
    )?;
    ["x", "y", "z"].iter().try_for_each(|name| writeln!(file, "property {coordinate} {name}"))?;
    ["nx", "ny", "nz"].iter().try_for_each(|name| writeln!(file, "property float {name}"))?;
    ["red", "green", "blue", "alpha"]
        .iter()
        .try_for_each(|name| writeln!(file, "property uchar {name}"))?;
    writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;

    for (instance, colors) in model.instances.iter().zip(colors) {
        let part = model.part(instance);
        let mut normals = vec![Vec3::ZERO; part.normals.len()];
        Transform::normals(&instance.world.as_mat4().to_cols_array_2d())?
            .apply(Input::vectors(&part.normals), Output::vectors(&mut normals))?;
        for (vertex, color) in color::encode(&colors.front).into_iter().enumerate() {
            let position = instance.world.transform_point3(part.positions[vertex].as_dvec3());
            if is_far {
                file.write_all(bytemuck::bytes_of(&position))?;
            } else {
                file.write_all(bytemuck::bytes_of(&position.as_vec3()))?;
            }
            let normal = if colors.is_turned(vertex) { -normals[vertex] } else { normals[vertex] };
            file.write_all(bytemuck::bytes_of(&normal))?;
            file.write_all(&color)?;
        }
    }
    let mut first = 0;
    for (instance, colors) in model.instances.iter().zip(colors) {
        let (part, mirrored) = (model.part(instance), instance.is_mirrored());
        for &[a, b, c] in &part.triangles {
            let corners =
                if mirrored == colors.is_turned(a as usize) { [a, b, c] } else { [a, c, b] };
            file.write_all(&[3])?;
            file.write_all(bytemuck::bytes_of(&corners.map(|index| first + index)))?;
        }
        first += part.positions.len() as u32;
    }

    let lost = [
        ("textures", !model.images.is_empty()),
        ("texture coordinates", model.parts.iter().any(|part| !part.uvs.is_empty())),
        ("the hierarchy", model.hierarchy.nodes.len() > 1),
        ("transparency", model.materials.iter().any(|material| material.alpha != Alpha::Opaque)),
        ("cameras", model.camera.is_some()),
    ];
    Ok(lost.into_iter().filter(|item| item.1).map(|item| item.0).collect())
}
