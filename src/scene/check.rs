//! The domain of every parameter.

use super::{Curve, Edge, Fog, Light, Material, Models, Place, Projection, Range, Scene};
use crate::error::{Error, Part};
use crate::math::matrix::{Matrix4, Wide};
use crate::simd::{Quad, each};

type Checked = Result<(), Error>;

impl Part {
    #[inline]
    fn require(
        self,
        holds: bool,
        field: &'static str,
        value: f32,
        expected: &'static str,
    ) -> Checked {
        if holds { Ok(()) } else { Err(Error::Parameter { part: self, field, value, expected }) }
    }

    #[inline]
    fn finite(self, field: &'static str, values: &[f32]) -> Checked {
        if are_finite(values) { Ok(()) } else { self.first_not_finite(field, values) }
    }

    #[cold]
    #[inline(never)]
    fn first_not_finite(self, field: &'static str, values: &[f32]) -> Checked {
        values.iter().try_for_each(|&value| self.require(value.is_finite(), field, value, "finite"))
    }

    #[inline]
    fn not_negative(self, field: &'static str, value: f32) -> Checked {
        self.require((0.0..=f32::MAX).contains(&value), field, value, "finite and at least 0")
    }

    #[inline]
    fn positive(self, field: &'static str, value: f32) -> Checked {
        // By its bits, since a comparison takes a denormal for 0 if the host flushes them.
        let holds = (1..=f32::MAX.to_bits()).contains(&value.to_bits());
        self.require(holds, field, value, "finite and above 0")
    }

    #[inline]
    fn finite_f64(self, field: &'static str, values: &[f64]) -> Checked {
        values.iter().try_for_each(|&v| self.require(v.is_finite(), field, v as f32, "finite"))
    }

    #[inline]
    fn direction(self, field: &'static str, vector: [f64; 3], allow_zero: bool) -> Checked {
        self.finite_f64(field, &vector)?;
        self.require(allow_zero || vector != [0.0; 3], field, 0.0, "longer than zero")
    }
}

/// Without an early exit the common case is a few vector instructions.
#[inline(always)]
fn are_finite(values: &[f32]) -> bool {
    // Each product is 0 or NaN.
    let quad =
        |values: &[f32]| Quad::from_array(each!(i < 4 => values.get(i).copied().unwrap_or(0.0)));
    values.chunks(4).fold(Quad::ZERO, |poison, values| poison + quad(values) * 0.0) == Quad::ZERO
}

pub(crate) fn draw(what: &Scene<'_>, front: &Material, matrix: &[[f32; 4]; 4]) -> Checked {
    scene(what)?;
    material(Part::Material, front)?;
    model(matrix, what.setting.models)
}

#[inline(never)]
pub(crate) fn scene(scene: &Scene<'_>) -> Checked {
    let (part, setting) = (Part::Scene, &scene.setting);
    if let Some(view) = &setting.view {
        part.finite("view matrix", view.as_flattened())?;
    }
    viewer(setting.viewer)?;
    part.finite("ambient color", &setting.ambient)?;
    if let Some(harmonics) = &setting.harmonics {
        part.finite("harmonics", harmonics.coefficients.as_flattened())?;
    }
    scene.lights.iter().enumerate().try_for_each(|(index, each)| light(Part::Light(index), each))
}

#[inline]
pub(crate) fn viewer(viewer: Place) -> Checked {
    match viewer {
        Place::Point(position) => Part::Scene.finite_f64("viewer position", &position),
        Place::Direction(direction) => Part::Scene.direction("viewer direction", direction, false),
    }
}

#[inline(never)]
pub(crate) fn light(part: Part, light: &Light) -> Checked {
    match light.place {
        Place::Point(position) => part.finite_f64("position", &position)?,
        Place::Direction(direction) => part.direction("direction", direction, light.lenient)?,
    }
    let [r, g, b] = light.specular;
    part.finite("diffuse color", &light.diffuse)?;
    part.finite("specular color", &[r, g, b, light.specular_alpha])?;
    if let Some(ambient) = &light.ambient {
        part.finite("ambient color", ambient)?;
    }

    let [constant, linear, quadratic] = light.attenuation.polynomial;
    part.not_negative("constant attenuation", constant)?;
    part.not_negative("linear attenuation", linear)?;
    part.not_negative("quadratic attenuation", quadratic)?;
    part.positive("attenuation cap", light.attenuation.cap)?;
    match light.attenuation.range {
        Range::Unlimited => {}
        Range::Hard(range) => part.not_negative("range", range)?,
        Range::Smooth(range) | Range::Faded(range) => part.positive("range", range)?,
    }

    let Some(spot) = &light.spot else { return Ok(()) };
    part.direction("spot direction", spot.axis.map(f64::from), light.lenient)?;
    match spot.cone.0 {
        Edge::OpenGl { cutoff, exponent } => {
            part.finite_f64("cone angle", &[cutoff])?;
            part.not_negative("cone exponent", exponent)
        }
        Edge::Direct3d { inner, outer, falloff } => {
            part.finite_f64("cone angle", &[inner, outer])?;
            part.finite("cone falloff", &[falloff])
        }
        Edge::Unity { offset, scale } => part.finite("cone", &[offset, scale]),
        Edge::Gltf { inner, outer } => part.finite_f64("cone angle", &[inner, outer]),
    }
}

#[inline(always)]
pub(crate) fn material(part: Part, material: &Material) -> Checked {
    #[cold]
    fn first_bad_color(
        part: Part,
        [emissive, ambient, diffuse, specular]: &[[f32; 4]; 4],
    ) -> Checked {
        // Diffuse goes first, since ambient is a copy of it unless it was set.
        part.finite("diffuse color", &diffuse[..3])?;
        part.finite("ambient color", ambient)?;
        part.finite("specular color", specular)?;
        part.finite("emissive color", emissive)?;
        part.finite("alpha", &diffuse[3..])
    }
    if !are_finite(material.colors.as_flattened()) {
        return first_bad_color(part, &material.colors);
    }
    if material.lenient {
        part.finite("shininess", &[material.shininess])
    } else {
        part.not_negative("shininess", material.shininess)
    }
}

#[inline(never)]
pub(crate) fn model(model: &Matrix4, models: Models) -> Checked {
    Part::Matrix.finite("model matrix", model.as_flattened())?;
    if models == Models::Any || model.map(|column| column[3]) == [0.0, 0.0, 0.0, 1.0] {
        return Ok(());
    }
    models.projective_column(&Wide::new(model)).map_or(Ok(()), |column| {
        let (field, expected) =
            ("the model matrix's bottom row", "(0, 0, 0, 1), not projective or transposed");
        Part::Matrix.require(false, field, model[column][3], expected)
    })
}

#[inline]
pub(crate) fn normal_matrix(matrix: &[[f32; 3]; 3]) -> Checked {
    Part::Matrix.finite("normal matrix", matrix.as_flattened())
}

#[inline]
pub(crate) fn clip_matrix(matrix: &[[f32; 4]; 4]) -> Checked {
    Part::Matrix.finite("clip matrix", matrix.as_flattened())
}

pub(crate) fn projection(projection: &Projection) -> Checked {
    Part::Projection.finite("matrix", projection.matrix.as_flattened())?;
    projection.viewport.map_or(Ok(()), |viewport| {
        Part::Projection.finite("viewport", &viewport.rectangle)?;
        Part::Projection.finite("depth range", &viewport.depths)
    })
}

pub(crate) fn fog(fog: &Fog) -> Checked {
    match fog.curve {
        Curve::Linear { start, end } => {
            Part::Fog.finite("start", &[start]).and(Part::Fog.finite("end", &[end]))
        }
        Curve::Exponential(density) | Curve::ExponentialSquared(density) => {
            Part::Fog.finite("density", &[density])
        }
    }
}
