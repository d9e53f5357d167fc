//! Drawing: find the triangle at each sample, then colour the samples, a band at a time.

mod raster;
mod texture;

use anyhow::Result;
use glam::{Vec3, Vec4};
use image::RgbImage;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::raster::{BAND_ROWS, Hit, Projected};
use crate::arguments::{LightingModel, Render, Shading};
use crate::camera::Camera;
use crate::color;
use crate::lighting::{Lighting, Points, Work};
use crate::model::Model;

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;

const BACKGROUND: Vec4 = Vec4::new(0.018, 0.02, 0.025, 1.0);

pub fn picture(
    model: &Model,
    camera: &Camera,
    lighting: &Lighting,
    render: &Render,
    progress: &ProgressBar,
) -> Result<(RgbImage, Work)> {
    let (models, shadings) = if render.compare {
        (
            vec![LightingModel::Lambert, LightingModel::Phong, LightingModel::Blinn],
            vec![Shading::Vertex, Shading::Pixel],
        )
    } else {
        (vec![lighting.model], vec![render.shading])
    };
    let [width, height] = render.panel();
    let projected =
        Projected::new(model, camera, [width, height].map(|side| side as usize * SAMPLES))?;
    progress.set_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
    progress.set_length((projected.bands() * models.len() * shadings.len()) as u64);
    progress.set_message("drawing");

    let (mut picture, mut work) = (RgbImage::new(render.size[0], render.size[1]), Work::default());
    for (row, &shading) in (0..).zip(&shadings) {
        for (column, &lighting_model) in (0..).zip(&models) {
            let mut lighting = lighting.clone();
            lighting.model = lighting_model;
            let lit = if shading == Shading::Vertex {
                light_vertices(model, &mut lighting, &mut work)?
            } else {
                Vec::new()
            };
            let panel =
                Panel { model, projected: &projected, lighting, lit, width: width as usize };
            let draw = |band| panel.band(band).inspect(|_| progress.inc(1));
            let bands =
                (0..projected.bands()).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
            let pixels =
                bands.iter().flat_map(|band| &band.0).flat_map(|&[r, g, b, _]| [r, g, b]).collect();
            let image =
                RgbImage::from_raw(width, height, pixels).expect("the bands make up the panel");
            image::imageops::replace(
                &mut picture,
                &image,
                column * i64::from(width),
                row * i64::from(height),
            );
            bands.iter().for_each(|band| work += band.1);
        }
    }
    Ok((picture, work))
}

/// The front and back colours of each instance's vertices.
fn light_vertices(
    model: &Model,
    lighting: &mut Lighting,
    work: &mut Work,
) -> Result<Vec<[Vec<Vec4>; 2]>> {
    let light = |instance| {
        let part = model.part(instance);
        let [mut front, mut back] = [(); 2].map(|()| vec![Vec4::ONE; part.positions.len()]);
        *work += lighting.shade(model, instance, &part.into(), &mut front, &mut back)?;
        Ok([front, back])
    };
    model.instances.iter().map(light).collect()
}

struct Panel<'a> {
    model: &'a Model,
    projected: &'a Projected<'a>,
    lighting: Lighting,
    /// Empty when shading per pixel.
    lit: Vec<[Vec<Vec4>; 2]>,
    width: usize,
}

impl Panel<'_> {
    /// One band's pixels, in sRGB.
    fn band(&self, band: usize) -> Result<(Vec<[u8; 4]>, Work)> {
        let (rows, mut hits) = self.projected.visible(band);
        hits.sort_by_key(|hit| hit.instance);
        let (mut lighting, mut work) = (self.lighting.clone(), Work::default());
        let mut pixels = vec![BACKGROUND; self.width * rows / SAMPLES];
        for hits in hits.chunk_by(|a, b| a.instance == b.instance) {
            let instance = &self.model.instances[hits[0].instance];
            let (part, material) = (self.model.part(instance), self.model.material(instance));
            let mut colors: Vec<Vec4>;
            if let Some(sides) = self.lit.get(hits[0].instance) {
                colors = hits
                    .iter()
                    .map(|hit| hit.interpolate(&sides[usize::from(hit.from_behind)]))
                    .collect();
            } else {
                let positions: Vec<Vec3> =
                    hits.iter().map(|hit| hit.interpolate(&part.positions)).collect();
                let facing = |hit: &Hit| {
                    hit.interpolate(&part.normals) * if hit.from_behind { -1.0 } else { 1.0 }
                };
                let normals: Vec<Vec3> = hits.iter().map(facing).collect();
                let tints: Vec<Vec4> = hits
                    .iter()
                    .filter(|_| !part.colors.is_empty())
                    .map(|hit| hit.interpolate(&part.colors))
                    .collect();
                colors = vec![Vec4::ZERO; hits.len()];
                let points = Points { positions: &positions, normals: &normals, colors: &tints };
                work += lighting.shade(self.model, instance, &points, &mut colors, &mut [])?;
            }
            if let Some(map) = &material.texture
                && let Some(uvs) = part.uvs.get(map.uv_set)
            {
                let sampler = texture::Sampler::new(map, &self.model.images[map.image].pixels);
                colors
                    .iter_mut()
                    .zip(hits)
                    .for_each(|(color, hit)| *color *= sampler.sample(hit.interpolate(uvs)));
            }
            for (hit, color) in hits.iter().zip(colors) {
                let pixel = hit.row / SAMPLES * self.width + hit.column / SAMPLES;
                pixels[pixel] += (color.min(Vec4::ONE) - BACKGROUND) / (SAMPLES * SAMPLES) as f32;
            }
        }
        Ok((color::encode(&pixels), work))
    }
}

const _: () = assert!(BAND_ROWS.is_multiple_of(SAMPLES));
