//! The lights and materials: from the flags, from the file, or good defaults.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{DMat4, DVec3, Vec3, Vec4};
use vertexlight::{
    Attenuation, ColorSource, Cone, IDENTITY, Input, Light, Material, Output, Outputs, Scene,
    Shader, Term, Vertices, Viewer, gltf,
};

use crate::arguments::{LightingModel, Options, Placed};
use crate::camera::Camera;
use crate::model::{Instance, Model, Part};

/// A key, a fill and a rim light: the direction towards each in the camera's axes, and its colour.
const STUDIO: [(DVec3, Vec3); 3] = [
    (DVec3::new(-0.5, 0.7, 0.8), Vec3::new(0.85, 0.82, 0.76)),
    (DVec3::new(0.9, -0.1, 0.5), Vec3::new(0.2, 0.22, 0.27)),
    (DVec3::new(0.1, 0.5, -1.0), Vec3::new(0.35, 0.35, 0.35)),
];

/// What was lit, and how long the library took over it.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub points: usize,
    pub time: Duration,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        (self.points, self.time) = (self.points + other.points, self.time + other.time);
    }
}

#[derive(Clone)]
pub struct Lighting {
    /// Has the scene. Each instance gives it a material and a matrix.
    shader: Shader,
    /// The model's middle. The scene is measured from there, so that a map keeps its precision.
    origin: DVec3,
    pub model: LightingModel,
}

impl Lighting {
    /// Also applies the material flags to the model.
    pub fn new(model: &mut Model, camera: &Camera, options: &Options) -> Result<Self> {
        for material in &mut model.materials {
            material.diffuse =
                options.diffuse.map_or(material.diffuse, |color| color.extend(material.diffuse.w));
            material.specular = options.specular.unwrap_or(material.specular);
            material.shininess = options.shininess.unwrap_or(material.shininess);
        }
        let (exposure, origin) = (options.exposure.unwrap_or(1.0), camera.middle);
        let mut lights = from_flags(options, camera, exposure);
        if lights.is_empty() && !model.lights.is_empty() {
            match options
                .exposure
                .map_or_else(|| metered(model, origin), |given| Ok(Some(given)))?
            {
                Some(exposure) => lights = from_file(model, origin, exposure),
                None => model
                    .warnings
                    .push("the file's lights reach none of the model; using default lights".into()),
            }
        }
        if lights.is_empty() {
            let light = |(towards, color): (DVec3, Vec3)| {
                Light::directional_from(
                    (camera.axes * towards).as_vec3().into(),
                    (color * exposure).into(),
                )
            };
            lights = STUDIO.map(light).into();
        }
        let viewer = if camera.lens.is_perspective {
            Viewer::at((camera.eye - origin).as_vec3().into())
        } else {
            Viewer::in_direction(camera.axes.z_axis.as_vec3().into())
        };
        let scene =
            Scene::new(&lights, viewer).with_ambient(options.ambient.into()).with_clamp(true);
        Ok(Self {
            shader: Shader::new(&scene, &Material::lambert([1.0; 3]), &IDENTITY)?,
            origin,
            model: options.lighting,
        })
    }

    /// Lights points of an instance into `front`, and from behind into `back` unless that is empty.
    /// Emission is left out, since no texture multiplies it.
    pub fn shade(
        &mut self,
        model: &Model,
        instance: &Instance,
        points: &Part,
        front: &mut [Vec4],
        back: &mut [Vec4],
    ) -> Result<Work> {
        let material = model.material(instance);
        if material.unlit {
            for (index, color) in front.iter_mut().enumerate().chain(back.iter_mut().enumerate()) {
                *color = material.diffuse * points.colors.get(index).copied().unwrap_or(Vec4::ONE);
            }
            return Ok(Work::default());
        }
        let (diffuse, specular) = (material.diffuse.truncate().into(), material.specular.into());
        let lit = match self.model {
            LightingModel::Lambert => Material::lambert(diffuse),
            LightingModel::Phong => Material::phong(diffuse, specular, material.shininess),
            LightingModel::Blinn => Material::blinn_phong(diffuse, specular, material.shininess),
        };
        let mut lit = lit.with_alpha(material.diffuse.w);
        let mut vertices = geometry(points);
        if !points.colors.is_empty() {
            // Like the texture, they tint the highlight too.
            lit = gltf::times_color_0(lit)
                .with_source(Term::Specular, ColorSource::MaterialTimesColors);
            vertices = vertices.with_colors(Input::vectors(&points.colors));
        }
        let mut outputs = Outputs::new(Output::vectors(front));
        if !back.is_empty() {
            outputs = outputs.with_back(Output::vectors(back));
        }

        let start = Instant::now();
        self.shader.set_material(&lit)?;
        self.shader.set_model(&measured_from(self.origin, &instance.world))?;
        self.shader.shade(vertices, outputs)?;
        Ok(Work { points: points.positions.len(), time: start.elapsed() })
    }
}

fn measured_from(origin: DVec3, world: &DMat4) -> [[f32; 4]; 4] {
    (DMat4::from_translation(-origin) * *world).as_mat4().to_cols_array_2d()
}

fn geometry(points: &Part) -> Vertices<'_> {
    Vertices::new(Input::vectors(&points.positions), Input::vectors(&points.normals))
}

fn from_flags(options: &Options, camera: &Camera, exposure: f32) -> Vec<Light> {
    let point = |light: &Placed| {
        let distance = camera.middle.distance(light.place).max(camera.radius / 2.0);
        Light::point(
            (light.place - camera.middle).as_vec3().into(),
            (light.color * exposure * (distance * distance) as f32).into(),
            Attenuation::INVERSE_SQUARE,
        )
    };
    let directional = options.directional.iter().map(|light| {
        Light::directional_from(light.place.as_vec3().into(), (light.color * exposure).into())
    });
    let spots = options.spot.iter().map(|spot| {
        let outer = spot.half_degrees.to_radians();
        point(&spot.light)
            .with_cone(spot.travel.as_vec3().into(), Cone::gltf_half_radians(0.75 * outer, outer))
    });
    directional.chain(options.point.iter().map(point)).chain(spots).collect()
}

fn from_file(model: &Model, origin: DVec3, exposure: f32) -> Vec<Light> {
    let exposed = |(light, world): &(gltf::Light, DMat4)| {
        gltf::Light { intensity: light.intensity * exposure, ..*light }
            .on_node(&measured_from(origin, world))
    };
    model.lights.iter().map(exposed).collect()
}

/// The exposure at which nine in ten of the vertices that the file's lights reach stay under white.
/// glTF's units are physical, and may be thousands.
fn metered(model: &Model, origin: DVec3) -> Result<Option<f32>> {
    let lights = from_file(model, origin, 1.0);
    let mut shader = Shader::new(
        &Scene::new(&lights, Viewer::at([0.0; 3])),
        &Material::lambert([1.0; 3]),
        &IDENTITY,
    )?;
    let mut levels = Vec::new();
    for instance in &model.instances {
        let part = model.part(instance);
        let mut received = vec![Vec3::ZERO; part.positions.len()];
        shader.set_model(&measured_from(origin, &instance.world))?;
        shader.shade(geometry(part), Output::vectors(&mut received))?;
        levels.extend(
            received.iter().map(|light| light.max_element()).filter(|level| level.is_normal()),
        );
    }
    let bright = levels.len() * 9 / 10;
    Ok((!levels.is_empty())
        .then(|| 0.85 / *levels.select_nth_unstable_by(bright, f32::total_cmp).1))
}
