//! Light as vertex colours.

mod glb;
mod glow;
mod ply;
mod sides;

use std::io::Write;

use anyhow::Result;
use glam::Vec4;

use self::sides::Sides;
use crate::arguments::{LightingModel, Options};
use crate::camera::Camera;
use crate::lighting::{Lighting, Work};
use crate::model::{FAR, Model};
use crate::paint::{self, Paint};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Glb,
    Ply,
}

/// Of one instance's vertices.
struct Colors {
    front: Vec<Vec4>,
    /// Empty unless its back is written as faces of its own.
    back: Vec<Vec4>,
    /// Which vertices have had their back made their front. It may be empty.
    turned: Vec<bool>,
}

impl Colors {
    fn is_turned(&self, vertex: usize) -> bool {
        self.turned.get(vertex) == Some(&true)
    }
}

pub struct Baked {
    format: Format,
    /// By instance.
    colors: Vec<Colors>,
    is_far: bool,
    pub(crate) work: Work,
}

impl Baked {
    /// It may give the model's materials other textures.
    pub fn new(model: &mut Model, options: &Options, format: Format) -> Result<Self> {
        let camera = Camera::new(model, options, 1.0)?;
        let mut lighting = Lighting::new(model, &camera, options)?;
        if options.eye.is_none() {
            lighting.model = LightingModel::Lambert;
        }
        if format == Format::Glb {
            glow::drop_unmergeable(model);
            paint::decode(model, |material, image| {
                glow::needs_merging(material) || !image.suits_gltf()
            })?;
        }

        let (sides, mut all, mut work) = (Sides::new(model, &camera)?, Vec::new(), Work::default());
        for (index, instance) in model.instances.iter().enumerate() {
            let (part, material) = (model.part(instance), model.material(instance));
            let turned = if format == Format::Ply { sides.turned(index) } else { Vec::new() };
            let has_back = !turned.is_empty() || format == Format::Glb && sides.shows_back(index);
            let mut front = vec![Vec4::ONE; part.positions.len()];
            let mut back = if has_back { front.clone() } else { Vec::new() };
            work += lighting.shade(model, instance, part, &mut front, &mut back)?;

            let paint = Paint::new(model, part);
            for (vertex, color) in front.iter_mut().enumerate().chain(back.iter_mut().enumerate()) {
                *color = glow::vertex_color(*color, vertex, material, &paint);
            }
            if format == Format::Ply {
                for ((front, back), _) in front
                    .iter_mut()
                    .zip(std::mem::take(&mut back))
                    .zip(&turned)
                    .filter(|vertex| *vertex.1)
                {
                    *front = back;
                }
            }
            all.push(Colors { front, back, turned });
        }
        if format == Format::Glb {
            glow::merge_textures(model)?;
        }
        let is_far = camera.middle.length() > 2.0 * FAR * camera.radius;
        Ok(Self { format, colors: all, is_far, work })
    }

    /// Returns what its format could not keep.
    pub fn write(&self, model: &Model, file: &mut dyn Write) -> Result<Vec<&'static str>> {
        let mut lost = Vec::from_iter(model.applied.iter().copied());
        match self.format {
            Format::Glb => glb::write(model, &self.colors, file)?,
            Format::Ply => lost.extend(ply::write(model, &self.colors, self.is_far, file)?),
        }
        lost.extend((!model.lights.is_empty()).then_some("lights"));
        Ok(lost)
    }
}
