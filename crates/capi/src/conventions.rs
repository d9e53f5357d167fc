//! Each graphics API's own state. Enums take that API's own values.

use lighting::{Light, direct3d9, gltf, opengl, unity};

use super::status::{Failure, Result, choose};

/// The glLight parameters of one enabled light, in eye space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_opengl_light {
    pub ambient: [f32; 4],
    pub diffuse: [f32; 4],
    pub specular: [f32; 4],
    pub position: [f32; 4],
    pub spot_direction: [f32; 3],
    pub spot_exponent: f32,
    /// 180 for no cone.
    pub spot_cutoff_half_degrees: f32,
    pub constant_attenuation: f32,
    pub linear_attenuation: f32,
    pub quadratic_attenuation: f32,
}

/// Builds one struct from the fields of another that have the same names.
macro_rules! copy_fields {
    ($from:expr => $($to:ident)::+ { $($field:ident),* $(; $($rest:tt)*)? }) => {
        $($to)::+ { $($field: $from.$field,)* $($($rest)*)? }
    };
}

/// Converts an OpenGL light either way.
macro_rules! opengl_light {
    ($from:expr => $($to:ident)::+) => {
        copy_fields!($from => $($to)::+ {
            ambient, diffuse, specular, position, spot_direction, spot_exponent, spot_cutoff_half_degrees,
            constant_attenuation, linear_attenuation, quadratic_attenuation
        })
    };
}

impl vertexlight_opengl_light {
    pub(super) fn convert(&self) -> Light {
        opengl_light!(self => opengl::Light).into()
    }
}

/// GL_LIGHT0 + index, as it starts.
#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_opengl_default_light(index: u32) -> vertexlight_opengl_light {
    let light = if index == 0 { opengl::Light::LIGHT0 } else { opengl::Light::default() };
    opengl_light!(light => vertexlight_opengl_light)
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_opengl_material {
    pub emission: [f32; 4],
    pub ambient: [f32; 4],
    pub diffuse: [f32; 4],
    pub specular: [f32; 4],
    pub shininess: f32,
}

/// For two-sided lighting, give the call a back output.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_opengl_state {
    pub ambient: [f32; 4],
    pub local_viewer: u32,
    pub separate_specular: u32,
    pub normalize: u32,
    pub rescale_normal: u32,
    pub clamp_vertex_color: u32,
    /// Whether GL_COLOR_MATERIAL is enabled.
    pub color_material: u32,
    /// The two GLenum arguments of glColorMaterial.
    pub color_material_face: u32,
    pub color_material_mode: u32,
    pub front: vertexlight_opengl_material,
    pub back: vertexlight_opengl_material,
}

const GL_FRONT: u32 = 0x0404;
const GL_BACK: u32 = 0x0405;
const GL_FRONT_AND_BACK: u32 = 0x0408;
const GL_AMBIENT: u32 = 0x1200;
const GL_DIFFUSE: u32 = 0x1201;
const GL_SPECULAR: u32 = 0x1202;
const GL_EMISSION: u32 = 0x1600;
const GL_AMBIENT_AND_DIFFUSE: u32 = 0x1602;

impl vertexlight_opengl_state {
    pub(super) fn convert(&self) -> Result<opengl::State> {
        let material = |from: &vertexlight_opengl_material| copy_fields!(from => opengl::Material { emission, ambient, diffuse, specular, shininess });
        Ok(opengl::State {
            ambient: self.ambient,
            local_viewer: self.local_viewer != 0,
            separate_specular: self.separate_specular != 0,
            normalize: self.normalize != 0,
            rescale_normal: self.rescale_normal != 0,
            clamp_vertex_color: self.clamp_vertex_color != 0,
            color_material: (self.color_material != 0)
                .then(|| self.color_material())
                .transpose()?,
            front: material(&self.front),
            back: material(&self.back),
        })
    }

    fn color_material(&self) -> Result<(opengl::Face, opengl::Mode)> {
        let face = match self.color_material_face {
            GL_FRONT => opengl::Face::Front,
            GL_BACK => opengl::Face::Back,
            GL_FRONT_AND_BACK => opengl::Face::FrontAndBack,
            other => return Err(Failure::Enum("color_material_face", other)),
        };
        let mode = match self.color_material_mode {
            GL_EMISSION => opengl::Mode::Emission,
            GL_AMBIENT => opengl::Mode::Ambient,
            GL_DIFFUSE => opengl::Mode::Diffuse,
            GL_SPECULAR => opengl::Mode::Specular,
            GL_AMBIENT_AND_DIFFUSE => opengl::Mode::AmbientAndDiffuse,
            other => return Err(Failure::Enum("color_material_mode", other)),
        };
        Ok((face, mode))
    }
}

/// OpenGL's state as it starts.
#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_opengl_default_state() -> vertexlight_opengl_state {
    let state = opengl::State::default();
    let material = copy_fields!(state.front => vertexlight_opengl_material { emission, ambient, diffuse, specular, shininess });
    vertexlight_opengl_state {
        ambient: state.ambient,
        clamp_vertex_color: 1,
        color_material_face: GL_FRONT_AND_BACK,
        color_material_mode: GL_AMBIENT_AND_DIFFUSE,
        front: material,
        back: material,
        ..Default::default()
    }
}

/// Laid out as D3DLIGHT9, in camera space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_direct3d9_light {
    /// A D3DLIGHTTYPE.
    pub light_type: u32,
    pub diffuse: [f32; 4],
    pub specular: [f32; 4],
    pub ambient: [f32; 4],
    pub position: [f32; 3],
    pub direction: [f32; 3],
    pub range: f32,
    pub falloff: f32,
    pub attenuation: [f32; 3],
    pub theta_full_radians: f32,
    pub phi_full_radians: f32,
}

impl vertexlight_direct3d9_light {
    pub(super) fn convert(&self) -> Result<Light> {
        let light_type = match self.light_type {
            1 => direct3d9::LightType::Point,
            2 => direct3d9::LightType::Spot,
            3 => direct3d9::LightType::Directional,
            other => return Err(Failure::Enum("a light's light_type", other)),
        };
        let light = copy_fields!(self => direct3d9::Light {
            diffuse, specular, ambient, position, direction, range, falloff, attenuation,
            theta_full_radians, phi_full_radians; light_type
        });
        Ok(light.into())
    }
}

/// Laid out as D3DMATERIAL9.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_direct3d9_material {
    pub diffuse: [f32; 4],
    pub ambient: [f32; 4],
    pub specular: [f32; 4],
    pub emissive: [f32; 4],
    pub power: f32,
}

/// The render states that bear on lighting, as SetRenderState takes them, and the material.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_direct3d9_state {
    pub ambient: u32,
    pub local_viewer: u32,
    pub specular_enable: u32,
    pub normalize_normals: u32,
    pub color_vertex: u32,
    pub diffuse_source: u32,
    pub specular_source: u32,
    pub ambient_source: u32,
    pub emissive_source: u32,
    pub material: vertexlight_direct3d9_material,
}

impl vertexlight_direct3d9_state {
    pub(super) fn convert(&self) -> Result<direct3d9::State> {
        use direct3d9::Source::{Color1, Color2, Material};
        let source = |value| choose("a material source", value, &[Material, Color1, Color2]);
        Ok(direct3d9::State {
            ambient: self.ambient,
            local_viewer: self.local_viewer != 0,
            specular_enable: self.specular_enable != 0,
            normalize_normals: self.normalize_normals != 0,
            color_vertex: self.color_vertex != 0,
            diffuse_source: source(self.diffuse_source)?,
            specular_source: source(self.specular_source)?,
            ambient_source: source(self.ambient_source)?,
            emissive_source: source(self.emissive_source)?,
            material: copy_fields!(self.material => direct3d9::Material { diffuse, ambient, specular, emissive, power }),
        })
    }
}

/// Direct3D's state as it starts.
#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_direct3d9_default_state() -> vertexlight_direct3d9_state {
    vertexlight_direct3d9_state {
        local_viewer: 1,
        color_vertex: 1,
        diffuse_source: 1,
        specular_source: 2,
        ..Default::default()
    }
}

/// The main light (_WorldSpaceLightPos0, _LightColor0), or with the flag a vertex light
/// (unity_LightPosition, unity_LightColor, unity_LightAtten, unity_SpotDirection).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_unity_light {
    pub is_vertex_light: u32,
    pub position: [f32; 4],
    pub color: [f32; 4],
    pub atten: [f32; 4],
    pub spot_direction: [f32; 4],
}

impl vertexlight_unity_light {
    pub(super) fn convert(&self) -> Light {
        match self.is_vertex_light {
            0 => unity::forward_light(self.position, self.color),
            _ => unity::vertex_light(self.position, self.color, self.atten, self.spot_direction),
        }
    }
}

/// A surface shader's SurfaceOutput, under Lambert or with the flag BlinnPhong.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_unity_surface {
    pub albedo: [f32; 3],
    pub emission: [f32; 3],
    pub specular: f32,
    pub gloss: f32,
    pub alpha: f32,
    pub is_blinn_phong: u32,
    pub spec_color: [f32; 4],
}

impl vertexlight_unity_surface {
    pub(super) fn convert(&self) -> lighting::Material {
        let surface =
            copy_fields!(self => unity::SurfaceOutput { albedo, emission, specular, gloss, alpha });
        if self.is_blinn_phong != 0 {
            surface.blinn_phong(self.spec_color)
        } else {
            surface.lambert()
        }
    }
}

pub const VERTEXLIGHT_GLTF_DIRECTIONAL: u32 = 0;
pub const VERTEXLIGHT_GLTF_POINT: u32 = 1;
pub const VERTEXLIGHT_GLTF_SPOT: u32 = 2;

/// A light of KHR_lights_punctual, on its node.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_gltf_light {
    /// VERTEXLIGHT_GLTF_*.
    pub light_type: u32,
    pub color: [f32; 3],
    pub intensity: f32,
    /// 0 for none.
    pub range: f32,
    pub inner_cone_half_radians: f32,
    pub outer_cone_half_radians: f32,
    /// The node's world matrix, by columns.
    pub world: [[f32; 4]; 4],
}

impl vertexlight_gltf_light {
    pub(super) fn convert(&self) -> Result<Light> {
        use gltf::LightType::{Directional, Point, Spot};
        let light_type =
            choose("a glTF light's light_type", self.light_type, &[Directional, Point, Spot])?;
        let light = copy_fields!(self => gltf::Light {
            color, intensity, inner_cone_half_radians, outer_cone_half_radians; light_type, range: Some(self.range)
        });
        Ok(light.on_node(&self.world))
    }
}
