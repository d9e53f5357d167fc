//! Which triangle each sample sees.
//!
//! Edges are tested in homogeneous coordinates. That needs no clipping, and the three edge values
//! are the perspective-correct weights.

use std::mem::offset_of;
use std::ops::{Add, Mul, Range};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use vertexlight::{Format, IDENTITY, Input, Material, Outputs, Scene, Shader, Vertices, Viewer};

use crate::camera::Camera;
use crate::model::{Instance, Model};

/// The rows of samples that one task draws.
pub const BAND_ROWS: usize = 32;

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
pub struct Hit {
    pub row: usize,
    pub column: usize,
    pub instance: usize,
    /// The side that its normals point away from.
    pub from_behind: bool,
    corners: [u32; 3],
    weights: [f32; 3],
}

impl Hit {
    pub fn interpolate<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> T {
        let part = |i: usize| values[self.corners[i] as usize] * self.weights[i];
        part(0) + part(1) + part(2)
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
                Vertices::from_positions(Input::packed(bytemuck::cast_slice(&part.positions))),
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

    /// The band's height, and its samples that see something. Rows count from the band's top.
    pub fn visible(&self, band: usize) -> (usize, Vec<Hit>) {
        let ([width, height], top) = (self.size, band * BAND_ROWS);
        let bottom = (top + BAND_ROWS).min(height);
        let mut depths = vec![f32::INFINITY; width * (bottom - top)];
        let mut hits: Vec<Option<Hit>> =
            std::iter::repeat_with(|| None).take(depths.len()).collect();

        for [index, triangle] in
            self.bins[band].iter().map(|entry| entry.map(|index| index as usize))
        {
            let instance = &self.model.instances[index];
            let part = self.model.part(instance);
            let corners = part.triangles[triangle];
            let vertices = corners.map(|corner| self.vertices[index][corner as usize]);
            let [a, b, c] = vertices
                .map(|Vertex { clip: [x, y, _, w], .. }| DVec3::from([x, y, w].map(f64::from)));
            let volume = a.dot(b.cross(c));
            let is_front = (volume > 0.0) != self.mirrored[index];
            if volume == 0.0 || !is_front && !self.model.material(instance).double_sided {
                continue;
            }
            let edges = [b.cross(c), c.cross(a), a.cross(b)]
                .map(|edge| self.of_samples(edge * volume.signum()));
            // Some files wind their faces against their normals.
            let ([p, q, r], [l, m, n]) = (
                corners.map(|i| part.positions[i as usize].as_dvec3()),
                corners.map(|i| part.normals[i as usize]),
            );
            let from_behind = is_front == ((q - p).cross(r - p).dot((l + m + n).as_dvec3()) < 0.0);

            let [columns, rows] = bounds(vertices, self.size);
            for row in rows.start.max(top)..rows.end.min(bottom) {
                for column in span(&edges, row, columns.clone()) {
                    let values = edges.map(|edge| {
                        edge.dot(DVec3::new(column as f64 + 0.5, row as f64 + 0.5, 1.0))
                    });
                    if values.iter().any(|&value| value < 0.0) {
                        continue;
                    }
                    let weights = (DVec3::from(values) / values.iter().sum::<f64>()).as_vec3();
                    let (depth, sample) = (
                        weights.dot(vertices.map(|vertex| vertex.clip[2]).into()),
                        (row - top) * width + column,
                    );
                    if depth > 0.0 && depth < depths[sample] {
                        depths[sample] = depth;
                        hits[sample] = Some(Hit {
                            row: row - top,
                            column,
                            instance: index,
                            from_behind,
                            corners,
                            weights: weights.into(),
                        });
                    }
                }
            }
        }
        (bottom - top, hits.into_iter().flatten().collect())
    }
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
