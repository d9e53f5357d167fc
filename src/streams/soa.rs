//! An owned structure-of-arrays buffer.

use alloc::vec::Vec;

use super::{Input, Vertices};

/// Positions and normals kept as six planes.
///
/// ```
/// use vertexlight::VertexBuffer;
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
/// let normals = [[0.0, 0.0, 1.0]; 2];
/// let buffer: VertexBuffer = positions.into_iter().zip(normals).collect();
/// assert_eq!(buffer.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VertexBuffer {
    positions: [Vec<f32>; 3],
    normals: [Vec<f32>; 3],
}

impl VertexBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.positions[0].len()
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Appends a vertex.
    #[inline]
    pub fn push(&mut self, position: [f32; 3], normal: [f32; 3]) {
        for axis in 0..3 {
            self.positions[axis].push(position[axis]);
            self.normals[axis].push(normal[axis]);
        }
    }

    /// Removes every vertex, and keeps the memory.
    pub fn clear(&mut self) {
        self.planes().for_each(Vec::clear);
    }

    /// The positions alone.
    pub fn positions(&self) -> Input<'_> {
        let [x, y, z] = &self.positions;
        Input::planar(x, y, z)
    }

    /// The normals alone.
    pub fn normals(&self) -> Input<'_> {
        let [x, y, z] = &self.normals;
        Input::planar(x, y, z)
    }

    /// What [`Shader::shade`](crate::Shader::shade) takes.
    pub fn vertices(&self) -> Vertices<'_> {
        Vertices::new(self.positions(), self.normals())
    }

    fn planes(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.positions.iter_mut().chain(&mut self.normals)
    }
}

/// Takes `(position, normal)` pairs.
impl Extend<([f32; 3], [f32; 3])> for VertexBuffer {
    fn extend<I: IntoIterator<Item = ([f32; 3], [f32; 3])>>(&mut self, vertices: I) {
        let vertices = vertices.into_iter();
        self.planes().for_each(|plane| plane.reserve(vertices.size_hint().0));
        vertices.for_each(|(position, normal)| self.push(position, normal));
    }
}

/// Takes `(position, normal)` pairs.
impl FromIterator<([f32; 3], [f32; 3])> for VertexBuffer {
    fn from_iter<I: IntoIterator<Item = ([f32; 3], [f32; 3])>>(vertices: I) -> Self {
        let mut buffer = Self::new();
        buffer.extend(vertices);
        buffer
    }
}
