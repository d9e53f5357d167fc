//! Light as vertex colours. Each writer returns what its format could not keep.

pub mod glb;
pub mod ply;

use anyhow::Result;
use glam::Vec4;

use crate::arguments::LightingModel;
use crate::lighting::{Lighting, Work};
use crate::model::Model;

/// The colours of each instance's vertices, from the front.
pub fn colors(
    model: &Model,
    lighting: &Lighting,
    highlights: bool,
) -> Result<(Vec<Vec<Vec4>>, Work)> {
    let (mut lighting, mut work) = (lighting.clone(), Work::default());
    if !highlights {
        lighting.model = LightingModel::Lambert;
    }
    let light = |instance| {
        let part = model.part(instance);
        let mut colors = vec![Vec4::ONE; part.positions.len()];
        work += lighting.shade(model, instance, &part.into(), &mut colors, &mut [])?;
        Ok(colors)
    };
    Ok((model.instances.iter().map(light).collect::<Result<_>>()?, work))
}
