//! The public entry points: they check, prepare constants once, and run the kernels.

mod frame;
pub(crate) mod light;
#[cfg(feature = "rayon")]
mod parallel;
mod power;
mod shade;
mod side;
mod state;
mod transform;

use core::fmt;

use self::frame::Pose;
use self::state::State;
pub use self::transform::Transform;
use crate::backend::Backend;
use crate::error::{Error, Part};
use crate::scene::{Material, Scene, check};

/// A scene, a material and a model matrix, checked and prepared to light any number of vertices.
///
/// It owns its data, so an engine can keep it and change one part between draws. Each `set_*`
/// redoes only the work that depends on that part, reuses the storage, and changes nothing if it
/// fails.
#[derive(Clone)]
#[repr(C)]
pub struct Shader {
    _room: RoomForError,
    pub(crate) state: State,
}

/// The bytes in which a `Result<Shader, Error>` keeps its discriminant and its error. While those
/// lie clear of the state, the compiler unwraps the result without copying it.
#[derive(Clone, Copy)]
#[repr(u64, align(64))]
enum RoomForError {
    Unused,
}

const _: () = assert!(size_of::<u64>() + size_of::<Error>() <= size_of::<RoomForError>());

impl Shader {
    /// `model` is four columns, and takes vertices into the space of the lights and the viewer.
    /// Allocates only for more than 8 lights.
    ///
    /// # Errors
    /// [`Error::Parameter`] for a number that is not finite or outside its domain, a zero
    /// direction, or a projective matrix.
    #[inline(always)]
    pub fn new(
        scene: &Scene<'_>,
        material: &Material,
        model: &[[f32; 4]; 4],
    ) -> Result<Self, Error> {
        check::draw(scene, material, model)?;
        Ok(Self { _room: RoomForError::Unused, state: State::new(scene, material, model) })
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
        let model = self.state.pose.model;
        self.set_model_and_normal_matrix(&model, normal_matrix).map(|()| self)
    }

    /// The backend that it runs on.
    pub fn backend(&self) -> Backend {
        self.state.backend
    }

    /// [`with_backend`](Self::with_backend), in place.
    #[inline]
    pub fn set_backend(&mut self, backend: Backend) {
        self.state.backend = backend;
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
        self.state.set_front(material);
        Ok(())
    }

    /// Takes a new back material, or with `None` uses the front's again.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_back_material(&mut self, material: Option<&Material>) -> Result<(), Error> {
        material.map_or(Ok(()), |material| check::material(Part::BackMaterial, material))?;
        self.state.set_back(material);
        Ok(())
    }

    /// Takes a new scene. Allocates only for more lights than it has held, and more than 8.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_scene(&mut self, scene: &Scene<'_>) -> Result<(), Error> {
        check::scene(scene)?;
        self.state.set_scene(scene);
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
        self.state.set_pose(pose);
        Ok(())
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shader").field(&self.state).finish()
    }
}
