//! Drawing: find the triangles at each sample, then colour the samples, a band at a time.

pub mod raster;

use anyhow::Result;
use glam::{Vec3, Vec4};
use image::RgbImage;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::raster::{BAND_ROWS, Hit, Projected};
use crate::arguments::{LightingModel, Render, Shading};
use crate::camera::Camera;
use crate::color;
use crate::lighting::{Lighting, Work};
use crate::model::{Alpha, Model, Part};
use crate::paint::{self, Paint};

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;

const BACKGROUND: Vec4 = Vec4::new(0.018, 0.02, 0.025, 1.0);

pub fn picture(
    model: &mut Model,
    render: &Render,
    progress: &ProgressBar,
) -> Result<(RgbImage, Work)> {
    let (models, shadings) = if render.compare {
        (
            vec![LightingModel::Lambert, LightingModel::Phong, LightingModel::Blinn],
            vec![Shading::Vertex, Shading::Pixel],
        )
    } else {
        (vec![render.options.lighting], vec![render.shading])
    };
    let size =
        render.size(Camera::of_file(model, &render.options).and_then(|(lens, _)| lens.aspect));
    let [width, height] =
        [size[0].div_ceil(models.len() as u32), size[1].div_ceil(shadings.len() as u32)];
    let camera = Camera::new(model, &render.options, f64::from(width) / f64::from(height))?;
    let lighting = Lighting::new(model, &camera, &render.options)?;
    paint::decode(model, |_, _| true)?;

    let projected =
        Projected::new(model, &camera, [width, height].map(|side| side as usize * SAMPLES))?;
    progress.set_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
    progress.set_length((projected.bands() * models.len() * shadings.len()) as u64);
    progress.set_message("drawing");

    let (mut picture, mut work, mut is_empty) =
        (RgbImage::new(size[0], size[1]), Work::default(), true);
    for (row, &shading) in (0..).zip(&shadings) {
        for (column, &lighting_model) in (0..).zip(&models) {
            let mut lighting = lighting.clone();
            lighting.model = lighting_model;
            let panel =
                Panel { model, projected: &projected, lighting, shading, width: width as usize };
            let draw = |band| panel.band(band).inspect(|_| progress.inc(1));
            let bands =
                (0..projected.bands()).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
            let pixels = bands
                .iter()
                .flat_map(|band| &band.pixels)
                .flat_map(|&[r, g, b, _]| [r, g, b])
                .collect();
            let image =
                RgbImage::from_raw(width, height, pixels).expect("the bands make up the panel");
            image::imageops::replace(
                &mut picture,
                &image,
                column * i64::from(width),
                row * i64::from(height),
            );
            bands.iter().for_each(|band| work += band.work);
            is_empty &= bands.iter().all(|band| band.is_empty);
        }
    }
    if is_empty {
        model.warnings.push("nothing is in view; --eye and --target move the camera".into());
    }
    Ok((picture, work))
}

struct Panel<'a> {
    model: &'a Model,
    projected: &'a Projected<'a>,
    lighting: Lighting,
    shading: Shading,
    width: usize,
}

struct Band {
    /// In sRGB.
    pixels: Vec<[u8; 4]>,
    work: Work,
    is_empty: bool,
}

impl Panel<'_> {
    fn band(&self, band: usize) -> Result<Band> {
        let (rows, mut hits) = self.projected.visible(band);
        hits.sort_by_key(|hit| (hit.instance, hit.triangle));
        let (mut lighting, mut work) = (self.lighting.clone(), Work::default());
        let (mut samples, mut layers) = (vec![BACKGROUND; self.width * SAMPLES * rows], Vec::new());
        for hits in hits.chunk_by(|a, b| a.instance == b.instance) {
            let instance = &self.model.instances[hits[0].instance as usize];
            let (part, is_blended) =
                (self.model.part(instance), self.model.material(instance).alpha == Alpha::Blend);
            let paint = Paint::new(self.model, part);
            let mut shade = |points: &Part| {
                let mut lit = vec![Vec4::ZERO; points.positions.len()];
                work += lighting.shade(self.model, instance, points, &mut lit, &mut [])?;
                Ok(lit)
            };
            let lit = match self.shading {
                Shading::Vertex => light_corners(part, hits, &mut shade)?,
                Shading::Pixel => shade(&samples_of(part, hits))?,
            };
            for (hit, light) in hits.iter().zip(lit) {
                let color = paint.apply(light, |uvs| hit.interpolate(uvs));
                if is_blended {
                    layers.push((hit.sample, hit.depth, color));
                } else {
                    samples[hit.sample as usize] = color;
                }
            }
        }
        layers.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (sample, _, color) in layers {
            samples[sample as usize] = samples[sample as usize].lerp(color, color.w);
        }

        let mut pixels = vec![Vec4::ZERO; self.width * rows / SAMPLES];
        for (row, samples) in samples.chunks(self.width * SAMPLES).enumerate() {
            for (pixel, across) in
                pixels[row / SAMPLES * self.width..].iter_mut().zip(samples.chunks(SAMPLES))
            {
                *pixel += across.iter().sum::<Vec4>() / (SAMPLES * SAMPLES) as f32;
            }
        }
        Ok(Band { pixels: color::encode(&pixels), work, is_empty: hits.is_empty() })
    }
}

fn towards_eye(normal: Vec3, hit: &Hit) -> Vec3 {
    if hit.from_behind { -normal } else { normal }
}

/// The light at each hit, interpolated from that at its triangle's corners.
fn light_corners(
    part: &Part,
    hits: &[Hit],
    shade: &mut impl FnMut(&Part) -> Result<Vec<Vec4>>,
) -> Result<Vec<Vec4>> {
    let triangles = hits.chunk_by(|a, b| a.triangle == b.triangle);
    let mut corners =
        part.select(&Vec::from_iter(triangles.clone().flat_map(|hits| hits[0].corners)));
    for (normals, hits) in corners.normals.chunks_mut(3).zip(triangles.clone()) {
        normals.iter_mut().for_each(|normal| *normal = towards_eye(*normal, &hits[0]));
    }
    let lit = shade(&corners)?;
    let by_triangle = triangles.zip(lit.as_chunks().0);
    Ok(by_triangle
        .flat_map(|(hits, &corners)| hits.iter().map(move |hit| hit.blend(corners)))
        .collect())
}

/// A vertex at each hit.
fn samples_of(part: &Part, hits: &[Hit]) -> Part {
    let colored = if part.colors.is_empty() { &[] } else { hits };
    Part {
        positions: hits.iter().map(|hit| hit.interpolate(&part.positions)).collect(),
        normals: hits.iter().map(|hit| towards_eye(hit.interpolate(&part.normals), hit)).collect(),
        colors: colored.iter().map(|hit| hit.interpolate(&part.colors)).collect(),
        ..Part::default()
    }
}

const _: () = assert!(BAND_ROWS.is_multiple_of(SAMPLES));
