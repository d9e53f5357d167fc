//! The public entry points: they check, prepare constants once, and run the kernels.

mod frame;
pub(crate) mod light;
#[cfg(feature = "rayon")]
mod parallel;
mod power;
mod shade;
mod side;
mod transform;

use smallvec::SmallVec;

use self::frame::{Frame, Pose};
use self::side::Side;
pub use self::transform::Transform;
use crate::backend::Backend;
use crate::error::{Error, Part};
use crate::kernel::constants::FrameConstants;
use crate::kernel::cull::Spheres;
use crate::kernel::pass::PreparedLight;
use crate::scene::{Light, Material, Scene, Setting, check};

/// The lights that a shader holds without allocating.
const INLINE_LIGHTS: usize = 8;

/// A scene, a material and a model matrix, checked and prepared to light any number of vertices.
///
/// It owns its data, so an engine can keep it and change one part between draws. Each `set_*`
/// redoes only the work that depends on that part, reuses the storage, and changes nothing if it
/// fails.
#[derive(Clone, Debug)]
// A draw that makes one moves it twice, and whole cache lines move several times faster.
#[repr(align(64))]
pub struct Shader {
    backend: Backend,
    pose: Pose,
    frame: Frame,
    pub(crate) setting: Setting,
    pub(crate) constants: FrameConstants<f32>,
    front: Side,
    back: Option<Side>,
    pub(crate) lights: SmallVec<[Light; INLINE_LIGHTS]>,
    pub(crate) prepared: SmallVec<[PreparedLight; INLINE_LIGHTS]>,
    any_at_point: bool,
    spheres: Spheres,
}

impl Shader {
    /// `model` is four columns, and takes vertices into the space of the lights and the viewer.
    /// Allocates only for more than 8 lights.
    ///
    /// # Errors
    /// [`Error::Parameter`] for a number that is not finite or outside its domain, a zero
    /// direction, or a projective matrix.
    #[inline]
    pub fn new(
        scene: &Scene<'_>,
        material: &Material,
        model: &[[f32; 4]; 4],
    ) -> Result<Self, Error> {
        check::draw(scene, material, model)?;
        let mut shader = Self {
            backend: Backend::best(),
            pose: Pose { model: *model, normal_matrix: None },
            frame: Frame::IDENTITY,
            setting: scene.setting,
            constants: FrameConstants::default(),
            front: Side::new(material, scene.setting.normals),
            back: None,
            lights: SmallVec::new(),
            prepared: SmallVec::new(),
            any_at_point: false,
            spheres: Spheres::default(),
        };
        shader.find_frame();
        shader.take_lights(scene.lights);
        Ok(shader)
    }

    /// Runs on `backend` in place of the best one.
    #[inline]
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.set_backend(backend);
        self
    }

    /// The material of the [back outputs](crate::Outputs::with_back), which otherwise is the front's.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_back_material(mut self, material: &Material) -> Result<Self, Error> {
        self.set_back_material(Some(material)).map(|()| self)
    }

    /// Three columns that normals go through, in place of the model's inverse transpose.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_normal_matrix(mut self, normal_matrix: &[[f32; 3]; 3]) -> Result<Self, Error> {
        let model = self.pose.model;
        self.set_model_and_normal_matrix(&model, normal_matrix).map(|()| self)
    }

    /// The backend that it runs on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// [`with_backend`](Self::with_backend), in place.
    #[inline]
    pub fn set_backend(&mut self, backend: Backend) {
        self.backend = backend;
    }

    /// Takes a new model matrix, with its inverse transpose for normals.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_model(&mut self, model: &[[f32; 4]; 4]) -> Result<(), Error> {
        self.set_pose(Pose { model: *model, normal_matrix: None })
    }

    /// Takes a new model matrix, and the caller's own matrix for normals.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_model_and_normal_matrix(
        &mut self,
        model: &[[f32; 4]; 4],
        normal_matrix: &[[f32; 3]; 3],
    ) -> Result<(), Error> {
        check::normal_matrix(normal_matrix)?;
        self.set_pose(Pose { model: *model, normal_matrix: Some(*normal_matrix) })
    }

    /// Takes a new material. A back material stays.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_material(&mut self, material: &Material) -> Result<(), Error> {
        check::material(Part::Material, material)?;
        self.front = Side::new(material, self.setting.normals);
        self.color_lights(FRONT);
        Ok(())
    }

    /// Takes a new back material, or with `None` uses the front's again.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_back_material(&mut self, material: Option<&Material>) -> Result<(), Error> {
        material.map_or(Ok(()), |material| check::material(Part::BackMaterial, material))?;
        self.back = material.map(|material| Side::new(material, self.setting.normals));
        self.color_lights(BACK);
        Ok(())
    }

    /// Takes a new scene. Allocates only for more lights than it has held, and more than 8.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_scene(&mut self, scene: &Scene<'_>) -> Result<(), Error> {
        check::scene(scene)?;
        let before = core::mem::replace(&mut self.setting, scene.setting);
        if before.normals != self.setting.normals {
            self.find_frame();
            for side in core::iter::once(&mut self.front).chain(&mut self.back) {
                *side = Side::new(&side.material, self.setting.normals);
            }
        }
        self.take_lights(scene.lights);
        Ok(())
    }

    /// Takes both materials, or if either is bad neither.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_materials(
        &mut self,
        front: &Material,
        back: Option<&Material>,
    ) -> Result<(), Error> {
        check::material(Part::Material, front)?;
        self.set_back_material(back).and_then(|()| self.set_material(front))
    }

    /// Takes a scene and both materials, or if any is bad none.
    pub(crate) fn set_state(
        &mut self,
        scene: &Scene<'_>,
        front: &Material,
        back: Option<&Material>,
    ) -> Result<(), Error> {
        check::scene(scene)?;
        self.set_materials(front, back).and_then(|()| self.set_scene(scene))
    }

    fn set_pose(&mut self, pose: Pose) -> Result<(), Error> {
        check::model(&pose.model)?;
        self.pose = pose;
        self.find_frame();
        self.place_scene();
        Ok(())
    }

    fn find_frame(&mut self) {
        self.frame = Frame::new(&self.pose, self.setting.normals, &mut self.constants);
    }

    fn take_lights(&mut self, lights: &[Light]) {
        self.lights.clear();
        self.lights.extend_from_slice(lights);
        self.prepared.clear();
        self.prepared.extend(lights.iter().map(light::prepare));
        self.any_at_point = lights.iter().any(|light| light.place.is_point());
        if let Some(harmonics) = &self.setting.harmonics {
            self.constants.harmonics = harmonics.0;
        }
        self.place_scene();
        self.color_lights(FRONT);
        self.color_lights(BACK);
    }

    fn place_scene(&mut self) {
        self.constants.viewer = self.frame.place(self.setting.viewer);
        for (light, prepared) in self.lights.iter().zip(&mut self.prepared) {
            light::place(light, &self.frame, &mut prepared.constants);
        }
        self.spheres.fill(&self.prepared);
    }

    #[inline]
    fn color_lights(&mut self, index: usize) {
        if let Some(side) = if index == FRONT { Some(&mut self.front) } else { self.back.as_mut() }
        {
            let colors = self.prepared.iter_mut().map(|light| &mut light.colors[index]);
            side.under(&self.setting, self.lights.iter().zip(colors));
        }
    }
}

// Indices of `PreparedLight::colors`.
const FRONT: usize = 0;
const BACK: usize = 1;
