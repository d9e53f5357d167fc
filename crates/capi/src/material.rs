//! A plain material.

use lighting::{ColorSource, Facing, Material, Part, Term};

use super::header::*;
use super::shader::{handle, vertexlight_shader};
use super::status::{Result, bad_enum, check_reserved, check_unused, choose, optional, required};

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_material() -> vertexlight_material {
    let (diffuse, alpha) = (Material::default().diffuse(), Material::default().alpha());
    vertexlight_material {
        model: VERTEXLIGHT_MODEL_LAMBERT,
        diffuse,
        has_alpha: 1,
        alpha,
        ..Default::default()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_material(
    shader: *mut vertexlight_shader,
    front: *const vertexlight_material,
    back: *const vertexlight_material,
) -> vertexlight_status {
    entry! {
        let front = required("front", front)?.convert(Part::Material)?;
        let back = optional("back", back)?.map(|back| back.convert(Part::BackMaterial)).transpose()?;
        Ok(handle(shader)?.set_materials(&front, back.as_ref())?)
    }
}

impl vertexlight_material {
    fn convert(&self, part: Part) -> Result<Material> {
        use ColorSource::{Colors, MaterialTimesColors, MaterialTimesSecondColors, SecondColors};
        check_reserved(part, &self.reserved)?;
        let mut material = match self.model {
            VERTEXLIGHT_MODEL_LAMBERT => Material::lambert(self.diffuse),
            VERTEXLIGHT_MODEL_PHONG => Material::phong(self.diffuse, self.specular, self.shininess),
            VERTEXLIGHT_MODEL_BLINN_PHONG => {
                Material::blinn_phong(self.diffuse, self.specular, self.shininess)
            }
            other => return Err(bad_enum(part, "model", other)),
        };
        match self.has_ambient {
            0 => check_unused(part, "ambient", &self.ambient, "has_ambient")?,
            _ => material = material.with_ambient(self.ambient),
        }
        match self.has_alpha {
            0 => check_unused(part, "alpha", &[self.alpha], "has_alpha")?,
            _ => material = material.with_alpha(self.alpha),
        }
        if self.facing != VERTEXLIGHT_FACING_BY_MODEL {
            let facings = [Facing::Front, Facing::FrontOrEdge, Facing::Any];
            material = material.with_facing(choose(
                part,
                "facing",
                self.facing,
                VERTEXLIGHT_FACING_FRONT,
                &facings,
            )?);
        }
        let sources = [
            ColorSource::Material,
            Colors,
            SecondColors,
            MaterialTimesColors,
            MaterialTimesSecondColors,
        ];
        for (term, field, source) in [
            (Term::Diffuse, "diffuse_source", self.diffuse_source),
            (Term::Specular, "specular_source", self.specular_source),
            (Term::Ambient, "ambient_source", self.ambient_source),
            (Term::Emissive, "emissive_source", self.emissive_source),
        ] {
            if source != VERTEXLIGHT_SOURCE_DEFAULT {
                material = material.with_source(
                    term,
                    choose(part, field, source, VERTEXLIGHT_SOURCE_MATERIAL, &sources)?,
                );
            }
        }
        Ok(material
            .with_emissive(self.emissive)
            .with_zero_to_the_zero_as_one(self.zero_to_the_zero_is_one != 0))
    }
}
