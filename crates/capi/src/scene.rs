//! Lights, scenes and materials as plain structs. Each enum's value indexes its list of choices.

use lighting::{
    Attenuation, ColorSource, Cone, Facing, Harmonics, Light, Material, Normals, Scene, Term,
    Viewer, unity,
};

use super::conventions::{vertexlight_gltf_light, vertexlight_unity_light};
use super::status::{Failure, Result, choose, required, slice};

/// `place` is a point.
pub const VERTEXLIGHT_LIGHT_POINT: u32 = 0;
/// `place` points towards the light.
pub const VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM: u32 = 1;
/// `place` is the way the light travels.
pub const VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG: u32 = 2;

pub const VERTEXLIGHT_RANGE_NONE: u32 = 0;
/// 0 where d > range.
pub const VERTEXLIGHT_RANGE_HARD: u32 = 1;
/// Times max(1 - (d / range)^4, 0).
pub const VERTEXLIGHT_RANGE_SMOOTH: u32 = 2;

pub const VERTEXLIGHT_CONE_NONE: u32 = 0;
/// `cone` is the cutoff and the exponent.
pub const VERTEXLIGHT_CONE_OPENGL_HALF_DEGREES: u32 = 1;
pub const VERTEXLIGHT_CONE_OPENGL_HALF_COSINE: u32 = 2;
/// `cone` is the inner angle, the outer angle and the falloff.
pub const VERTEXLIGHT_CONE_DIRECT3D_FULL_RADIANS: u32 = 3;
pub const VERTEXLIGHT_CONE_DIRECT3D_HALF_COSINES: u32 = 4;
/// `cone` is the x and y of unity_LightAtten.
pub const VERTEXLIGHT_CONE_UNITY_LIGHT_ATTEN: u32 = 5;
/// `cone` is the inner and the outer angle.
pub const VERTEXLIGHT_CONE_GLTF_HALF_RADIANS: u32 = 6;
pub const VERTEXLIGHT_CONE_GLTF_HALF_COSINES: u32 = 7;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_light {
    /// VERTEXLIGHT_LIGHT_*.
    pub kind: u32,
    pub place: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
    pub ambient: [f32; 3],
    /// A point light fades by 1 / (constant + linear d + quadratic d^2). For no fading: 1, 0, 0.
    pub attenuation: [f32; 3],
    /// The most that this can be, or 0 for no cap.
    pub attenuation_cap: f32,
    /// VERTEXLIGHT_RANGE_*.
    pub range_kind: u32,
    pub range: f32,
    /// VERTEXLIGHT_CONE_*.
    pub cone_kind: u32,
    /// The way the light travels.
    pub cone_axis: [f32; 3],
    pub cone: [f32; 3],
}

impl vertexlight_light {
    fn convert(&self) -> Result<Light> {
        let [constant, linear, quadratic] = self.attenuation;
        let open = Attenuation::inverse_polynomial(constant, linear, quadratic);
        let open =
            if self.attenuation_cap == 0.0 { open } else { open.with_cap(self.attenuation_cap) };
        let ranges = [open, open.with_range(self.range), open.with_smooth_range(self.range)];
        let attenuation = choose("a light's range_kind", self.range_kind, &ranges)?;
        let light = match self.kind {
            VERTEXLIGHT_LIGHT_POINT => Light::point(self.place, self.diffuse, attenuation),
            VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM => Light::directional_from(self.place, self.diffuse),
            VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG => {
                Light::directional_along(self.place, self.diffuse)
            }
            other => return Err(Failure::Enum("a light's kind", other)),
        };
        let (light, [a, b, c]) =
            (light.with_specular(self.specular).with_ambient(self.ambient), self.cone);
        let cone = match self.cone_kind {
            VERTEXLIGHT_CONE_NONE => return Ok(light),
            VERTEXLIGHT_CONE_OPENGL_HALF_DEGREES => Cone::opengl_half_degrees(a, b),
            VERTEXLIGHT_CONE_OPENGL_HALF_COSINE => Cone::opengl_half_cosine(a, b),
            VERTEXLIGHT_CONE_DIRECT3D_FULL_RADIANS => Cone::direct3d_full_radians(a, b, c),
            VERTEXLIGHT_CONE_DIRECT3D_HALF_COSINES => Cone::direct3d_half_cosines(a, b, c),
            VERTEXLIGHT_CONE_UNITY_LIGHT_ATTEN => Cone::unity_light_atten(a, b),
            VERTEXLIGHT_CONE_GLTF_HALF_RADIANS => Cone::gltf_half_radians(a, b),
            VERTEXLIGHT_CONE_GLTF_HALF_COSINES => Cone::gltf_half_cosines(a, b),
            other => return Err(Failure::Enum("a light's cone_kind", other)),
        };
        Ok(light.with_cone(self.cone_axis, cone))
    }
}

pub const VERTEXLIGHT_NORMALS_NORMALIZED: u32 = 0;
pub const VERTEXLIGHT_NORMALS_RESCALED: u32 = 1;
pub const VERTEXLIGHT_NORMALS_UNCHANGED: u32 = 2;

/// Into the specular output if the call has one, and otherwise into the color.
pub const VERTEXLIGHT_SPECULAR_BY_OUTPUTS: u32 = 0;
pub const VERTEXLIGHT_SPECULAR_COMBINED: u32 = 1;
pub const VERTEXLIGHT_SPECULAR_SEPARATE: u32 = 2;

pub const VERTEXLIGHT_HARMONICS_NONE: u32 = 0;
/// 27 floats: the colors that multiply 1, x, y, z, xy, yz, zz, zx and xx - yy.
pub const VERTEXLIGHT_HARMONICS_POLYNOMIAL: u32 = 1;
/// 27 floats: the colors that multiply 1, y, z, x, xy, yz, 3zz - 1, zx and xx - yy.
pub const VERTEXLIGHT_HARMONICS_L2: u32 = 2;
/// 28 floats: unity_SHAr, SHAg, SHAb, SHBr, SHBg, SHBb and SHC.
pub const VERTEXLIGHT_HARMONICS_UNITY: u32 = 3;
/// 9 floats: the direction up, the sky's color and the ground's.
pub const VERTEXLIGHT_HARMONICS_SKY_AND_GROUND: u32 = 4;

/// An array may be null if its count is 0. Errors number the lights through all three arrays.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_scene {
    pub lights: *const vertexlight_light,
    pub light_count: usize,
    pub unity_lights: *const vertexlight_unity_light,
    pub unity_light_count: usize,
    pub gltf_lights: *const vertexlight_gltf_light,
    pub gltf_light_count: usize,
    /// A point, or with the flag a direction towards the viewer.
    pub viewer: [f32; 3],
    pub viewer_is_direction: u32,
    pub ambient: [f32; 3],
    /// VERTEXLIGHT_HARMONICS_*.
    pub harmonics_kind: u32,
    pub harmonics: *const f32,
    /// VERTEXLIGHT_NORMALS_*.
    pub normals: u32,
    /// VERTEXLIGHT_SPECULAR_*.
    pub specular: u32,
    /// Clamp results to [0, 1].
    pub clamp: u32,
    /// Stop N.L at 1.
    pub cap_diffuse: u32,
}

impl vertexlight_scene {
    /// # Safety
    /// Its pointers are valid for their counts.
    pub(super) unsafe fn convert<'a>(&self, lights: &'a mut Vec<Light>) -> Result<Scene<'a>> {
        // SAFETY: passed on from the caller.
        let (own, unity, gltf, harmonics) = unsafe {
            (
                slice("lights", self.lights, self.light_count)?,
                slice("unity_lights", self.unity_lights, self.unity_light_count)?,
                slice("gltf_lights", self.gltf_lights, self.gltf_light_count)?,
                self.harmonics()?,
            )
        };
        let own = own.iter().map(vertexlight_light::convert);
        let others = unity
            .iter()
            .map(|light| Ok(light.convert()))
            .chain(gltf.iter().map(vertexlight_gltf_light::convert));
        refill(lights, own.chain(others))?;

        let viewer = if self.viewer_is_direction != 0 {
            Viewer::in_direction(self.viewer)
        } else {
            Viewer::at(self.viewer)
        };
        let normals = [Normals::Normalized, Normals::Rescaled, Normals::Unchanged];
        let scene = Scene::new(lights, viewer)
            .with_ambient(self.ambient)
            .with_normals(choose("the scene's normals", self.normals, &normals)?)
            .with_clamp(self.clamp != 0)
            .with_diffuse_cap(self.cap_diffuse != 0);
        let separate =
            choose("the scene's specular", self.specular, &[None, Some(false), Some(true)])?;
        let scene = separate.map_or(scene, |separate| scene.with_separate_specular(separate));
        Ok(harmonics.map_or(scene, |harmonics| scene.with_harmonics(harmonics)))
    }

    /// # Safety
    /// `harmonics` has the floats that its kind says.
    unsafe fn harmonics(&self) -> Result<Option<Harmonics>> {
        const NAME: &str = "harmonics";
        // SAFETY: passed on from the caller.
        Ok(Some(unsafe {
            match self.harmonics_kind {
                VERTEXLIGHT_HARMONICS_NONE => return Ok(None),
                VERTEXLIGHT_HARMONICS_POLYNOMIAL => {
                    Harmonics::from_polynomial(*required(NAME, self.harmonics.cast())?)
                }
                VERTEXLIGHT_HARMONICS_L2 => {
                    Harmonics::from_l2(*required(NAME, self.harmonics.cast())?)
                }
                VERTEXLIGHT_HARMONICS_UNITY => {
                    let &[ar, ag, ab, br, bg, bb, c] =
                        required::<[[f32; 4]; 7]>(NAME, self.harmonics.cast())?;
                    unity::harmonics([ar, ag, ab], [br, bg, bb], c)
                }
                VERTEXLIGHT_HARMONICS_SKY_AND_GROUND => {
                    let &[up, sky, ground] =
                        required::<[[f32; 3]; 3]>(NAME, self.harmonics.cast())?;
                    Harmonics::sky_and_ground(up, sky, ground)
                }
                other => return Err(Failure::Enum("the scene's harmonics_kind", other)),
            }
        }))
    }
}

/// Replaces the lights, and keeps their storage.
pub(super) fn refill(
    lights: &mut Vec<Light>,
    mut new: impl Iterator<Item = Result<Light>>,
) -> Result {
    lights.clear();
    new.try_for_each(|light| light.map(|light| lights.push(light)))
}

pub const VERTEXLIGHT_MODEL_LAMBERT: u32 = 0;
pub const VERTEXLIGHT_MODEL_PHONG: u32 = 1;
pub const VERTEXLIGHT_MODEL_BLINN_PHONG: u32 = 2;

/// FRONT under Blinn, and FRONT_OR_EDGE under Phong.
pub const VERTEXLIGHT_FACING_BY_MODEL: u32 = 0;
/// A highlight needs N.L > 0.
pub const VERTEXLIGHT_FACING_FRONT: u32 = 1;
/// A highlight needs N.L >= 0.
pub const VERTEXLIGHT_FACING_FRONT_OR_EDGE: u32 = 2;
pub const VERTEXLIGHT_FACING_ANY: u32 = 3;

/// Any source whose stream a call lacks falls back to this one.
pub const VERTEXLIGHT_SOURCE_MATERIAL: u32 = 0;
pub const VERTEXLIGHT_SOURCE_COLORS: u32 = 1;
pub const VERTEXLIGHT_SOURCE_SECOND_COLORS: u32 = 2;
pub const VERTEXLIGHT_SOURCE_MATERIAL_TIMES_COLORS: u32 = 3;
pub const VERTEXLIGHT_SOURCE_MATERIAL_TIMES_SECOND_COLORS: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_material {
    /// VERTEXLIGHT_MODEL_*.
    pub model: u32,
    /// Its alpha is the result's.
    pub diffuse: [f32; 4],
    pub specular: [f32; 3],
    pub ambient: [f32; 3],
    pub emissive: [f32; 3],
    pub shininess: f32,
    /// VERTEXLIGHT_FACING_*.
    pub facing: u32,
    pub zero_to_the_zero_is_one: u32,
    /// VERTEXLIGHT_SOURCE_*, and so are the next three.
    pub diffuse_source: u32,
    pub specular_source: u32,
    pub ambient_source: u32,
    pub emissive_source: u32,
}

impl vertexlight_material {
    pub(super) fn convert(&self) -> Result<Material> {
        use ColorSource::{Colors, MaterialTimesColors, MaterialTimesSecondColors, SecondColors};
        let [diffuse @ .., alpha] = self.diffuse;
        let material = match self.model {
            VERTEXLIGHT_MODEL_LAMBERT => Material::lambert(diffuse),
            VERTEXLIGHT_MODEL_PHONG => Material::phong(diffuse, self.specular, self.shininess),
            VERTEXLIGHT_MODEL_BLINN_PHONG => {
                Material::blinn_phong(diffuse, self.specular, self.shininess)
            }
            other => return Err(Failure::Enum("the material's model", other)),
        };
        let mut material =
            material.with_alpha(alpha).with_ambient(self.ambient).with_emissive(self.emissive);
        let facings = [None, Some(Facing::Front), Some(Facing::FrontOrEdge), Some(Facing::Any)];
        if let Some(facing) = choose("the material's facing", self.facing, &facings)? {
            material = material.with_facing(facing);
        }
        let sources = [
            ColorSource::Material,
            Colors,
            SecondColors,
            MaterialTimesColors,
            MaterialTimesSecondColors,
        ];
        for (term, source) in [
            (Term::Diffuse, self.diffuse_source),
            (Term::Specular, self.specular_source),
            (Term::Ambient, self.ambient_source),
            (Term::Emissive, self.emissive_source),
        ] {
            material =
                material.with_source(term, choose("a source of the material", source, &sources)?);
        }
        Ok(material.with_zero_to_the_zero_as_one(self.zero_to_the_zero_is_one != 0))
    }
}
