//! From a file's faces to parts that are checked, have normals, and have one material each.

use anyhow::{Result, bail, ensure};
use glam::{DVec3, Vec3};

use super::normals::{self, Smoothing};
use super::polygon;
use crate::model::{FAR, Model, Part};

/// Faces that differ in any of these go to different parts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    /// Its index in the model.
    pub material: u32,
    pub has_uvs: bool,
    pub has_colors: bool,
}

/// All of a file that has no nodes. Normals are computed before it is split, so a change of
/// material makes no seam.
#[derive(Default)]
pub struct Mesh {
    pub whole: Part,
    /// By triangle.
    kinds: Vec<Kind>,
    smoothing: Vec<Smoothing>,
}

impl Mesh {
    pub fn new(whole: Part) -> Self {
        Self { whole, ..Self::default() }
    }

    pub fn add_face(&mut self, corners: &[u32], kind: Kind, smoothing: Smoothing) -> Result<()> {
        super::check_size(self.whole.triangles.len() + corners.len().saturating_sub(2))?;
        polygon::add(&mut self.whole, corners);
        self.kinds.resize(self.whole.triangles.len(), kind);
        self.smoothing.resize(self.whole.triangles.len(), smoothing);
        Ok(())
    }

    pub fn finish(self, model: &mut Model) -> Result<()> {
        let Self { mut whole, kinds, smoothing } = self;
        check(&whole)?;
        normals::rewind(&mut whole);
        normals::complete(&mut whole, |triangle| smoothing[triangle]);

        let mut order = Vec::from_iter(0..kinds.len() as u32);
        order.sort_by_key(|&triangle| kinds[triangle as usize]);
        let mut renumbering = Renumbering::default();
        for alike in order.chunk_by(|&a, &b| kinds[a as usize] == kinds[b as usize]) {
            let Kind { material, has_uvs, has_colors } = kinds[alike[0] as usize];
            let mut triangles = Vec::from_iter(alike.iter().map(|&i| whole.triangles[i as usize]));
            let mut part = whole.select(&renumbering.apply(&mut triangles, whole.positions.len())?);
            (part.triangles, part.material) = (triangles, material as usize);
            if !has_uvs {
                part.uvs = Vec::new();
            }
            if !has_colors {
                part.colors = Vec::new();
            }
            super::place(part, model);
        }
        Ok(())
    }
}

/// Gives triangles only the vertices that they use, at a cost that follows the triangles.
#[derive(Default)]
pub struct Renumbering {
    /// By old number: the new number plus one. All are 0 between calls.
    numbers: Vec<u32>,
}

impl Renumbering {
    /// Returns the old number of each new vertex.
    pub fn apply(&mut self, triangles: &mut [[u32; 3]], vertices: usize) -> Result<Vec<u32>> {
        check_corners(triangles, vertices)?;
        if self.numbers.len() < vertices {
            self.numbers = vec![0; vertices];
        }
        let mut used = Vec::new();
        for corner in triangles.as_flattened_mut() {
            let number = &mut self.numbers[*corner as usize];
            if *number == 0 {
                used.push(*corner);
                *number = used.len() as u32;
            }
            *corner = *number - 1;
        }
        used.iter().for_each(|&vertex| self.numbers[vertex as usize] = 0);
        Ok(used)
    }
}

/// A part with these positions. If most are far from the origin, as a map's are, it gets an origin
/// among them, so that they keep their precision as f32.
pub fn located(points: &[DVec3]) -> Part {
    let stride = points.len().div_ceil(64).max(1);
    let sample = Vec::from_iter(points.iter().step_by(stride).filter(|point| point.is_finite()));
    let mut origin = DVec3::ZERO;
    if let Some(&&middle) = sample.get(sample.len() / 2) {
        let near = sample.iter().filter(|point| FAR * point.distance(middle) < middle.length());
        if 4 * near.count() > 3 * sample.len() {
            origin = middle;
        }
    }
    let positions: Vec<Vec3> = points.iter().map(|point| (point - origin).as_vec3()).collect();
    Part { origin, positions, ..Part::default() }
}

pub fn check_corners(triangles: &[[u32; 3]], vertices: usize) -> Result<()> {
    match triangles.as_flattened().iter().find(|&&corner| corner as usize >= vertices) {
        Some(corner) => bail!("a face uses vertex {corner}, but there are {vertices}"),
        None => Ok(()),
    }
}

pub fn check(part: &Part) -> Result<()> {
    check_corners(&part.triangles, part.positions.len())?;
    if let Some(position) = part.positions.iter().find(|position| !position.is_finite()) {
        bail!("a vertex is at {position}, which is not finite");
    }
    ensure!(part.colors.iter().all(|color| color.is_finite()), "a vertex colour is not finite");
    ensure!(
        part.uvs.iter().flatten().all(|uv| uv.is_finite()),
        "a texture coordinate is not finite"
    );
    Ok(())
}
