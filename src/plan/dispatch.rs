//! From each step to the stage that runs it.

use bytemuck::cast;

use super::step::{Destination, Number, Plan, Rare, Step, Value};
use crate::math::matrix::{IDENTITY, Matrix4};
use crate::scene::ClipSummary;
use crate::simd::{Lanes, Portable, Register};
use crate::stages::run::{Planned, Run};
use crate::stages::store::Channel;
use crate::stages::{
    channels, clip, fetch, finish, geometry, light, load, mix, one_pass, prepare, store,
};
use crate::state::{NormalMatrix, Paint, State};
use crate::terms::color::settle;

/// What takes a call's vertices to eye space.
#[derive(Clone, Copy)]
pub(crate) struct Matrices<'a> {
    pub(crate) positions: &'a Matrix4,
    pub(crate) normals: &'a NormalMatrix,
    pub(crate) normalizes: bool,
}

impl Matrices<'_> {
    pub(crate) const IDENTITY: Self = Self {
        positions: &IDENTITY,
        normals: &[IDENTITY[0], IDENTITY[1], IDENTITY[2]],
        normalizes: true,
    };
}

/// It enters no instruction set itself, which keeps each stage a function of its own. In one large
/// function the compiler would prepare for every stage before running any.
#[inline(always)]
pub(super) fn take_steps<R: Register>(
    run: &Run<'_, R>,
    plan: &Plan,
    matrices: &Matrices<'_>,
) -> ClipSummary {
    let (side, mut summary) = (|is_back| plan.lighting.side(is_back), ClipSummary::EMPTY);
    for step in plan.steps.as_slice() {
        match *step {
            Step::OnePass(ref pass) => one_pass::light_and_pack(run, pass, side(false)),
            Step::Load(ref loading) => load::load(run, loading),
            Step::Prepare(ref preparing) => {
                prepare::prepare(run, preparing, side(preparing.is_back))
            }
            Step::Light => light::light(run, &plan.lighting),
            Step::Pack(ref packing) => finish::pack(run, packing, side(packing.alpha.is_back)),
            Step::Settle { color, to } => finish::floats(run, color, to),
            Step::Fetch { from, to, channels } => fetch::fetch(run, from, to, channels.into()),
            Step::Clip(ref outputs) => summary = clip::clip(run, outputs),
            Step::Fog { from, to } => geometry::fog(run, from, to, matrices.positions),
            Step::Rare(ref step) => take_rare_step(run, plan, matrices, step),
        }
    }
    summary
}

/// Apart, so that the usual calls do not prepare for these.
#[inline(never)]
fn take_rare_step<R: Register>(
    run: &Run<'_, R>,
    plan: &Plan,
    matrices: &Matrices<'_>,
    step: &Rare,
) {
    let tile = &run.tile;
    match *step {
        Rare::Unpack { plane, is_bgra } => fetch::unpack(tile, plane, is_bgra),
        Rare::Project { from, to, into } => {
            let matrix = match into {
                Destination::Eye => matrices.positions,
                Destination::Frame => &run.state().frame.position_matrix,
            };
            geometry::project(tile, from, to, matrix)
        }
        Rare::Divide { from, to } => geometry::divide(tile, from, to),
        Rare::EyeNormals { from, to } => {
            geometry::eye_normals(tile, [from, to], matrices.normals, matrices.normalizes)
        }
        Rare::Harmonics { to, is_back } => mix::harmonics(tile, run.state(), is_back, to),
        Rare::Tint { is_back, planes } => finish::tint(run, plan.lighting.side(is_back), planes),
        Rare::Mix { to, is_back, blend } => {
            mix::mix(tile, run.state(), plan.lighting.side(is_back), blend, &plan.ingredients, to)
        }
        Rare::Fill { to, channels, value } => {
            channels::fill(tile, to, &[value.of(run.state); 3][..channels.into()])
        }
        Rare::Multiply { to, value, factor, settles } => {
            let limits = settles.then(|| run.state().limits);
            channels::multiply(tile, to, value.channel(run.state), factor, limits)
        }
        Rare::Srgb { first, channels, encodes } => {
            channels::srgb(tile, first, channels.into(), encodes)
        }
        Rare::Accumulate { sum, more, channels } => {
            channels::accumulate(tile, sum, more, channels.into())
        }
        Rare::StoreFloats { to, channels, from } => store::floats(run, to, channels.into(), from),
        Rare::StoreBytes { to, from } => store::bytes(run, to, from),
    }
}

impl Value {
    fn channel(self, state: Option<&State>) -> Channel {
        match self {
            Self::Plane(plane) => Channel::Plane(plane),
            Self::Number(number) => Channel::Constant(number.of(state)),
        }
    }
}

impl Number {
    #[inline(never)]
    fn of(self, state: Option<&State>) -> f32 {
        match self {
            Self::Zero => 0.0,
            Self::One => 1.0,
            Self::Alpha { is_back, settles } => {
                let state = state.planned();
                let alpha = state.side(is_back).paint(Paint::Diffuse).as_array()[3];
                let [settled, ..]: [f32; 4] = cast(settle(Portable::splat(alpha), state.limits));
                if settles { settled } else { alpha }
            }
        }
    }
}
