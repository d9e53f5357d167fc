//! The view: from the flags, from the file, or fitted to the model.

use anyhow::{Context, Result};
use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::arguments::Options;
use crate::model::{Lens, Model};

/// From the model towards a fitted camera, when y is up: a little to the right, and above.
const THREE_QUARTERS: DVec3 = DVec3::new(0.6, 0.4, 1.0);

/// How much of the picture's height or width a fitted model takes.
const FILL: f64 = 0.9;

/// The nearest depth that is drawn, in radii of the model.
const NEAR: f64 = 1e-5;

pub struct Camera {
    pub eye: DVec3,
    /// Right, up, and backwards.
    pub axes: DMat3,
    pub lens: Lens,
    /// The picture's.
    aspect: f64,
    /// The middle of the model's box.
    pub middle: DVec3,
    /// Half the box's diagonal.
    pub radius: f64,
}

impl Camera {
    /// The file's own, unless a flag aims another.
    pub fn of_file(model: &Model, options: &Options) -> Option<(Lens, DMat4)> {
        model.camera.filter(|_| options.eye.or(options.target).or(options.up).is_none())
    }

    pub fn new(model: &Model, options: &Options, aspect: f64) -> Result<Self> {
        let (low, high) = model
            .world_positions()
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let (middle, radius) = (
            low.midpoint(high),
            Some(low.distance(high) / 2.0).filter(|&r| r > 0.0).unwrap_or(1.0),
        );
        let with_fov = |degrees: f32| Lens::perspective(f64::from(degrees).to_radians());

        if let Some((lens, world)) = Self::of_file(model, options) {
            let axes = axes(world.z_axis.truncate(), world.y_axis.truncate())
                .context("the file's camera is scaled to nothing")?;
            let lens =
                options.fov.map_or(lens, |degrees| Lens { near: lens.near, ..with_fov(degrees) });
            return Ok(Self { eye: world.w_axis.truncate(), axes, lens, aspect, middle, radius });
        }

        let (up, target) = (options.up.unwrap_or(DVec3::Y), options.target.unwrap_or(middle));
        let usual = glam::DQuat::from_rotation_arc(DVec3::Y, up.normalize()) * THREE_QUARTERS;
        let backwards = options.eye.map_or(usual, |eye| eye - target);
        let axes = axes(backwards, up).context("the eye is on its target")?;
        let lens = with_fov(options.fov.unwrap_or(35.0));
        let eye = options.eye.unwrap_or_else(|| {
            let slope = FILL * lens.half_height;
            let needed = |point: DVec3| {
                let seen = axes.transpose() * (point - target);
                seen.z + (seen.x.abs() / aspect).max(seen.y.abs()).max(0.01 * radius) / slope
            };
            target + axes.z_axis * model.world_positions().map(needed).fold(0.01 * radius, f64::max)
        });
        Ok(Self { eye, axes, lens, aspect, middle, radius })
    }

    /// Takes a point to eye space. Lengths are in radii, so that any model's fit in f32.
    pub fn view(&self) -> DMat4 {
        DMat4::from_mat3(self.axes.transpose() / self.radius) * DMat4::from_translation(-self.eye)
    }

    /// From eye space to a picture of this size, counted from its top left. Clip z is the distance
    /// past the near plane. There is no far plane, so its clip code means nothing.
    pub fn to_picture(&self, [width, height]: [usize; 2]) -> vertexlight::Projection {
        let depth = -DVec4::Z;
        let (unit, w) =
            if self.lens.is_perspective { (1.0, depth) } else { (self.radius, DVec4::W) };
        // A picture that is narrower than the lens still shows the lens's whole width.
        let widening = self.lens.aspect.map_or(1.0, |own| (own / self.aspect).max(1.0));
        let (half_height, near) =
            (self.lens.half_height / unit * widening, NEAR.max(self.lens.near / self.radius));
        let (x, y) = (DVec4::X / (half_height * self.aspect), DVec4::Y / half_height);
        let matrix = DMat4::from_cols(x, y, depth - near * DVec4::W, w).transpose();
        vertexlight::Projection::direct3d9(&matrix.as_mat4().to_cols_array_2d())
            .with_viewport([0.0, 0.0, width as f32, height as f32], [0.0, 1.0])
    }
}

fn axes(backwards: DVec3, up: DVec3) -> Option<DMat3> {
    let backwards = backwards.try_normalize()?;
    let right =
        up.cross(backwards).try_normalize().unwrap_or_else(|| backwards.any_orthonormal_vector());
    Some(DMat3::from_cols(right, backwards.cross(right), backwards))
}
