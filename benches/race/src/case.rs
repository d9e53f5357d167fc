//! One row of the race: what is lit, and how.

use glam::{Mat3, Mat4, Quat, Vec3};
use vertexlight::reference::Reference;
use vertexlight::{Attenuation, Cone, Light, Material, Scene, Shader, Viewer, gltf};

/// The names are the macros of `rivals/scene.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Workload {
    Phong,
    Blinn,
    Spot,
    Colors,
    TwoSided,
    Interleaved,
    Normals,
    Clip,
}

impl Workload {
    pub fn name(self) -> &'static str {
        ["phong", "blinn", "spot", "colors", "two_sided", "interleaved", "normals", "clip"]
            [self as usize]
    }

    pub fn is_transform(self) -> bool {
        matches!(self, Self::Normals | Self::Clip)
    }

    /// The planes of floats that it writes. RGBA8 counts as one.
    pub fn planes_written(self) -> usize {
        match self {
            Self::Interleaved => 1,
            Self::Clip => 4,
            Self::TwoSided => 6,
            _ => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matrix {
    Rigid,
    Scaled,
    Sheared,
}

impl Matrix {
    /// Enough different poses that a branch predictor cannot learn them.
    pub fn poses(self) -> Vec<Mat4> {
        let mut rng = fastrand::Rng::with_seed(2);
        let shape = match self {
            Self::Rigid => Mat3::IDENTITY,
            Self::Scaled => Mat3::from_diagonal(Vec3::new(1.3, 0.8, 1.1)),
            Self::Sheared => {
                Mat3::from_cols(Vec3::X, Vec3::new(0.3, 0.9, 0.0), Vec3::new(-0.2, 0.25, 1.1))
            }
        };
        let mut pose = || {
            let turn = Quat::from_axis_angle(direction(&mut rng), rng.f32() * 6.0);
            Mat4::from_rotation_translation(turn, 0.2 * direction(&mut rng))
                * Mat4::from_mat3(shape)
        };
        (0..256).map(|_| pose()).collect()
    }
}

pub fn direction(rng: &mut fastrand::Rng) -> Vec3 {
    let (z, around) = (2.0 * rng.f32() - 1.0, rng.f32() * std::f32::consts::TAU);
    (glam::Vec2::from_angle(around) * (1.0 - z * z).sqrt()).extend(z)
}

/// `struct Light` of `rivals/scene.h`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RawLight {
    pub position: [f32; 4],
    pub color: [f32; 3],
    pub attenuation: [f32; 3],
    pub axis: [f32; 3],
    pub cos_inner: f32,
    pub cos_outer: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawSide {
    /// Already times the scene's ambient light.
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    pub specular: [f32; 3],
}

/// `struct Scene` of `rivals/scene.h`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawScene {
    pub model: [[f32; 4]; 4],
    pub normal_matrix: [[f32; 3]; 3],
    pub eye: [f32; 3],
    pub front: RawSide,
    pub shininess: f32,
    pub back: RawSide,
    pub light_count: i32,
    pub lights: [RawLight; 8],
}

impl RawScene {
    /// `lights` point lights around the model, or for 0 one directional light.
    pub fn new(lights: usize, shininess: f32, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let light = |index: usize| {
            // The first is a key light, on the viewer's side.
            let towards = (direction(&mut rng)
                + if index == 0 { 1.5 * Vec3::Z } else { Vec3::ZERO })
            .normalize();
            let position = if lights == 0 {
                towards.extend(0.0)
            } else {
                (towards * (3.0 + rng.f32())).extend(1.0)
            };
            RawLight {
                position: position.into(),
                color: [(); 3].map(|()| 0.4 + 0.6 * rng.f32()),
                attenuation: [1.0, 0.1, 0.05],
                axis: (0.15 * direction(&mut rng) - towards).normalize().into(),
                cos_inner: 0.2_f32.cos(),
                cos_outer: 0.35_f32.cos(),
            }
        };
        let side = |diffuse: [f32; 3], specular| RawSide {
            ambient: diffuse.map(|c| 0.1 * c),
            diffuse,
            specular,
        };
        Self {
            model: Default::default(),
            normal_matrix: Default::default(),
            eye: [0.0, 1.0, 5.0],
            front: side([0.8, 0.4, 0.3], [0.9, 0.8, 0.7]),
            shininess,
            back: side([0.2, 0.5, 0.7], [0.5, 0.6, 0.4]),
            light_count: lights.max(1) as i32,
            lights: std::array::from_fn(light),
        }
    }

    /// What a rival's caller does for each draw.
    #[inline]
    pub fn set_model(&mut self, model: &Mat4) {
        self.model = model.transpose().to_cols_array_2d();
        self.normal_matrix = Mat3::from_mat4(*model).inverse().to_cols_array_2d();
    }

    pub fn lights(&self) -> &[RawLight] {
        &self.lights[..self.light_count as usize]
    }
}

/// The same scene in the library's terms.
pub struct Described {
    lights: Vec<Light>,
    eye: [f32; 3],
    materials: [Material; 2],
}

impl Described {
    pub fn new(raw: &RawScene, workload: Workload) -> Self {
        let light = |raw: &RawLight| {
            let ([x, y, z, w], [constant, linear, quadratic]) = (raw.position, raw.attenuation);
            let point = Light::point(
                [x, y, z],
                raw.color,
                Attenuation::inverse_polynomial(constant, linear, quadratic),
            );
            match workload {
                _ if w == 0.0 => Light::directional_from([x, y, z], raw.color),
                Workload::Spot => {
                    point.with_cone(raw.axis, Cone::gltf_half_cosines(raw.cos_inner, raw.cos_outer))
                }
                _ => point,
            }
        };
        let materials = [raw.front, raw.back].map(|side| match workload {
            Workload::Blinn => Material::blinn_phong(side.diffuse, side.specular, raw.shininess),
            Workload::Colors => {
                gltf::times_color_0(Material::phong(side.diffuse, side.specular, raw.shininess))
            }
            _ => Material::phong(side.diffuse, side.specular, raw.shininess),
        });
        Self { lights: raw.lights().iter().map(light).collect(), eye: raw.eye, materials }
    }

    fn scene(&self) -> Scene<'_> {
        Scene::new(&self.lights, Viewer::at(self.eye)).with_ambient([0.1; 3])
    }

    pub fn shader(&self) -> Result<Shader, vertexlight::Error> {
        Shader::new(&self.scene(), &self.materials[0], &vertexlight::IDENTITY)?
            .with_back_material(&self.materials[1])
    }

    pub fn reference(&self, model: &Mat4) -> Result<Reference<'_>, vertexlight::Error> {
        Reference::new(&self.scene(), &self.materials[0], &model.to_cols_array_2d())?
            .with_back_material(&self.materials[1])
    }
}

#[derive(Clone, Copy)]
pub struct Case {
    pub workload: Workload,
    /// Point lights, or 0 for one directional light.
    pub lights: usize,
    pub matrix: Matrix,
    pub shininess: f32,
    /// Places the lights.
    pub seed: u64,
}

impl Case {
    pub fn scene(&self) -> RawScene {
        RawScene::new(self.lights, self.shininess, self.seed)
    }

    pub fn label(&self) -> String {
        let (name, matrix) = (self.workload.name(), format!("{:?}", self.matrix).to_lowercase());
        match self.lights {
            _ if self.workload.is_transform() => format!("{name}, {matrix}"),
            0 => format!("{name}, 1 directional, {matrix}, s={}", self.shininess),
            lights => format!("{name}, {lights} point, {matrix}, s={}", self.shininess),
        }
    }
}
