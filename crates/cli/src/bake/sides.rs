//! Which sides of two-sided faces show. A render lights the side that it sees, and a vertex colour
//! holds only one.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::camera::Camera;
use crate::model::{Instance, Model, Part, point_bits};
use crate::render::raster::Projected;

/// The samples along each side of the picture that is looked at. A fuzzer would spend all its time
/// on so many.
const SIZE: usize = if cfg!(fuzzing) { 16 } else { 512 };

/// So many may show a hidden face, by rounding where it meets the outline.
const STRAY_SAMPLES: i32 = 4;

pub struct Sides<'a> {
    model: &'a Model,
    /// By instance, for each sample that sees it: a vertex of the face, and whether from behind.
    seen: FxHashMap<usize, Vec<(u32, bool)>>,
    /// By node: the [`rim`] of all its parts together. Only a GLB asks for them.
    rims: OnceCell<FxHashMap<usize, u64>>,
}

impl<'a> Sides<'a> {
    pub fn new(model: &'a Model, camera: &Camera) -> Result<Self> {
        let mut sides = Self { model, seen: FxHashMap::default(), rims: OnceCell::new() };
        if !model.instances.iter().any(|instance| sides.has_two(instance)) {
            return Ok(sides);
        }
        let projected = Projected::new(model, camera, [SIZE; 2])?;
        let bands: Vec<_> =
            (0..projected.bands()).into_par_iter().map(|band| projected.visible(band).1).collect();
        for hit in bands.iter().flatten() {
            sides
                .seen
                .entry(hit.instance as usize)
                .or_default()
                .push((hit.corners[0], hit.from_behind));
        }
        Ok(sides)
    }

    fn is_open(&self, node: usize) -> bool {
        let rims = self.rims.get_or_init(|| {
            let by_part: Vec<u64> = self.model.parts.par_iter().map(rim).collect();
            let mut by_node = FxHashMap::<usize, u64>::default();
            for instance in &self.model.instances {
                let sum = by_node.entry(instance.node).or_default();
                *sum = sum.wrapping_add(by_part[instance.part]);
            }
            by_node
        });
        rims[&node] != 0
    }

    fn has_two(&self, instance: &Instance) -> bool {
        let material = self.model.material(instance);
        material.double_sided && !material.unlit
    }

    fn seen(&self, instance: usize) -> &[(u32, bool)] {
        self.seen.get(&instance).map_or(&[], Vec::as_slice)
    }

    /// Whether the camera sees more of an instance's back than rounding at its outline would show.
    fn is_seen_from_behind(&self, instance: usize) -> bool {
        let seen = self.seen(instance);
        1000 * seen.iter().filter(|sample| sample.1).count() > seen.len()
    }

    /// Whether an instance's back can be seen: it is open, or inside out, or around the camera.
    pub fn shows_back(&self, index: usize) -> bool {
        let instance = &self.model.instances[index];
        self.has_two(instance) && (self.is_open(instance.node) || self.is_seen_from_behind(index))
    }

    /// For a format that holds one side: whether each vertex should have its back's light. It is
    /// empty if none should. A smooth patch takes the side of it that the camera sees more of, and
    /// a patch that is out of sight follows the body that it belongs to.
    pub fn turned(&self, index: usize) -> Vec<bool> {
        let instance = &self.model.instances[index];
        if !self.has_two(instance) || !self.is_seen_from_behind(index) {
            return Vec::new();
        }
        let part = self.model.part(instance);
        let votes = |members: Vec<u32>| {
            let (groups, mut votes) = (connect(part, &members), vec![0_i32; members.len()]);
            for &(vertex, from_behind) in self.seen(index) {
                votes[groups[vertex as usize] as usize] += if from_behind { 1 } else { -1 };
            }
            groups.into_iter().map(move |group| votes[group as usize])
        };
        let (patches, bodies) =
            (votes((0..part.positions.len() as u32).collect()), votes(part.points()));
        patches
            .zip(bodies)
            .map(|(patch, body)| if patch.abs() > STRAY_SAMPLES { patch > 0 } else { body > 0 })
            .collect()
    }
}

/// A hash of a part's open edges. An edge that two faces cross in opposite ways cancels, so the
/// rims of a closed surface add up to 0.
fn rim(part: &Part) -> u64 {
    // A product, since anything linear in the two ends would cancel around an open rim too.
    let edge = |from: u64, to: u64| from.wrapping_mul(to.rotate_left(32));
    part.triangles.iter().fold(0, |sum, triangle| {
        let [a, b, c] =
            triangle.map(|i| FxBuildHasher.hash_one(point_bits(part.positions[i as usize])));
        [(a, b), (b, c), (c, a)].into_iter().fold(sum, |sum, (from, to)| {
            sum.wrapping_add(edge(from, to)).wrapping_sub(edge(to, from))
        })
    })
}

/// For each vertex, a number that it shares with all that triangles connect it to. Vertices with
/// the same one of `members` count as connected.
fn connect(part: &Part, members: &[u32]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut member: u32) -> u32 {
        while parents[member as usize] != member {
            parents[member as usize] = parents[parents[member as usize] as usize];
            member = parents[member as usize];
        }
        member
    }
    let mut parents = Vec::from_iter(0..members.len() as u32);
    for triangle in &part.triangles {
        let roots = triangle.map(|vertex| root(&mut parents, members[vertex as usize]));
        roots
            .iter()
            .for_each(|&each| parents[each as usize] = roots[0].min(roots[1]).min(roots[2]));
    }
    members.iter().map(|&member| root(&mut parents, member)).collect()
}
