//! Normals for the meshes that lack them.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::model::Part;

/// Faces that meet at more than 35° make a hard edge.
const SMOOTH_COSINE: f32 = 0.82;

/// Makes the normals unit. If any that a face uses is missing, zero or not finite, computes them.
pub fn complete(part: &mut Part) {
    part.normals
        .iter_mut()
        .for_each(|normal| *normal = normal.as_dvec3().normalize_or_zero().as_vec3());
    let given = |&vertex: &u32| {
        part.normals.get(vertex as usize).is_some_and(|normal| *normal != Vec3::ZERO)
    };
    if part.triangles.as_flattened().iter().all(given) {
        part.normals
            .iter_mut()
            .filter(|normal| **normal == Vec3::ZERO)
            .for_each(|unused| *unused = Vec3::Z);
    } else {
        compute(part);
    }
}

/// Smooths across the faces around each point, and splits a vertex where they make a hard edge.
fn compute(part: &mut Part) {
    let face_normal = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| part.positions[vertex as usize].as_dvec3());
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    };
    let face_normals: Vec<_> = part.triangles.iter().map(face_normal).collect();
    let (starts, corners) = corners_by_point(part);
    let plain = part.colors.is_empty() && part.uvs.is_empty();

    let (mut originals, mut normals) = (Vec::new(), Vec::new());
    let (mut patches, mut members) = (Vec::<Vec3>::new(), Vec::new());
    let vertices = part.triangles.as_flattened_mut();
    for around in starts.windows(2).map(|range| &corners[range[0] as usize..range[1] as usize]) {
        patches.clear();
        members.clear();
        for &corner in around {
            let (face, original) = (face_normals[corner as usize / 3], vertices[corner as usize]);
            let joins = |sum: &Vec3| face.dot(*sum) >= SMOOTH_COSINE * sum.length() * face.length();
            let patch = patches.iter().position(joins).unwrap_or_else(|| {
                patches.push(Vec3::ZERO);
                patches.len() - 1
            });
            patches[patch] += face;
            // Vertices that differ in nothing else become one.
            members.push((patch, if plain { 0 } else { original }, original, corner));
        }
        members.sort_unstable();
        for same in members.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (patch, _, original, _) = same[0];
            same.iter().for_each(|member| vertices[member.3 as usize] = originals.len() as u32);
            originals.push(original as usize);
            let given = part.normals.get(original as usize).filter(|normal| **normal != Vec3::ZERO);
            normals.push(given.copied().unwrap_or_else(|| patches[patch].normalize_or(Vec3::Z)));
        }
    }

    fn reorder<T: Copy>(values: &mut Vec<T>, originals: &[usize]) {
        if !values.is_empty() {
            *values = originals.iter().map(|&original| values[original]).collect();
        }
    }
    reorder(&mut part.positions, &originals);
    reorder(&mut part.colors, &originals);
    part.uvs.iter_mut().for_each(|set| reorder(set, &originals));
    part.normals = normals;
}

/// The corners of all triangles, grouped by where they are, and where each group starts.
fn corners_by_point(part: &Part) -> (Vec<u32>, Vec<u32>) {
    let mut known = FxHashMap::default();
    let point = |position: &Vec3| {
        // Adding 0 makes −0 the same point as +0.
        let next = known.len() as u32;
        *known.entry((*position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
    };
    let points: Vec<u32> = part.positions.iter().map(point).collect();
    let vertices = part.triangles.as_flattened();

    let mut starts = vec![0; known.len() + 1];
    vertices.iter().for_each(|&vertex| starts[points[vertex as usize] as usize] += 1);
    (1..starts.len()).for_each(|point| starts[point] += starts[point - 1]);
    let mut corners = vec![0; vertices.len()];
    for (corner, &vertex) in vertices.iter().enumerate().rev() {
        let start = &mut starts[points[vertex as usize] as usize];
        *start -= 1;
        corners[*start as usize] = corner as u32;
    }
    (starts, corners)
}
