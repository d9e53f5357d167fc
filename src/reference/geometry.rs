//! The rest of the vertex stage: positions, clip codes and fog.

use super::vector::{M4, V3};
use super::{Reference, Vertex, homogeneous, terms};
use crate::scene::{ClipSpace, Curve, Fog, Projection};

impl Reference<'_> {
    /// What [`Outputs::with_eye_positions`](crate::Outputs::with_eye_positions) gets.
    pub fn eye_position(&self, vertex: &Vertex) -> [f64; 4] {
        let world = self.model.apply(homogeneous(vertex));
        self.view().map_or(world, |view| view.apply(world))
    }

    /// What [`Outputs::with_eye_normals`](crate::Outputs::with_eye_normals) gets.
    pub fn eye_normal(&self, vertex: &Vertex) -> [f64; 3] {
        self.normal_through(self.normal_matrix(self.view()), vertex).0
    }

    /// What [`Outputs::with_clip_positions`](crate::Outputs::with_clip_positions) gets.
    pub fn clip_position(&self, projection: &Projection, vertex: &Vertex) -> [f64; 4] {
        M4::from(&projection.matrix).apply(self.eye_position(vertex))
    }

    /// The c that [`fog_factor`] takes: the vertex's depth or distance in eye space.
    pub fn fog_coordinate(&self, fog: &Fog, vertex: &Vertex) -> f64 {
        let eye = terms::point(self.eye_position(vertex));
        if fog.by_distance { eye.length() } else { eye.0[2].abs() }
    }

    fn view(&self) -> Option<M4> {
        self.scene.setting.view.as_ref().map(M4::from)
    }
}

/// What [`Outputs::with_clip_codes`](crate::Outputs::with_clip_codes) gets for a clip position.
pub fn clip_codes(projection: &Projection, [x, y, z, w]: [f64; 4]) -> u8 {
    let near = if projection.space == ClipSpace::OpenGl { -w } else { 0.0 };
    let outside = [x < -w, x > w, y < -w, y > w, z < near, z > w];
    (0..).zip(outside).map(|(bit, is_outside)| u8::from(is_outside) << bit).sum()
}

/// What [`Outputs::with_window_positions`](crate::Outputs::with_window_positions) gets for a clip
/// position whose w is not 0. `None` if the projection has no viewport.
pub fn window_position(projection: &Projection, [x, y, z, w]: [f64; 4]) -> Option<[f64; 4]> {
    let viewport = projection.viewport?;
    let ([left, first_row, width, height], [near, far]) =
        (viewport.rectangle.map(f64::from), viewport.depths.map(f64::from));
    let (row, depth) = match projection.space {
        ClipSpace::OpenGl => ((y / w + 1.0) / 2.0, (z / w + 1.0) / 2.0),
        ClipSpace::Direct3d => ((1.0 - y / w) / 2.0, z / w),
    };
    Some([
        left + width * (x / w + 1.0) / 2.0,
        first_row + height * row,
        near + (far - near) * depth,
        1.0 / w,
    ])
}

/// What [`Outputs::with_fog`](crate::Outputs::with_fog) gets at the depth or distance `c`.
pub fn fog_factor(fog: &Fog, c: f64) -> f64 {
    let factor = match fog.curve {
        Curve::Linear { start, end } if start == end => f64::from(c < end.into()),
        Curve::Linear { start, end } => (f64::from(end) - c) / (f64::from(end) - f64::from(start)),
        Curve::Exponential(density) => libm::exp(-f64::from(density) * c),
        Curve::ExponentialSquared(density) => libm::exp(-libm::pow(f64::from(density) * c, 2.0)),
    };
    factor.clamp(0.0, 1.0)
}

/// What [`Transform::normals`](crate::Transform::normals) computes.
pub fn transform_normal(model: &[[f32; 4]; 4], normal: [f32; 3]) -> [f64; 3] {
    V3::from(normal).through(terms::inverse_transpose(M4::from(model).linear())).unit().0
}

/// What [`Transform::clip_positions`](crate::Transform::clip_positions) computes.
pub fn clip_position(mvp: &[[f32; 4]; 4], [x, y, z]: [f32; 3]) -> [f64; 4] {
    M4::from(mvp).apply([x, y, z, 1.0].map(f64::from))
}
