//! A plain scene.

use lighting::{Harmonics, Normals, Part, Scene, Viewer, unity};

use super::header::*;
use super::shader::{CLight, vertexlight_shader, with_lights};
use super::status::{Result, bad_enum, check_reserved, choose, optional, required};

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_scene() -> vertexlight_scene {
    vertexlight_scene::default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shader_set_scene(
    shader: *mut vertexlight_shader,
    scene: *const vertexlight_scene,
    lights: *const vertexlight_light,
    light_count: usize,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe { set_scene(shader, scene, lights, light_count) }
}

/// The whole of each function that sets a plain scene with some kind of light.
///
/// # Safety
/// Each pointer, the scene's too, is null, misaligned, or valid for its count.
pub(super) unsafe fn set_scene(
    shader: *mut vertexlight_shader,
    scene: *const vertexlight_scene,
    lights: *const impl CLight,
    count: usize,
) -> vertexlight_status {
    entry! {
        let (scene, (shader, lights)) = (required("scene", scene)?.convert()?, with_lights(shader, lights, count)?);
        Ok(shader.set_scene(&scene.with_lights(lights))?)
    }
}

impl vertexlight_scene {
    /// # Safety
    /// Its pointers are null, misaligned or valid.
    unsafe fn convert(&self) -> Result<Scene<'static>> {
        check_reserved(Part::Scene, &self.reserved)?;
        let viewer = if self.viewer_is_direction != 0 { Viewer::in_direction } else { Viewer::at };
        let normals = [Normals::Normalized, Normals::Rescaled, Normals::Unchanged];
        let scene = Scene::new(&[], viewer(self.viewer))
            .with_ambient(self.ambient)
            .with_normals(choose(Part::Scene, "normals", self.normals, 0, &normals)?)
            .with_clamp(self.clamp != 0)
            .with_diffuse_cap(self.cap_diffuse != 0);
        let separate =
            choose(Part::Scene, "specular", self.specular, 0, &[None, Some(false), Some(true)])?;
        // SAFETY: passed on from the caller.
        let (harmonics, view) = unsafe { (self.harmonics()?, optional("view", self.view.cast())?) };
        let scene = separate.into_iter().fold(scene, Scene::with_separate_specular);
        let scene = harmonics.into_iter().fold(scene, Scene::with_harmonics);
        Ok(view.into_iter().fold(scene, Scene::with_view))
    }

    /// # Safety
    /// `harmonics` is null or misaligned, or has the floats that its kind says.
    unsafe fn harmonics(&self) -> Result<Option<Harmonics>> {
        const NAME: &str = "harmonics";
        // SAFETY: passed on from the caller.
        Ok(Some(unsafe {
            match self.harmonics_kind {
                VERTEXLIGHT_HARMONICS_NONE => {
                    ensure!(
                        self.harmonics.is_null(),
                        VERTEXLIGHT_BAD_PARAMETER,
                        "scene: harmonics is set, but harmonics_kind is 0"
                    );
                    return Ok(None);
                }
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
                other => return Err(bad_enum(Part::Scene, "harmonics_kind", other)),
            }
        }))
    }
}
