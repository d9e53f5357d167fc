//! One state's numbers: as the rivals take them, and as an API's shim gives them to us.

use glam::{Mat3, Mat4, Vec3};
use vertexlight::reference::Reference;
use vertexlight::{Fog, Light, Projection, Shader, direct3d9, opengl};

use super::states::option::*;
use super::states::{Model, Spec};
use crate::case::{Matrix, direction};
use crate::mesh::Mesh;

/// What an N64's 16-bit coordinates are in.
const N64_UNIT: f32 = 1000.0;

/// `struct Light` of `rivals/fixed_function.h`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RawLight {
    position: [f32; 4],
    halfway: [f32; 3],
    ambient: [f32; 3],
    diffuse: [f32; 3],
    specular: [f32; 3],
    attenuation: [f32; 3],
    range: f32,
    axis: [f32; 3],
    cos_cutoff: f32,
    exponent: f32,
}

/// `struct State` of `rivals/fixed_function.h`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RawState {
    model: [[f32; 4]; 4],
    normal_matrix: [[f32; 3]; 3],
    clip: [[f32; 4]; 4],
    ambient: [f32; 3],
    material: [f32; 3],
    shininess: f32,
    faintest: f32,
    window_scale: [f32; 3],
    window_offset: [f32; 3],
    fog_end: f32,
    fog_scale: f32,
    light_count: i32,
    lights: [RawLight; 8],
}

/// `struct Material` of `rivals/ours_fixed_function.c`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Material {
    /// Ambient too.
    diffuse: [f32; 4],
    specular: [f32; 4],
    shininess: f32,
}

/// What a draw changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Matrix,
    Material,
    Light,
}

/// `struct Turn` of `rivals/ours_fixed_function.c`: the new state of one draw.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Turn {
    pub model: [[f32; 4]; 4],
    pub material: Material,
    /// The last of the lights.
    pub light: RawLight,
}

/// `struct Setup` of `rivals/ours_fixed_function.c`. Everything is in eye space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Setup {
    pub projection: [[f32; 4]; 4],
    viewport: [f32; 4],
    fog: [f32; 2],
    material: Material,
    lights: [RawLight; 8],
}

const AMBIENT: f32 = 0.2;

/// Where the model is, and its radius.
fn place(spec: &Spec) -> (Vec3, f32) {
    let size = if spec.has(N64) { N64_UNIT } else { 1.0 };
    (Vec3::Z * size * if spec.has(DIRECT3D) { 4.0 } else { -4.0 }, size)
}

fn light(spec: &Spec, index: usize, rng: &mut fastrand::Rng) -> RawLight {
    let center = place(spec).0;
    // The first is a key light, on the viewer's side.
    let towards = (direction(rng) - if index == 0 { 1.5 * center.normalize() } else { Vec3::ZERO })
        .normalize();
    let (distance, color) = (3.0 + rng.f32(), Vec3::from([(); 3].map(|()| 0.3 + 0.4 * rng.f32())));
    let is_point = index >= spec.directionals;
    RawLight {
        position: if is_point {
            (center + towards * distance).extend(1.0)
        } else {
            towards.extend(0.0)
        }
        .into(),
        halfway: [0.0; 3],
        ambient: (0.1 * color).into(),
        diffuse: color.into(),
        specular: color.into(),
        attenuation: [1.0, 0.1, 0.05],
        range: distance + 0.3,
        axis: (0.15 * direction(rng) - towards).normalize().into(),
        cos_cutoff: 20_f32.to_radians().cos(),
        exponent: 6.0,
    }
}

fn material(spec: &Spec, rng: &mut fastrand::Rng) -> Material {
    let mut color = |on: bool| {
        [0, 1, 2, 3].map(|i| if i == 3 { 1.0 } else { f32::from(on) * (0.4 + 0.5 * rng.f32()) })
    };
    Material {
        diffuse: color(true),
        specular: color(spec.has(SPECULAR)),
        shininess: 10.0 + 50.0 * rng.f32(),
    }
}

impl Setup {
    pub fn new(spec: &Spec, seed: u64) -> Self {
        let (rng, size) = (&mut fastrand::Rng::with_seed(seed), place(spec).1);
        // Narrow enough that some of the model is outside.
        let (zoom, near, far) = (4.2, 0.5 * size, 20.0 * size);
        let [depth, w, offset] = match spec.has(DIRECT3D) {
            true => [far / (far - near), 1.0, near * far / (near - far)],
            false => [(far + near) / (near - far), -1.0, 2.0 * near * far / (near - far)],
        };
        Self {
            projection: [
                [0.75 * zoom, 0.0, 0.0, 0.0],
                [0.0, zoom, 0.0, 0.0],
                [0.0, 0.0, depth, w],
                [0.0, 0.0, offset, 0.0],
            ],
            viewport: [0.0, 0.0, 640.0, 480.0],
            fog: [3.0 * size, 6.0 * size],
            material: material(spec, rng),
            lights: std::array::from_fn(|index| light(spec, index, rng)),
        }
    }

    /// Enough different draws that a branch predictor cannot learn them.
    pub fn turns(spec: &Spec) -> Vec<Turn> {
        let (rng, (center, size)) = (&mut fastrand::Rng::with_seed(3), place(spec));
        let scale = match spec.model {
            Model::Rigid => Vec3::ONE,
            Model::Enlarged => Vec3::splat(1.25),
            Model::Stretched => Vec3::new(1.3, 0.8, 1.1),
            Model::Mirrored => Vec3::new(-1.0, 1.0, 1.0),
        };
        let turn = |mut pose: Mat4| {
            pose.w_axis = (pose.w_axis.truncate() * size + center).extend(1.0);
            let model = (pose * Mat4::from_scale(scale)).to_cols_array_2d();
            Turn {
                model,
                material: material(spec, rng),
                light: light(spec, spec.last_light(), rng),
            }
        };
        Matrix::Rigid.poses().into_iter().map(turn).collect()
    }

    #[inline]
    pub fn change(&mut self, spec: &Spec, change: Change, turn: &Turn) {
        match change {
            Change::Matrix => {}
            Change::Material => self.material = turn.material,
            Change::Light => self.lights[spec.last_light()] = turn.light,
        }
    }

    pub fn our_lights(&self, spec: &Spec) -> Vec<Light> {
        self.lights[..=spec.last_light()].iter().map(|light| light.ours(spec)).collect()
    }

    pub fn opengl(&self, spec: &Spec) -> opengl::State {
        opengl::State {
            ambient: [AMBIENT; 4],
            local_viewer: spec.has(LOCAL_VIEWER),
            normalize: spec.has(NORMALIZE),
            rescale_normal: spec.has(RESCALE),
            color_material: spec.has(COLORS).then(Default::default),
            front: self.material.opengl(),
            back: if spec.has(TWO_SIDED) { self.material.opengl() } else { Default::default() },
            ..Default::default()
        }
    }

    pub fn direct3d(&self, spec: &Spec) -> direct3d9::State {
        direct3d9::State {
            ambient: 0x01_0101 * (255.0 * AMBIENT) as u32,
            local_viewer: spec.has(LOCAL_VIEWER),
            specular_enable: spec.has(SPECULAR),
            normalize_normals: spec.has(NORMALIZE),
            ambient_source: direct3d9::Source::Color1,
            material: self.material.direct3d(),
            ..Default::default()
        }
    }

    pub fn our_projection(&self, spec: &Spec) -> Projection {
        let projection =
            if spec.has(DIRECT3D) { Projection::direct3d9 } else { Projection::opengl };
        projection(&self.projection).with_viewport(self.viewport, [0.0, 1.0])
    }

    pub fn our_fog(&self) -> Fog {
        Fog::linear(self.fog[0], self.fog[1])
    }

    pub fn shader(&self, spec: &Spec) -> Result<Shader, vertexlight::Error> {
        let (lights, model) = (self.our_lights(spec), &vertexlight::IDENTITY);
        let mut shader = if spec.has(DIRECT3D) {
            self.direct3d(spec).shader(&lights, model)
        } else {
            self.opengl(spec).shader(&lights, model)
        }?;
        if spec.has(SOFTWARE_GL | N64 | PROCESS_VERTICES) {
            shader.set_projection(&self.our_projection(spec))?;
            shader.set_fog(&self.our_fog())?;
        }
        Ok(shader)
    }

    pub fn reference<'a>(
        &self,
        spec: &Spec,
        lights: &'a [Light],
        model: &[[f32; 4]; 4],
    ) -> Result<Reference<'a>, vertexlight::Error> {
        let (gl, d3d) = (self.opengl(spec), self.direct3d(spec));
        match spec.has(DIRECT3D) {
            true => Reference::new(&d3d.scene(lights), &d3d.material(), model),
            false => Reference::new(&gl.scene(lights), &gl.front_material(), model),
        }
    }
}

impl Spec {
    pub const fn last_light(&self) -> usize {
        self.directionals + self.points - 1
    }

    /// The mesh as this state's interleaved vertices.
    pub fn vertices(&self, mesh: &Mesh) -> Vec<u8> {
        let mut bytes = vec![0; self.stride * mesh.len()];
        for (index, vertex) in bytes.chunks_mut(self.stride).enumerate() {
            let [position, normal, color] = [0, 1, 2].map(|attribute| mesh.get(attribute, index));
            let mut put = |offset: usize, field: &[u8]| {
                vertex[offset..][..field.len()].copy_from_slice(field)
            };
            let small_normal = normal.to_array().map(|c| (127.0 * c).round() as i8 as u8);
            if self.has(N64) {
                let [x, y, z] = position.to_array().map(|c| (N64_UNIT * c) as i16);
                put(0, bytemuck::bytes_of(&[x, y, z, 0, x, y]));
                put(12, &small_normal);
                continue;
            }
            put(self.stride - 8, bytemuck::bytes_of(&[position.x, position.y]));
            put(0, bytemuck::bytes_of(&position.to_array()));
            put(12, bytemuck::bytes_of(&normal.to_array()));
            if self.has(SNORM8) {
                put(12, &small_normal);
            }
            if self.has(COLORS) {
                put(
                    self.color_offset(),
                    &color.extend(color.x).to_array().map(|c| (255.0 * c) as u8),
                );
            }
        }
        bytes
    }
}

impl Material {
    #[inline]
    pub fn opengl(&self) -> opengl::Material {
        let Self { diffuse, specular, shininess } = *self;
        opengl::Material { ambient: diffuse, diffuse, specular, shininess, ..Default::default() }
    }

    #[inline]
    pub fn direct3d(&self) -> direct3d9::Material {
        let Self { diffuse, specular, shininess } = *self;
        direct3d9::Material {
            ambient: diffuse,
            diffuse,
            specular,
            power: shininess,
            ..Default::default()
        }
    }
}

impl RawLight {
    #[inline]
    pub fn ours(&self, spec: &Spec) -> Light {
        let [ambient, diffuse, specular] =
            [self.ambient, self.diffuse, self.specular].map(|[r, g, b]| [r, g, b, 0.0]);
        let ([x, y, z, w], [constant_attenuation, linear_attenuation, quadratic_attenuation]) =
            (self.position, self.attenuation);
        if spec.has(DIRECT3D) {
            let light_type = if w == 0.0 {
                direct3d9::LightType::Directional
            } else {
                direct3d9::LightType::Point
            };
            let (position, direction, range, attenuation) =
                ([x, y, z], [-x, -y, -z], self.range, self.attenuation);
            return direct3d9::Light {
                light_type,
                ambient,
                diffuse,
                specular,
                position,
                direction,
                range,
                attenuation,
                ..Default::default()
            }
            .into();
        }
        opengl::Light {
            ambient,
            diffuse,
            specular,
            position: self.position,
            spot_direction: self.axis,
            spot_exponent: self.exponent,
            spot_cutoff_half_degrees: if spec.has(SPOTS) { 20.0 } else { 180.0 },
            constant_attenuation,
            linear_attenuation,
            quadratic_attenuation,
        }
        .into()
    }
}

/// What a rival's caller does when each part of the state changes.
impl RawState {
    pub fn new(spec: &Spec, setup: &Setup) -> Self {
        let ([x, y, width, height], [start, end]) = (setup.viewport, setup.fog);
        let (y_scale, z_scale, z_offset) =
            if spec.has(DIRECT3D) { (-0.5, 1.0, 0.0) } else { (0.5, 0.5, 0.5) };
        let mut state = Self {
            window_scale: [0.5 * width, y_scale * height, z_scale],
            window_offset: [x + 0.5 * width, y + 0.5 * height, z_offset],
            fog_end: end,
            fog_scale: 1.0 / (end - start),
            light_count: spec.last_light() as i32 + 1,
            ..Self::default()
        };
        (0..=spec.last_light()).for_each(|index| state.set_light(spec, setup, index));
        state.set_material(spec, setup);
        state
    }

    #[inline]
    pub fn set_model(&mut self, spec: &Spec, setup: &Setup, model: &[[f32; 4]; 4]) {
        let model = Mat4::from_cols_array_2d(model);
        let mut inverse = Mat3::from_mat4(model).inverse();
        if spec.has(RESCALE) {
            inverse *= inverse.row(2).length_recip();
        }
        (self.model, self.normal_matrix) =
            (model.transpose().to_cols_array_2d(), inverse.to_cols_array_2d());
        if spec.has(SOFTWARE_GL | N64 | PROCESS_VERTICES) {
            self.clip = (Mat4::from_cols_array_2d(&setup.projection) * model)
                .transpose()
                .to_cols_array_2d();
        }
    }

    #[inline]
    pub fn set_material(&mut self, spec: &Spec, setup: &Setup) {
        let Material { diffuse: [r, g, b, _], specular, shininess } = setup.material;
        self.material = [r, g, b];
        if spec.has(SPECULAR) {
            (self.shininess, self.faintest) = (shininess, 2e-5_f32.powf(1.0 / shininess));
            for (light, given) in self.lights[..=spec.last_light()].iter_mut().zip(&setup.lights) {
                light.specular = (Vec3::from(given.specular) * Vec3::from_slice(&specular)).into();
            }
        }
    }

    #[inline]
    pub fn set_light(&mut self, spec: &Spec, setup: &Setup, index: usize) {
        let mut light = setup.lights[index];
        light.specular =
            (Vec3::from(light.specular) * Vec3::from_slice(&setup.material.specular)).into();
        if index < spec.directionals {
            let towards = Vec3::from_slice(&light.position).normalize();
            light.position = towards.extend(0.0).into();
            light.halfway = (towards + if spec.has(DIRECT3D) { Vec3::NEG_Z } else { Vec3::Z })
                .normalize()
                .into();
        } else if spec.has(SPOTS) {
            light.axis = Vec3::from(light.axis).normalize().into();
            light.cos_cutoff = std::hint::black_box(20_f32).to_radians().cos();
        }
        let directional =
            setup.lights[..spec.directionals].iter().map(|light| Vec3::from(light.ambient));
        (self.lights[index], self.ambient) = (light, (directional.sum::<Vec3>() + AMBIENT).into());
    }
}
