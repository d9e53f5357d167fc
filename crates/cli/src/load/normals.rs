//! Normals for the meshes that lack them.

use glam::{DVec3, Vec3};

use crate::model::Part;

/// A face joins only the latest patches around its point, so that a huge fan takes linear time.
const MOST_PATCHES: usize = 64;

/// Which of its neighbours a face shares normals with. They must have the same value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothing {
    /// Those in its plane.
    Flat,
    /// Those that meet it at less than 35°.
    ByAngle,
    /// All of this group.
    Group(u32),
}

impl Smoothing {
    fn least_cosine(self) -> f32 {
        match self {
            Self::Flat => 0.999_999,
            Self::ByAngle => 0.82,
            // The two sides of a sheet would cancel.
            Self::Group(_) => -0.99,
        }
    }
}

fn face_normal(positions: &[Vec3], triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].as_dvec3());
    (b - a).cross(c - a).normalize_or_zero()
}

/// Reverses each triangle that is plainly wound against its normals, as in many files whose format
/// has no rule for that.
pub fn rewind(part: &mut Part) {
    if part.normals.is_empty() {
        return;
    }
    for triangle in &mut part.triangles {
        let given: DVec3 = triangle.iter().map(|&i| part.normals[i as usize].as_dvec3()).sum();
        if face_normal(&part.positions, *triangle).dot(given) < -0.25 * given.length() {
            triangle.swap(1, 2);
        }
    }
}

/// Makes the normals unit, and computes those that are missing, zero or not finite.
pub fn complete(part: &mut Part, smoothing: impl Fn(usize) -> Smoothing) {
    for normal in &mut part.normals {
        *normal = normal.as_dvec3().normalize_or_zero().as_vec3();
    }
    if part.normals.is_empty() || part.normals.contains(&Vec3::ZERO) {
        compute(part, smoothing);
    }
}

/// Gathers the faces around each point into smooth patches, and gives each patch its own vertices.
fn compute(part: &mut Part, smoothing: impl Fn(usize) -> Smoothing) {
    let face_normal = |&triangle: &[u32; 3]| face_normal(&part.positions, triangle).as_vec3();
    let face_normals: Vec<_> = part.triangles.iter().map(face_normal).collect();
    let (starts, mut corners) = corners_by_point(part);
    let (mut triangles, given) =
        (std::mem::take(&mut part.triangles), std::mem::take(&mut part.normals));
    let given = |vertex: u32| given.get(vertex as usize).filter(|normal| **normal != Vec3::ZERO);
    let is_bare = part.colors.is_empty() && part.uvs.is_empty();
    let smoothing = |corner: u32| smoothing(corner as usize / 3);

    let (mut originals, mut normals) = (Vec::new(), Vec::new());
    let (mut patches, mut members) = (Vec::<Vec3>::new(), Vec::new());
    let vertices = triangles.as_flattened_mut();
    for range in starts.windows(2) {
        let around = &mut corners[range[0] as usize..range[1] as usize];
        around.sort_by_key(|&corner| smoothing(corner));
        for alike in around.chunk_by(|&a, &b| smoothing(a) == smoothing(b)) {
            let least_cosine = smoothing(alike[0]).least_cosine();
            patches.clear();
            members.clear();
            for &corner in alike {
                let (face, original) =
                    (face_normals[corner as usize / 3], vertices[corner as usize]);
                let joins = |&patch: &usize| {
                    face.dot(patches[patch])
                        >= least_cosine * patches[patch].length() * face.length()
                };
                let mut latest = patches.len().saturating_sub(MOST_PATCHES)..patches.len();
                let patch = latest.find(joins).unwrap_or(patches.len());
                patches.resize(patches.len().max(patch + 1), Vec3::ZERO);
                patches[patch] += face;
                // Vertices that differ in nothing else become one.
                let identity = (!is_bare || given(original).is_some()).then_some(original);
                members.push(((patch, identity), original, corner));
            }
            members.sort_unstable();
            for same in members.chunk_by(|a, b| a.0 == b.0) {
                let ((patch, _), original, _) = same[0];
                same.iter().for_each(|member| vertices[member.2 as usize] = originals.len() as u32);
                originals.push(original);
                normals
                    .push(given(original).copied().unwrap_or(patches[patch].normalize_or(Vec3::Z)));
            }
        }
    }
    *part = Part { normals, triangles, ..part.select(&originals) };
}

/// Where each point's corners start, and the corners of all triangles, grouped by point.
fn corners_by_point(part: &Part) -> (Vec<u32>, Vec<u32>) {
    let (points, vertices) = (part.points(), part.triangles.as_flattened());
    let mut starts = vec![0; points.iter().max().map_or(0, |&last| last as usize + 2)];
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
