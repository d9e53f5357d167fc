//! What a shader holds, and what must be redone when one part of it changes. Nothing here fails:
//! each part has been checked.

mod clip;
mod frame;
mod light;
mod lights;
mod side;
mod traits;

use core::hint::cold_path;

pub(crate) use self::clip::Clip;
use self::frame::Frame;
pub(crate) use self::frame::{Distortion, NormalMatrix, Pose};
use self::light::Anchor;
pub(crate) use self::light::{PreparedLight, Shape};
pub(crate) use self::lights::{Lights, Spheres};
pub(crate) use self::side::{Paint, Side};
pub(crate) use self::traits::{
    EARLY_LIGHTS, LightTraits, Normalizing, SceneTraits, SideTraits, Space, Specular,
};
use crate::math::matrix::Matrix4;
use crate::scene::{Fog, Highlight, Light, Material, Normals, Place, Projection, Scene, Setting};
use crate::simd::Quad;
use crate::terms::color::limits;
use crate::terms::fog::FogConstants;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) setting: Setting,
    pub(crate) pose: Pose,
    pub(crate) frame: Frame,
    /// In the frame: a position, or a unit vector towards the viewer.
    pub(crate) viewer: Quad,
    viewer_anchor: Anchor,
    pub(crate) lights: Lights,
    pub(crate) front: Side,
    back: Option<Side>,
    /// Where N·L stops.
    pub(crate) diffuse_cap: f32,
    /// With unit normals it is 1: rounding can leave a base above that, and a huge exponent would
    /// make much of it.
    pub(crate) largest_base: f32,
    pub(crate) traits: SceneTraits,
    /// Those of [`settle`](crate::terms::color::settle).
    pub(crate) limits: [f32; 2],
    /// Phong makes so much of the length of a normal that is not normalised that the rounding in
    /// a rotation shows.
    needs_exact_frame: bool,
    pub(crate) clip: Option<Clip>,
    pub(crate) fog: Option<FogConstants>,
}

impl State {
    #[inline(never)]
    pub(crate) fn new(scene: &Scene<'_>, material: &Material, model: &Matrix4) -> Self {
        let mut unlit = Self::blank(&scene.setting, material, model);
        unlit.choose_precision();
        unlit.find_frame();
        unlit.follow_setting();
        // The lights are most of its bytes. Two copies of a part take less time than one of the whole.
        let mut lights = Lights::default();
        lights.set_all(scene.lights, &unlit.setting, &unlit.frame);
        Self { lights, ..unlit }
    }

    #[inline(always)]
    fn blank(setting: &Setting, material: &Material, model: &Matrix4) -> Self {
        Self {
            setting: *setting,
            pose: Pose { model: *model, normal_matrix: None },
            frame: Frame::BLANK,
            viewer: Quad::ZERO,
            viewer_anchor: Anchor::new(setting.viewer),
            lights: Lights::default(),
            front: Side::new(material),
            back: None,
            diffuse_cap: 0.0,
            largest_base: 0.0,
            traits: SceneTraits::default(),
            limits: [0.0; 2],
            needs_exact_frame: false,
            clip: None,
            fog: None,
        }
    }

    #[inline]
    pub(crate) fn back(&self) -> &Side {
        self.back.as_ref().unwrap_or(&self.front)
    }

    #[inline(always)]
    pub(crate) fn side(&self, is_back: bool) -> &Side {
        if is_back { self.back() } else { &self.front }
    }

    /// Takes a matrix if its axes are perpendicular, which proves it valid too. Otherwise nothing
    /// changes.
    #[inline(always)]
    pub(crate) fn set_model_if_upright(&mut self, model: &Matrix4) -> bool {
        let (unit, normals) = (self.frame.unit, self.setting.normals);
        let is_taken = self.may_be_upright() && self.frame.set_if_upright(model, normals);
        if is_taken {
            (self.pose.model, self.pose.normal_matrix) = (*model, None);
            // A store of this byte would hold up the next call's load of the whole word.
            if self.traits.distortion != self.frame.distortion {
                cold_path();
                self.traits.distortion = self.frame.distortion;
            }
            self.follow_frame(unit);
        }
        is_taken
    }

    pub(crate) fn set_pose(&mut self, pose: Pose) {
        let unit = self.frame.unit;
        self.pose = pose;
        self.find_frame();
        self.follow_frame(unit);
    }

    #[inline(always)]
    pub(crate) fn set_materials(
        &mut self,
        front: Option<&Material>,
        back: Option<Option<&Material>>,
    ) {
        if let Some(front) = front {
            self.front.set(front);
        }
        if let Some(back) = back {
            match back {
                Some(back) => self.back.get_or_insert_with(Side::blank).set(back),
                None => self.back = None,
            }
        }
        if self.choose_precision() {
            self.set_pose(self.pose);
        }
    }

    pub(crate) fn set_scene(&mut self, scene: &Scene<'_>) {
        let framing =
            |setting: &Setting| (setting.normals, setting.models, setting.lights_in_eye_space);
        let view_changes = scene.setting.view != self.setting.view;
        let frame_changes = framing(&scene.setting) != framing(&self.setting)
            || view_changes && scene.setting.lights_in_eye_space;
        self.setting = scene.setting;
        self.viewer_anchor = Anchor::new(self.setting.viewer);
        self.choose_precision();
        if frame_changes {
            self.find_frame();
        }
        if view_changes && let Some(clip) = self.clip {
            self.set_projection(&clip.projection);
        }
        self.follow_setting();
        self.lights.set_all(scene.lights, &self.setting, &self.frame);
    }

    pub(crate) fn set_viewer(&mut self, viewer: Place) {
        (self.setting.viewer, self.viewer_anchor) = (viewer, Anchor::new(viewer));
        self.traits.has_local_viewer = viewer.is_point();
        self.viewer = self.viewer_anchor.in_frame(&self.frame);
        for light in self.lights.each.iter_mut().filter(|light| !light.shape.at_point) {
            light.find_halfway(viewer);
            light.place(&self.frame);
        }
    }

    pub(crate) fn set_light(&mut self, index: usize, light: &Light) {
        self.lights.set_one(index, light, &self.setting, &self.frame);
    }

    pub(crate) fn set_projection(&mut self, projection: &Projection) {
        self.clip = Some(Clip::new(projection, self.setting.view.as_ref(), &self.pose.model));
        self.traits.space = if projection.viewport.is_some() { Space::Window } else { Space::Clip };
    }

    pub(crate) fn set_fog(&mut self, fog: Option<&Fog>) {
        (self.fog, self.traits.has_fog) = (fog.map(FogConstants::new), fog.is_some());
    }

    /// Chooses how exact the normals and the frame must be for the highlights of both sides. Returns
    /// whether the frame must be found again.
    #[inline]
    fn choose_precision(&mut self) -> bool {
        let highlights = [self.front.traits.highlight, self.back().traits.highlight];
        self.traits.normalizing = match self.setting.normals {
            Normals::Normalized
                if highlights.contains(&Highlight::Blinn) || self.setting.harmonics.is_some() =>
            {
                Normalizing::Exactly
            }
            Normals::Normalized => Normalizing::Roughly,
            _ => Normalizing::No,
        };
        let exact =
            highlights.contains(&Highlight::Phong) && self.setting.normals != Normals::Normalized;
        core::mem::replace(&mut self.needs_exact_frame, exact) != exact
    }

    #[inline(always)]
    fn may_be_upright(&self) -> bool {
        !self.needs_exact_frame && !self.setting.lights_in_eye_space
    }

    fn find_frame(&mut self) {
        self.frame.set(&self.pose, &self.setting, self.needs_exact_frame);
        self.traits.distortion = self.frame.distortion;
    }

    #[inline(always)]
    fn follow_frame(&mut self, former_unit: f64) {
        self.viewer = self.viewer_anchor.in_frame(&self.frame);
        self.lights.place(&self.frame, self.frame.unit != former_unit);
        if let Some(clip) = &mut self.clip {
            clip.set_model(&self.pose.model);
        }
    }

    fn follow_setting(&mut self) {
        let is_normalized = self.setting.normals == Normals::Normalized;
        self.diffuse_cap =
            if self.setting.cap_diffuse && !is_normalized { 1.0 } else { f32::INFINITY };
        self.traits.has_local_viewer = self.setting.viewer.is_point();
        self.traits.has_harmonics = self.setting.harmonics.is_some();
        self.traits.specular = match self.setting.separate_specular {
            None => Specular::ByOutputs,
            Some(false) => Specular::Combined,
            Some(true) => Specular::Separate,
        };
        self.limits = limits(self.setting.clamp);
        self.largest_base = if is_normalized { 1.0 } else { f32::MAX };
        self.viewer = self.viewer_anchor.in_frame(&self.frame);
    }
}
