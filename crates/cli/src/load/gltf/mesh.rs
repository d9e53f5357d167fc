//! A primitive as a part, in the pose that its morph weights and its joints give it.

use anyhow::{Context, Result};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use serde::Deserialize;

use super::accessor::Accessor;
use super::document::{Document, item};
use super::primitive::{Opened, Primitive};
use crate::load::mesh::{self, Renumbering};
use crate::load::normals::{self, Smoothing};
use crate::model::{Model, Part};

/// More sets of texture coordinates or of joints than any engine takes.
const MOST_SETS: usize = 8;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Skin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

/// From a skinned mesh to the world, for each joint of a skin. `worlds` is by node.
pub fn joint_matrices(
    document: &Document<'_>,
    skin: usize,
    worlds: &[DMat4],
) -> Result<Vec<DMat4>> {
    let Skin { joints, inverse_bind_matrices } = item(&document.root.skins, "skin", skin)?;
    let binds = inverse_bind_matrices
        .map(|index| Accessor::new(document, index, &[16])?.covering(joints.len()));
    let binds = binds.transpose()?;
    let matrix = |(joint, &node): (usize, &usize)| {
        let world = worlds.get(node).with_context(|| {
            format!("skin {skin} uses node {node}, but there are {}", worlds.len())
        })?;
        Ok(*world
            * binds
                .as_ref()
                .map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_array(&binds.get(joint))))
    };
    joints.iter().enumerate().map(matrix).collect()
}

pub struct Pose<'a> {
    /// By morph target.
    pub weights: &'a [f64],
    pub joints: Option<&'a [DMat4]>,
}

/// It has only the vertices that it uses, since many primitives may share one large buffer.
pub fn read(
    document: &Document<'_>,
    primitive: &Primitive,
    pose: &Pose<'_>,
    renumbering: &mut Renumbering,
    model: &mut Model,
) -> Result<Part> {
    let opened = Opened::new(document, primitive)?;
    let count =
        opened.attribute("POSITION", &[3])?.map_or(Ok(0), |positions| positions.backed_count())?;
    let mut triangles = opened.triangles(count)?;
    let used = renumbering.apply(&mut triangles, count)?;
    let used = used.iter().map(|&vertex| vertex as usize);

    let attribute = |name: &str, widths: &[usize]| {
        opened.attribute(name, widths)?.map(|found| found.covering(count)).transpose()
    };
    let morphed = |name: &str, widths: &[usize]| -> Result<Option<Morphed<'_>>> {
        let Some(base) = attribute(name, widths)? else { return Ok(None) };
        let mut terms = vec![(1.0, base)];
        for (target, &weight) in
            primitive.targets.iter().zip(pose.weights).filter(|target| *target.1 != 0.0)
        {
            if let Some(&index) = target.get(name) {
                terms.push((weight, Accessor::new(document, index, widths)?.covering(count)?));
            }
        }
        Ok(Some(Morphed(terms)))
    };
    let vectors = |name| -> Result<Vec<DVec3>> {
        Ok(morphed(name, &[3])?
            .map_or(Vec::new(), |all| used.clone().map(|i| all.get(i).into()).collect()))
    };
    let (mut positions, mut normals) = (vectors("POSITION")?, vectors("NORMAL")?);

    if let Some(joints) = pose.joints {
        let mut sets = Vec::new();
        for set in 0..MOST_SETS {
            sets.extend(
                attribute(&format!("JOINTS_{set}"), &[4])?
                    .zip(attribute(&format!("WEIGHTS_{set}"), &[4])?),
            );
        }
        for (index, vertex) in used.clone().enumerate() {
            let matrix = blend(joints, &sets, vertex)?;
            positions[index] = matrix.transform_point3(positions[index]);
            if let Some(normal) = normals.get_mut(index) {
                // A flattened joint has no inverse, and the normal is then computed.
                *normal = DMat3::from_mat4(matrix).inverse().transpose() * *normal;
            }
        }
    }

    let mut part = Part { triangles, ..mesh::located(&positions) };
    part.normals = normals.iter().map(|normal| normal.normalize_or_zero().as_vec3()).collect();
    drop((positions, normals));
    if let Some(mut colors) = morphed("COLOR_0", &[3, 4])? {
        // Integer colours can only be normalised, though some files do not say so.
        colors.0[0].1.normalized = true;
        part.colors = used.clone().map(|i| DVec4::from(colors.get(i)).as_vec4()).collect();
    }
    while part.uvs.len() < MOST_SETS
        && let Some(uvs) = morphed(&format!("TEXCOORD_{}", part.uvs.len()), &[2])?
    {
        part.uvs.push(used.clone().map(|i| DVec2::from(uvs.get(i)).as_vec2()).collect());
    }
    let is_used = |name: &str| {
        ["POSITION", "NORMAL", "COLOR_0"].contains(&name)
            || ["TEXCOORD_", "JOINTS_", "WEIGHTS_"].iter().any(|set| name.starts_with(set))
    };
    model.unused.extend(primitive.attributes.keys().filter(|name| !is_used(name)).cloned());
    model.applied.extend((!primitive.targets.is_empty()).then_some("morph targets"));

    mesh::check(&part)?;
    normals::complete(&mut part, |_| Smoothing::Flat);
    Ok(part)
}

/// An attribute and then its morph targets, each with its weight.
struct Morphed<'a>(Vec<(f64, Accessor<'a>)>);

impl Morphed<'_> {
    fn get<const N: usize>(&self, vertex: usize) -> [f64; N] {
        let mut sum = self.0[0].1.get(vertex);
        for (weight, target) in &self.0[1..] {
            let changes = target.get::<N>(vertex).into_iter().take(target.width);
            sum.iter_mut().zip(changes).for_each(|(sum, change)| *sum += weight * change);
        }
        sum
    }
}

/// A vertex's matrix. `sets` has its joints and their weights, which need not add up to 1.
fn blend(joints: &[DMat4], sets: &[(Accessor<'_>, Accessor<'_>)], vertex: usize) -> Result<DMat4> {
    let (mut sum, mut total) = (DMat4::ZERO, 0.0);
    let pairs = sets.iter().flat_map(|(joints, weights)| {
        joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex))
    });
    for (joint, weight) in pairs.filter(|pair| pair.1 > 0.0) {
        let matrix = joints.get(joint as usize);
        sum += *matrix.with_context(|| {
            format!("a vertex uses joint {joint}, but there are {}", joints.len())
        })? * weight;
        total += weight;
    }
    Ok(if total > 0.0 { sum / total } else { DMat4::IDENTITY })
}
