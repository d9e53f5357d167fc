//! The public entry points. They check what they are given, and hand it to the state or a plan.

#[cfg(feature = "rayon")]
mod parallel;
mod shade;
mod transform;

pub use self::transform::Transform;
use crate::error::{Error, Part};
use crate::scene::{Fog, Light, Material, Projection, Scene, Viewer, check};
use crate::simd::Backend;
use crate::state::{Pose, State};

/// A scene, a material and a model matrix, checked and prepared to light any number of vertices.
///
/// It owns its data, so an engine can keep it and change one part between draws. Each `set_*`
/// redoes only the work that depends on that part, reuses the storage, and changes nothing if it
/// fails.
///
/// ```
/// use vertexlight::{IDENTITY, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer};
///
/// let lights = [Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])];
/// let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0]));
/// let mut shader = Shader::new(&scene, &Material::default(), &IDENTITY)?;
///
/// shader.set_material(&Material::lambert([1.0, 0.2, 0.0]))?;
/// let mut colors = [[0; 4]];
/// shader.shade(Vertices::from_normals(Input::packed(&[[0.0, 0.0, 1.0]])), Output::rgba8(&mut colors))?;
/// assert_eq!(colors, [[255, 51, 0, 255]]);
/// # Ok::<(), vertexlight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    backend: Backend,
    pub(crate) state: State,
}

impl Shader {
    /// `model` is four columns, and takes vertices into the space of the lights and the viewer.
    /// Allocates only for more than 8 lights.
    ///
    /// # Errors
    /// [`Error::Parameter`] for a number that is not finite or outside its domain, a zero
    /// direction, or a projective or transposed matrix. The scenes of OpenGL and Direct3D take any
    /// finite matrix.
    #[inline(never)]
    pub fn new(
        scene: &Scene<'_>,
        material: &Material,
        model: &[[f32; 4]; 4],
    ) -> Result<Self, Error> {
        check::draw(scene, material, model)?;
        Ok(Self::from_checked(scene, material, model))
    }

    /// As a call of its own it builds the shader where the result goes, and 3 KB need not be copied.
    #[inline(never)]
    fn from_checked(scene: &Scene<'_>, material: &Material, model: &[[f32; 4]; 4]) -> Self {
        Self { backend: Backend::best(), state: State::new(scene, material, model) }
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
    #[inline]
    pub fn set_model(&mut self, model: &[[f32; 4]; 4]) -> Result<(), Error> {
        if self.set_model_if_upright(model) { Ok(()) } else { self.set_pose(model, None) }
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
        self.set_pose(model, Some(normal_matrix))
    }

    /// Takes a new material. A back material stays.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_material(&mut self, material: &Material) -> Result<(), Error> {
        check::material(Part::Material, material)?;
        self.state.set_materials(Some(material), None);
        Ok(())
    }

    /// Takes a new back material, or with `None` uses the front's again.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_back_material(&mut self, material: Option<&Material>) -> Result<(), Error> {
        material.map_or(Ok(()), |material| check::material(Part::BackMaterial, material))?;
        self.state.set_materials(None, Some(material));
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
        back.map_or(Ok(()), |back| check::material(Part::BackMaterial, back))?;
        self.state.set_materials(Some(front), Some(back));
        Ok(())
    }

    /// Replaces the light at this index of the scene's slice.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if the scene has no such light.
    pub fn set_light(&mut self, index: usize, light: &Light) -> Result<(), Error> {
        let count = self.state.lights.each.len();
        if index >= count {
            return Err(Error::NoSuchLight { index, count });
        }
        check::light(Part::Light(index), light)?;
        self.state.set_light(index, light);
        Ok(())
    }

    /// Moves the viewer, and leaves the rest of the scene as it is.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn set_viewer(&mut self, viewer: Viewer) -> Result<(), Error> {
        check::viewer(viewer.0)?;
        self.state.set_viewer(viewer.0);
        Ok(())
    }

    /// Takes the projection that clip positions, clip codes and window positions need.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn set_projection(&mut self, projection: &Projection) -> Result<(), Error> {
        check::projection(projection)?;
        self.state.set_projection(projection);
        Ok(())
    }

    /// Takes the fog that a [fog output](crate::Outputs::with_fog) needs.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn set_fog(&mut self, fog: &Fog) -> Result<(), Error> {
        check::fog(fog)?;
        self.state.set_fog(Some(fog));
        Ok(())
    }

    /// Takes a graphics API's whole state, or if any part is bad none of it.
    pub(crate) fn set_state(
        &mut self,
        scene: &Scene<'_>,
        front: &Material,
        back: Option<&Material>,
        fog: Option<Fog>,
    ) -> Result<(), Error> {
        check::scene(scene)?;
        fog.as_ref().map_or(Ok(()), check::fog)?;
        self.set_materials(front, back)?;
        self.state.set_scene(scene);
        self.state.set_fog(fog.as_ref());
        Ok(())
    }

    #[inline(never)]
    fn set_model_if_upright(&mut self, model: &[[f32; 4]; 4]) -> bool {
        self.backend.enter(
            &mut self.state,
            model,
            #[inline(always)]
            |state, model| state.set_model_if_upright(model),
        )
    }

    #[inline(never)]
    fn set_pose(
        &mut self,
        model: &[[f32; 4]; 4],
        normal_matrix: Option<&[[f32; 3]; 3]>,
    ) -> Result<(), Error> {
        check::model(model, self.state.setting.models)?;
        self.state.set_pose(Pose { model: *model, normal_matrix: normal_matrix.copied() });
        Ok(())
    }
}
