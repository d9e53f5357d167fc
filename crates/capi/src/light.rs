//! A plain light.

use lighting::{Attenuation, Cone, Light, Part};

use super::header::*;
use super::shader::{CLight, set_light, vertexlight_shader};
use super::status::{Result, bad_enum, check_reserved, check_unused};

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_light() -> vertexlight_light {
    vertexlight_light {
        kind: VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM,
        place: [0.0, 0.0, 1.0],
        color: [1.0; 3],
        attenuation: Attenuation::NONE.polynomial(),
        ..Default::default()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_light(
    shader: *mut vertexlight_shader,
    index: usize,
    light: *const vertexlight_light,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_light(shader, index, light) }
}

impl CLight for vertexlight_light {
    fn convert(&self, part: Part) -> Result<Light> {
        check_reserved(part, &self.reserved)?;
        let attenuation = self.attenuation(part)?;
        let mut light = match self.kind {
            VERTEXLIGHT_LIGHT_POINT => {
                ensure!(
                    self.attenuation != [0.0; 3],
                    VERTEXLIGHT_BAD_PARAMETER,
                    "{part}: attenuation is all 0; for no fading, give 1, 0, 0"
                );
                Light::point(self.place, self.color, attenuation)
            }
            VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM => Light::directional_from(self.place, self.color),
            VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG => Light::directional_along(self.place, self.color),
            other => return Err(bad_enum(part, "kind", other)),
        };
        match self.has_specular {
            0 => check_unused(part, "specular", &self.specular, "has_specular")?,
            _ => light = light.with_specular(self.specular),
        }
        let light = light.with_ambient(self.ambient);
        Ok(self.cone(part)?.map_or(light, |cone| light.with_cone(self.cone_axis, cone)))
    }
}

impl vertexlight_light {
    fn attenuation(&self, part: Part) -> Result<Attenuation> {
        let [constant, linear, quadratic] = self.attenuation;
        let open = Attenuation::inverse_polynomial(constant, linear, quadratic);
        let open =
            if self.attenuation_cap == 0.0 { open } else { open.with_cap(self.attenuation_cap) };
        let limited = match self.range_kind {
            VERTEXLIGHT_RANGE_NONE => {
                return check_unused(part, "range", &[self.range], "range_kind").map(|()| open);
            }
            VERTEXLIGHT_RANGE_HARD => open.with_range(self.range),
            VERTEXLIGHT_RANGE_SMOOTH => open.with_smooth_range(self.range),
            other => return Err(bad_enum(part, "range_kind", other)),
        };
        ensure!(
            self.range != 0.0,
            VERTEXLIGHT_BAD_PARAMETER,
            "{part}: range_kind is set, but range is 0"
        );
        Ok(limited)
    }

    fn cone(&self, part: Part) -> Result<Option<Cone>> {
        let [a, b, c] = self.cone;
        let (cone, is_open) = match self.cone_kind {
            VERTEXLIGHT_CONE_NONE => {
                check_unused(part, "cone", &self.cone, "cone_kind")?;
                return check_unused(part, "cone_axis", &self.cone_axis, "cone_kind")
                    .map(|()| None);
            }
            VERTEXLIGHT_CONE_OPENGL_HALF_DEGREES => (Cone::opengl_half_degrees(a, b), a != 0.0),
            VERTEXLIGHT_CONE_OPENGL_HALF_COSINE => (Cone::opengl_half_cosine(a, b), true),
            VERTEXLIGHT_CONE_DIRECT3D_FULL_RADIANS => {
                (Cone::direct3d_full_radians(a, b, c), b != 0.0)
            }
            VERTEXLIGHT_CONE_DIRECT3D_HALF_COSINES => (Cone::direct3d_half_cosines(a, b, c), true),
            VERTEXLIGHT_CONE_UNITY_LIGHT_ATTEN => (Cone::unity_light_atten(a, b), b != 0.0),
            VERTEXLIGHT_CONE_GLTF_HALF_RADIANS => (Cone::gltf_half_radians(a, b), b != 0.0),
            VERTEXLIGHT_CONE_GLTF_HALF_COSINES => (Cone::gltf_half_cosines(a, b), true),
            other => return Err(bad_enum(part, "cone_kind", other)),
        };
        ensure!(
            is_open,
            VERTEXLIGHT_BAD_PARAMETER,
            "{part}: cone_kind is set, but the cone's width is 0"
        );
        Ok(Some(cone))
    }
}
