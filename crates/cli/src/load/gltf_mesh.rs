//! glTF's meshes. The parser trusts accessors, so each is checked before it is read.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Semantic};
use serde_json::Value;

use crate::model::{Model, Part};

/// The parser's own validation follows a position's accessor before it has checked the index.
pub fn check_indices(json: &Value) -> Result<()> {
    let count = json["accessors"].as_array().map_or(0, Vec::len) as u64;
    let primitives = json["meshes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|mesh| mesh["primitives"].as_array())
        .flatten();
    for index in primitives.filter_map(|primitive| primitive["attributes"]["POSITION"].as_u64()) {
        ensure!(index < count, "a mesh uses accessor {index}, but there are {count}");
    }
    Ok(())
}

pub fn view_bytes<'a>(view: &gltf::buffer::View<'_>, buffers: &'a [Vec<u8>]) -> Result<&'a [u8]> {
    let bytes = buffers[view.buffer().index()]
        .get(view.offset()..view.offset().saturating_add(view.length()));
    bytes.with_context(|| format!("buffer view {} reaches past its buffer", view.index()))
}

/// Adds a part for each primitive of triangles, and returns their indices.
pub fn read(mesh: &gltf::Mesh<'_>, buffers: &[Vec<u8>], model: &mut Model) -> Result<Range<usize>> {
    let first = model.parts.len();
    for primitive in mesh.primitives() {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            model.unused.insert("points and lines".into());
            continue;
        }
        if primitive.morph_targets().len() > 0 {
            model.unused.insert("morph targets".into());
        }
        check_accessors(&primitive, buffers, model)?;
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
        let mut part = Part {
            positions: reader.read_positions().into_iter().flatten().map(Into::into).collect(),
            normals: reader.read_normals().into_iter().flatten().map(Into::into).collect(),
            colors: reader
                .read_colors(0)
                .into_iter()
                .flat_map(|colors| colors.into_rgba_f32())
                .map(Into::into)
                .collect(),
            uvs: (0..)
                .map_while(|set| reader.read_tex_coords(set))
                .map(|uvs| uvs.into_f32().map(Into::into).collect())
                .collect(),
            ..Part::default()
        };
        let indices: Vec<u32> = reader.read_indices().map_or_else(
            || (0..part.positions.len() as u32).collect(),
            |list| list.into_u32().collect(),
        );
        part.triangles = match primitive.mode() {
            Mode::TriangleStrip => indices
                .windows(3)
                .enumerate()
                .map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]])
                .collect(),
            Mode::TriangleFan => {
                indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]]).collect()
            }
            _ => indices.as_chunks().0.to_vec(),
        };
        // The last two are the defaults, for a part without colours and one with.
        part.material = primitive
            .material()
            .index()
            .unwrap_or(model.materials.len() - 1 - usize::from(part.colors.is_empty()));
        model.parts.push(part);
    }
    Ok(first..model.parts.len())
}

fn check_accessors(
    primitive: &gltf::Primitive<'_>,
    buffers: &[Vec<u8>],
    model: &mut Model,
) -> Result<()> {
    use DataType::{F32, U8, U16, U32};
    use Dimensions::{Scalar, Vec2, Vec3, Vec4};
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    for (semantic, accessor) in primitive.attributes() {
        let (types, shapes): (&[_], &[_]) = match semantic {
            Semantic::Positions | Semantic::Normals => (&[F32], &[Vec3]),
            Semantic::Colors(0) => (&[F32, U8, U16], &[Vec3, Vec4]),
            Semantic::TexCoords(_) => (&[F32, U8, U16], &[Vec2]),
            other => {
                model.unused.insert(other.to_string());
                continue;
            }
        };
        ensure!(
            accessor.count() == count,
            "{} has {} values for {count} vertices",
            semantic.to_string(),
            accessor.count()
        );
        check(&accessor, types, shapes, buffers)?;
    }
    primitive
        .indices()
        .map_or(Ok(()), |indices| check(&indices, &[U8, U16, U32], &[Scalar], buffers))
}

fn check(
    accessor: &Accessor<'_>,
    types: &[DataType],
    shapes: &[Dimensions],
    buffers: &[Vec<u8>],
) -> Result<()> {
    let (index, size) = (accessor.index(), accessor.size());
    ensure!(
        types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions()),
        "accessor {index} has the wrong type"
    );
    let fits = |view: gltf::buffer::View<'_>, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end = count
            .wrapping_sub(1)
            .saturating_mul(stride)
            .saturating_add(offset)
            .saturating_add(size);
        let len = view_bytes(&view, buffers)?.len();
        ensure!(
            stride >= size && end <= len,
            "accessor {index} claims {count} values, which its {len} bytes do not hold"
        );
        Ok(())
    };
    match accessor.view() {
        Some(view) => fits(view, accessor.offset(), accessor.count(), size)?,
        // All zeros but for its sparse values, so no data bounds its count.
        None => ensure!(
            (1..=buffers.iter().map(Vec::len).sum()).contains(&accessor.count()),
            "accessor {index} claims more values than the file holds"
        ),
    }
    if let Some(sparse) = accessor.sparse() {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())?;
        fits(values.view(), values.offset(), sparse.count(), size)?;
    }
    Ok(())
}
