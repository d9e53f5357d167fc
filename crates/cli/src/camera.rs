//! The view: from the flags, from the file, or fitted to the model.

use anyhow::{Context, Result};
use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::arguments::Options;
use crate::model::{Model, Projection};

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
    pub projection: Projection,
    aspect: f64,
    /// The middle of the model's box.
    pub middle: DVec3,
    /// Half the box's diagonal.
    pub radius: f64,
}

impl Camera {
    pub fn new(model: &Model, options: &Options, aspect: f64) -> Result<Self> {
        let (low, high) = model
            .world_positions()
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let (middle, radius) = (
            low.midpoint(high),
            Some(low.distance(high) / 2.0).filter(|&r| r > 0.0).unwrap_or(1.0),
        );
        let lens = |degrees: f32| Projection::Perspective {
            vertical_full_radians: f64::from(degrees).to_radians(),
        };

        let aimed = options.eye.or(options.target).or(options.up).is_some();
        if let Some((projection, world)) = model.camera.filter(|_| !aimed) {
            let axes = axes(world.z_axis.truncate(), world.y_axis.truncate())
                .context("the file's camera is scaled to nothing")?;
            let projection = options.fov.map_or(projection, lens);
            return Ok(Self {
                eye: world.w_axis.truncate(),
                axes,
                projection,
                aspect,
                middle,
                radius,
            });
        }

        let (up, target) = (
            options.up.map_or(DVec3::Y, |up| up.as_dvec3()),
            options.target.map_or(middle, |t| t.as_dvec3()),
        );
        let usual = glam::DQuat::from_rotation_arc(DVec3::Y, up.normalize()) * THREE_QUARTERS;
        let backwards = options.eye.map_or(usual, |eye| eye.as_dvec3() - target);
        let axes = axes(backwards, up).context("the eye is on its target")?;
        let degrees = options.fov.unwrap_or(35.0);
        let eye = options.eye.map_or_else(
            || {
                let slope = FILL * (f64::from(degrees).to_radians() / 2.0).tan();
                let needed = |point: DVec3| {
                    let seen = axes.transpose() * (point - target);
                    seen.z + (seen.x.abs() / aspect).max(seen.y.abs()).max(0.01 * radius) / slope
                };
                target
                    + axes.z_axis
                        * model.world_positions().map(needed).fold(0.01 * radius, f64::max)
            },
            |eye| eye.as_dvec3(),
        );
        Ok(Self { eye, axes, projection: lens(degrees), aspect, middle, radius })
    }

    /// Takes a point to eye space. Lengths are in radii, so that any model's fit in f32.
    pub fn view(&self) -> DMat4 {
        DMat4::from_mat3(self.axes.transpose() / self.radius) * DMat4::from_translation(-self.eye)
    }

    /// From eye space to a picture of this size, counted from its top left. Clip z is the distance
    /// past the near plane. There is no far plane, so its clip code means nothing.
    pub fn to_picture(&self, [width, height]: [usize; 2]) -> vertexlight::Projection {
        let depth = -DVec4::Z;
        let (half_height, w) = match self.projection {
            Projection::Perspective { vertical_full_radians } => {
                ((vertical_full_radians / 2.0).tan(), depth)
            }
            Projection::Orthographic { half_height } => (half_height / self.radius, DVec4::W),
        };
        let (x, y) = (DVec4::X / (half_height * self.aspect), DVec4::Y / half_height);
        let matrix = DMat4::from_cols(x, y, depth - NEAR * DVec4::W, w).transpose();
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
