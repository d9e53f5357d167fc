//! Binary PLY: one mesh in world space, with sRGB colours.

use std::io::Write;

use anyhow::Result;
use glam::{Vec3, Vec4};
use vertexlight::{Input, Output, Transform};

use crate::color;
use crate::load::BAKED_COMMENT;
use crate::model::Model;

pub fn write(model: &Model, colors: &[Vec<Vec4>], file: &mut dyn Write) -> Result<Vec<String>> {
    let faces: usize =
        model.instances.iter().map(|instance| model.part(instance).triangles.len()).sum();
    writeln!(
        file,
        "ply\nformat binary_little_endian 1.0\ncomment {BAKED_COMMENT}\nelement vertex {}",
        model.vertex_count()
    )?;
    ["x", "y", "z", "nx", "ny", "nz"]
        .iter()
        .try_for_each(|name| writeln!(file, "property float {name}"))?;
    ["red", "green", "blue", "alpha"]
        .iter()
        .try_for_each(|name| writeln!(file, "property uchar {name}"))?;
    writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;

    for (instance, colors) in model.instances.iter().zip(colors) {
        let part = model.part(instance);
        let mut normals = vec![Vec3::ZERO; part.normals.len()];
        Transform::normals(&instance.matrix())?.apply(
            Input::packed(bytemuck::cast_slice(&part.normals)),
            Output::packed(bytemuck::cast_slice_mut(&mut normals)),
        )?;
        for ((position, normal), color) in
            part.positions.iter().zip(normals).zip(color::encode(colors))
        {
            file.write_all(bytemuck::bytes_of(&[
                instance.world.transform_point3(position.as_dvec3()).as_vec3(),
                normal,
            ]))?;
            file.write_all(&color)?;
        }
    }
    let mut first = 0;
    for instance in &model.instances {
        let (part, mirrored) = (model.part(instance), instance.is_mirrored());
        for &[a, b, c] in &part.triangles {
            file.write_all(&[3])?;
            file.write_all(bytemuck::bytes_of(
                &if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index),
            ))?;
        }
        first += part.positions.len() as u32;
    }

    let lost = [
        ("textures", !model.images.is_empty()),
        ("texture coordinates", model.parts.iter().any(|part| !part.uvs.is_empty())),
        ("the hierarchy", model.hierarchy["nodes"].as_array().is_some_and(|nodes| nodes.len() > 1)),
        ("cameras", model.camera.is_some()),
        ("lights", !model.lights.is_empty()),
    ];
    Ok(lost.into_iter().filter(|item| item.1).map(|item| item.0.to_owned()).collect())
}
