//! The vertices that are raced on, in each layout that a contender reads.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A bumpy ball: what the kernel is tuned on.
    Ball,
    /// A trefoil knot, kept out of the tuning.
    Knot,
    /// A rolling square from −1 to 1, facing +z.
    Terrain,
}

pub struct Mesh {
    pub name: String,
    /// Position x, y, z, normal x, y, z, colour r, g, b.
    pub planes: [Vec<f32>; 9],
    /// Position, normal and texture coordinate.
    pub interleaved: Vec<[f32; 8]>,
}

impl Mesh {
    /// Row after row of a grid, as a modeller would emit it.
    pub fn generate(form: Form, count: usize, shuffled: bool) -> Self {
        let columns = if form == Form::Knot { 48.min(count / 4) } else { count.isqrt() };
        let rows = count.div_ceil(columns);
        let mut vertices: Vec<_> = (0..count)
            .map(|i| {
                let (u, v) = (
                    (i % columns) as f32 / columns as f32,
                    ((i / columns) as f32 + 0.5) / rows as f32,
                );
                let along = |du, dv| surface(form, u + du, v + dv) - surface(form, u - du, v - dv);
                (
                    surface(form, u, v),
                    along(1e-2, 0.0).cross(along(0.0, 1e-3)).normalize_or(Vec3::Z),
                )
            })
            .collect();
        if shuffled {
            fastrand::Rng::with_seed(1).shuffle(&mut vertices);
        }
        let name = ["ball", "knot", "terrain"][form as usize];
        Self::new(format!("{name}{}", if shuffled { ", shuffled" } else { "" }), &vertices)
    }

    /// A model's vertices in their own order, moved and scaled to fit the unit ball.
    #[cfg(feature = "models")]
    pub fn load(path: &std::path::Path) -> anyhow::Result<Self> {
        let model = vertexlight_cli::load::model(path, &[])?;
        let pairs = model
            .parts
            .iter()
            .flat_map(|part| part.positions.iter().copied().zip(part.normals.iter().copied()));
        let (low, high) = pairs
            .clone()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), (p, _)| (low.min(p), high.max(p)));
        let fitted: Vec<_> =
            pairs.map(|(p, n)| ((2.0 * p - low - high) / low.distance(high), n)).collect();
        Ok(Self::new(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), &fitted))
    }

    fn new(name: String, vertices: &[(Vec3, Vec3)]) -> Self {
        let plane = |channel: usize| {
            let value = |&(p, n): &(Vec3, Vec3)| [p, n, 0.6 + 0.4 * n][channel / 3][channel % 3];
            vertices.iter().map(value).collect()
        };
        let interleaved =
            vertices.iter().map(|(p, n)| [p.x, p.y, p.z, n.x, n.y, n.z, 0.0, 1.0]).collect();
        Self { name, planes: std::array::from_fn(plane), interleaved }
    }

    pub fn len(&self) -> usize {
        self.interleaved.len()
    }

    /// Position (0), normal (1) or colour (2).
    #[inline]
    pub fn get(&self, attribute: usize, index: usize) -> Vec3 {
        Vec3::from(std::array::from_fn(|axis| self.planes[3 * attribute + axis][index]))
    }

    pub fn input(&self, attribute: usize) -> vertexlight::Input<'_> {
        let planes = &self.planes[3 * attribute..];
        vertexlight::Input::planar(&planes[0], &planes[1], &planes[2])
    }
}

fn surface(form: Form, u: f32, v: f32) -> Vec3 {
    match form {
        Form::Ball => {
            let (around, down) = (u * TAU, v * PI);
            let radius = 1.0 + 0.05 * (5.0 * around).sin() * (4.0 * down).sin();
            radius * Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin())
        }
        Form::Knot => {
            let center = |t: f32| {
                let (x, y) = (t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos());
                Vec3::new(x, y, -(3.0 * t).sin()) / 3.0
            };
            let tangent = (center(v * TAU + 1e-2) - center(v * TAU - 1e-2)).normalize();
            let side = tangent.cross(Vec3::Z).normalize();
            center(v * TAU)
                + 0.15 * (side * (u * TAU).cos() + tangent.cross(side) * (u * TAU).sin())
        }
        Form::Terrain => {
            Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.01 * (20.0 * u).sin() * (17.0 * v).sin())
        }
    }
}
