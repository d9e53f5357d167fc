//! What a shader holds, and what must be redone when one part of it changes. Nothing here fails:
//! each part has been checked.

use core::mem::MaybeUninit;

use smallvec::SmallVec;

use super::frame::{Frame, Pose};
use super::light;
use super::side::Side;
use crate::backend::Backend;
use crate::kernel::constants::FrameConstants;
use crate::kernel::cull::Spheres;
use crate::kernel::pass::PreparedLight;
use crate::scene::{Light, Material, Scene, Setting};

/// The lights that a shader holds without allocating.
const INLINE_LIGHTS: usize = 8;

// Indices of `PreparedLight::colors`.
const FRONT: usize = 0;
const BACK: usize = 1;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(super) backend: Backend,
    pub(super) pose: Pose,
    pub(super) frame: Frame,
    pub(crate) setting: Setting,
    pub(crate) constants: FrameConstants<f32>,
    front: Side,
    back: Option<Side>,
    pub(crate) lights: SmallVec<[Light; INLINE_LIGHTS]>,
    pub(crate) prepared: SmallVec<[PreparedLight; INLINE_LIGHTS]>,
    pub(super) any_at_point: bool,
    pub(super) spheres: Spheres,
}

impl State {
    /// Built where the caller wants it. Returning a local would copy its 3.5 KB, a tenth of a
    /// small draw's time.
    #[inline(never)]
    #[allow(unsafe_code)]
    pub(super) fn new(scene: &Scene<'_>, material: &Material, model: &[[f32; 4]; 4]) -> Self {
        let mut slot = MaybeUninit::uninit();
        Self::write(&mut slot, scene, material, model);
        // SAFETY: `write` begins by putting a whole state there.
        unsafe { slot.assume_init() }
    }

    #[inline(never)]
    fn write(
        slot: &mut MaybeUninit<Self>,
        scene: &Scene<'_>,
        material: &Material,
        model: &[[f32; 4]; 4],
    ) {
        let state = slot.write(Self {
            backend: Backend::best(),
            pose: Pose { model: *model, normal_matrix: None },
            frame: Frame::IDENTITY,
            setting: scene.setting,
            constants: FrameConstants::default(),
            front: Side::unprepared(material),
            back: None,
            lights: SmallVec::new(),
            prepared: SmallVec::new(),
            any_at_point: false,
            spheres: Spheres::default(),
        });
        state.find_frame();
        state.front.prepare(scene.setting.normals);
        state.take_lights(scene.lights);
    }

    pub(super) fn set_pose(&mut self, pose: Pose) {
        self.pose = pose;
        self.find_frame();
        self.place_scene();
    }

    pub(super) fn set_front(&mut self, material: &Material) {
        self.front.material = *material;
        self.front.prepare(self.setting.normals);
        self.color_lights(FRONT);
    }

    pub(super) fn set_back(&mut self, material: Option<&Material>) {
        match material {
            Some(material) => {
                self.back.insert(Side::unprepared(material)).prepare(self.setting.normals)
            }
            None => self.back = None,
        }
        self.color_lights(BACK);
    }

    pub(super) fn set_scene(&mut self, scene: &Scene<'_>) {
        let before = core::mem::replace(&mut self.setting, scene.setting);
        if before.normals != self.setting.normals {
            self.find_frame();
            for side in core::iter::once(&mut self.front).chain(&mut self.back) {
                side.prepare(self.setting.normals);
            }
        }
        self.take_lights(scene.lights);
    }

    /// A side, and the index of its colours in each light.
    #[inline]
    pub(crate) fn side(&self, back: bool) -> (&Side, usize) {
        match &self.back {
            Some(side) if back => (side, BACK),
            _ => (&self.front, FRONT),
        }
    }

    fn find_frame(&mut self) {
        self.frame = Frame::new(&self.pose, self.setting.normals, &mut self.constants);
    }

    fn take_lights(&mut self, lights: &[Light]) {
        self.lights.clear();
        self.prepared.clear();
        // Pushing one by one is quicker than `extend` for a few, and reserving is a call.
        if lights.len() > INLINE_LIGHTS {
            self.lights.reserve_exact(lights.len());
            self.prepared.reserve_exact(lights.len());
        }
        self.any_at_point = false;
        for light in lights {
            self.lights.push(*light);
            self.prepared.push(light::prepare(light));
            self.any_at_point |= light.place.is_point();
        }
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
