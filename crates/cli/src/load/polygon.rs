//! Polygons, concave ones too, as triangles.

use glam::Vec3;

use crate::model::Part;

/// Adds a face with these corners, keeping its winding.
pub fn add(part: &mut Part, corners: &[u32]) {
    match *corners {
        [] | [_] | [_, _] => {}
        [a, b, c] => part.triangles.push([a, b, c]),
        _ => {
            let position = |&corner: &u32| {
                part.positions.get(corner as usize).copied().filter(|p| p.is_finite())
            };
            let Some(points) = corners.iter().map(position).collect::<Option<Vec<_>>>() else {
                // Kept as a fan, so that the usual checks name the bad corner.
                part.triangles
                    .extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
                return;
            };
            let from_first = |point: Vec3| point.as_dvec3() - points[0].as_dvec3();
            let area: glam::DVec3 =
                points.windows(2).map(|pair| from_first(pair[0]).cross(from_first(pair[1]))).sum();
            let normal = area.normalize_or(glam::DVec3::Z);
            let (u, v) = normal.any_orthonormal_pair();
            let mut indices = Vec::<u32>::new();
            earcut::Earcut::new().earcut(
                points.iter().map(|&p| [from_first(p).dot(u), from_first(p).dot(v)]),
                &[],
                &mut indices,
            );
            for mut triangle in indices.as_chunks::<3>().0.iter().copied() {
                // A triangle of a simple polygon winds as it does when its corners are in order.
                triangle.sort_unstable();
                part.triangles.push(triangle.map(|index| corners[index as usize]));
            }
        }
    }
}
