//! Which triangles each sample sees.
//!
//! Edges are tested in homogeneous coordinates. That needs no clipping, and the three edge values
//! are the perspective-correct weights.

use std::mem::offset_of;
use std::ops::{Add, Mul, Range};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use vertexlight::{Format, IDENTITY, Input, Material, Outputs, Scene, Shader, Vertices, Viewer};

use crate::camera::Camera;
use crate::model::{Alpha, Instance, Model};
use crate::paint::Paint;

/// The rows of samples that one task draws.
pub const BAND_ROWS: usize = 32;

/// The most blended faces that a sample keeps. They are the nearest.
const MOST_LAYERS: usize = 16;

/// What the depth of a face's back is multiplied by. Where a face is there twice, once for each
/// side, the one that faces the eye wins.
const BACK_BIAS: f32 = 1.000_01;

/// The clip codes of the picture's four sides and the near plane, and of that alone.
const PLANES: u32 = 0b1_1111;
const NEAR_PLANE: u32 = 0b1_0000;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    clip: [f32; 4],
    window: [f32; 3],
    codes: u32,
}

pub struct Projected<'a> {
    model: &'a Model,
    size: [usize; 2],
    /// By instance.
    vertices: Vec<Vec<Vertex>>,
    /// By instance.
    mirrored: Vec<bool>,
    /// By band: the instance and the triangle of each that may cover it.
    bins: Vec<Vec<[u32; 2]>>,
}

/// A sample that sees a triangle.
#[derive(Clone, Copy)]
pub struct Hit {
    /// Counted row by row from its band's top left.
    pub sample: u32,
    pub depth: f32,
    pub instance: u32,
    pub triangle: u32,
    pub corners: [u32; 3],
    pub from_behind: bool,
    weights: [f32; 3],
}

impl Hit {
    /// From the values of its triangle's corners.
    pub fn blend<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        a * self.weights[0] + b * self.weights[1] + c * self.weights[2]
    }

    /// From the values of its part's vertices.
    pub fn interpolate<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> T {
        self.blend(self.corners.map(|corner| values[corner as usize]))
    }
}

impl<'a> Projected<'a> {
    pub fn new(model: &'a Model, camera: &Camera, size: [usize; 2]) -> Result<Self> {
        let mut projected = Self {
            model,
            size,
            vertices: Vec::new(),
            mirrored: model.instances.iter().map(Instance::is_mirrored).collect(),
            bins: vec![Vec::new(); size[1].div_ceil(BAND_ROWS)],
        };
        let mut shader =
            Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &Material::default(), &IDENTITY)?;
        shader.set_projection(&camera.to_picture(size))?;
        for (index, instance) in (0..).zip(&model.instances) {
            let part = model.part(instance);
            let mut vertices = vec![Vertex::zeroed(); part.positions.len()];
            shader.set_model(&(camera.view() * instance.world).as_mat4().to_cols_array_2d())?;
            shader.shade(
                Vertices::from_positions(Input::vectors(&part.positions)),
                Outputs::fields_of(&mut vertices)
                    .with_clip_positions(Format::F32x4.at(offset_of!(Vertex, clip)))
                    .with_window_positions(Format::F32x3.at(offset_of!(Vertex, window)))
                    .with_clip_codes(Format::U8.at(offset_of!(Vertex, codes))),
            )?;
            for (triangle, corners) in (0..).zip(&part.triangles) {
                let [columns, rows] = bounds(corners.map(|corner| vertices[corner as usize]), size);
                if !columns.is_empty() && !rows.is_empty() {
                    let bands =
                        &mut projected.bins[rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)];
                    bands.iter_mut().for_each(|bin| bin.push([index, triangle]));
                }
            }
            projected.vertices.push(vertices);
        }
        Ok(projected)
    }

    pub fn bands(&self) -> usize {
        self.bins.len()
    }

    /// An edge's equation in clip space, as one of a sample's column and row.
    fn of_samples(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        DVec3::new(2.0 * x / self.size[0] as f64, -2.0 * y / self.size[1] as f64, z - x + y)
    }

    /// The band's height, and what its samples see: the nearest solid face, and any blended ones
    /// in front of that.
    pub fn visible(&self, band: usize) -> (usize, Vec<Hit>) {
        let rows = band * BAND_ROWS..((band + 1) * BAND_ROWS).min(self.size[1]);
        let (mut solid, mut layers) = (vec![None::<Hit>; self.size[0] * rows.len()], Vec::new());
        let is_nearer = |hit: &Hit, solid: &[Option<Hit>]| {
            solid[hit.sample as usize].is_none_or(|other| hit.depth < other.depth)
        };
        for entries in self.bins[band].chunk_by(|a, b| a[0] == b[0]) {
            let instance = &self.model.instances[entries[0][0] as usize];
            let (part, material) = (self.model.part(instance), self.model.material(instance));
            let paint = Paint::new(self.model, part);
            let alpha = |hit: &Hit| {
                let tint =
                    if part.colors.is_empty() { 1.0 } else { hit.interpolate(&part.colors).w };
                material.diffuse.w * tint * paint.base(|uvs| hit.interpolate(uvs)).w
            };
            for &entry in entries {
                self.cover(entry, &rows, |hit| match material.alpha {
                    _ if !is_nearer(&hit, &solid) => {}
                    Alpha::Mask(cutoff) if alpha(&hit) < cutoff => {}
                    Alpha::Blend => layers.extend((alpha(&hit) > 0.0).then_some(hit)),
                    _ => solid[hit.sample as usize] = Some(hit),
                });
                if layers.len() > (MOST_LAYERS + MOST_LAYERS / 2) * solid.len() {
                    keep_nearest(&mut layers);
                }
            }
        }
        layers.retain(|hit| is_nearer(hit, &solid));
        keep_nearest(&mut layers);
        layers.extend(solid.into_iter().flatten());
        (rows.len(), layers)
    }

    /// Visits each sample of these rows that a triangle covers.
    fn cover(
        &self,
        [instance, triangle]: [u32; 2],
        band: &Range<usize>,
        mut visit: impl FnMut(Hit),
    ) {
        let (index, model) = (instance as usize, self.model);
        let corners = model.part(&model.instances[index]).triangles[triangle as usize];
        let vertices = corners.map(|corner| self.vertices[index][corner as usize]);
        let [a, b, c] =
            vertices.map(|Vertex { clip: [x, y, _, w], .. }| DVec3::from([x, y, w].map(f64::from)));
        let volume = a.dot(b.cross(c));
        let from_behind = (volume > 0.0) == self.mirrored[index];
        if volume == 0.0 || from_behind && !model.material(&model.instances[index]).double_sided {
            return;
        }
        let edges = [b.cross(c), c.cross(a), a.cross(b)]
            .map(|edge| self.of_samples(edge * volume.signum()));
        // A sample right on an edge belongs to one of its two triangles, or it would blend twice.
        let least = DVec3::from(
            edges.map(|edge| if (edge.x, edge.y) > (0.0, 0.0) { 0.0 } else { f64::MIN_POSITIVE }),
        );
        let depths = Vec3::from(vertices.map(|vertex| vertex.clip[2]))
            * if from_behind { BACK_BIAS } else { 1.0 };

        let [columns, rows] = bounds(vertices, self.size);
        for row in rows.start.max(band.start)..rows.end.min(band.end) {
            for column in span(&edges, row, columns.clone()) {
                let center = DVec3::new(column as f64 + 0.5, row as f64 + 0.5, 1.0);
                let values = DVec3::from(edges.map(|edge| edge.dot(center)));
                if !values.cmpge(least).all() {
                    continue;
                }
                let weights = (values / values.element_sum()).as_vec3();
                let (depth, sample) =
                    (weights.dot(depths), ((row - band.start) * self.size[0] + column) as u32);
                if depth > 0.0 {
                    visit(Hit {
                        sample,
                        depth,
                        instance,
                        triangle,
                        corners,
                        from_behind,
                        weights: weights.into(),
                    });
                }
            }
        }
    }
}

fn keep_nearest(layers: &mut Vec<Hit>) {
    layers.sort_unstable_by(|a, b| a.sample.cmp(&b.sample).then(a.depth.total_cmp(&b.depth)));
    let (mut sample, mut count) = (0, 0);
    layers.retain(|hit| {
        (sample, count) = (hit.sample, if hit.sample == sample { count + 1 } else { 1 });
        count <= MOST_LAYERS
    });
}

/// The columns and the rows of the samples that a triangle may cover.
fn bounds(vertices: [Vertex; 3], size: [usize; 2]) -> [Range<usize>; 2] {
    let [a, b, c] = vertices.map(|vertex| vertex.codes);
    if a & b & c & PLANES != 0 {
        return [0..0, 0..0];
    }
    if (a | b | c) & NEAR_PLANE != 0 {
        // It passes the eye, so its picture has no bounds.
        return size.map(|side| 0..side);
    }
    [0, 1].map(|axis| {
        let [a, b, c] = vertices.map(|vertex| vertex.window[axis]);
        // The centres are at halves. A little more covers the division's rounding.
        (a.min(b).min(c) + 0.49) as usize..((a.max(b).max(c) + 0.51) as usize).min(size[axis])
    })
}

/// Narrows a wide row to about where it is inside all three edges.
fn span(edges: &[DVec3; 3], row: usize, columns: Range<usize>) -> Range<usize> {
    if columns.len() < 8 {
        return columns;
    }
    edges.iter().fold(columns, |columns, edge| {
        let crossing = -(edge.y * (row as f64 + 0.5) + edge.z) / edge.x;
        if edge.x > 0.0 {
            columns.start.max((crossing - 1.0) as usize)..columns.end
        } else if edge.x < 0.0 {
            columns.start..columns.end.min((crossing + 2.0) as usize)
        } else {
            columns
        }
    })
}
