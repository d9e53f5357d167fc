//! From each step to the stage that runs it.

use bytemuck::cast;

use super::step::{Destination, Number, Plan, Step, Value};
use crate::math::matrix::{IDENTITY, Matrix4};
use crate::scene::ClipSummary;
use crate::simd::{Lanes, Portable, Register};
use crate::stages::run::{PLANNED, Run};
use crate::stages::store::Channel;
use crate::stages::{channels, clip, fetch, finish, geometry, light, load, mix, prepare, store};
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
#[inline(never)]
pub(super) fn take_steps<R: Register>(
    run: &Run<'_, R>,
    plan: &Plan,
    matrices: &Matrices<'_>,
    summary: &mut ClipSummary,
) {
    for step in plan.steps.as_slice() {
        match *step {
            Step::Load(ref loading) => load::load(run, loading),
            Step::Prepare(ref preparing) => prepare::prepare(run, preparing),
            Step::Light => light::light(run, &plan.lighting),
            Step::PackSum(ref packing) => finish::pack(run, packing),
            Step::PackTinted(ref packing) => {
                finish::pack_tinted(run, packing, plan.lighting.side(packing.alpha.is_back))
            }
            Step::Settle { color, to } => finish::floats(run, color, to),
            Step::Fetch { from, to, channels } => fetch::fetch(run, from, to, channels.into()),
            Step::Clip(ref outputs) => *summary = summary.merge(clip::clip(run, outputs)),
            _ => take_rare_step(run, plan, matrices, step),
        }
    }
}

/// Apart, so that the usual calls do not prepare for these.
#[inline(never)]
fn take_rare_step<R: Register>(
    run: &Run<'_, R>,
    plan: &Plan,
    matrices: &Matrices<'_>,
    step: &Step,
) {
    let tile = &run.tile;
    match *step {
        Step::Unpack { plane, is_bgra } => fetch::unpack(tile, plane, is_bgra),
        Step::Project { from, to, into } => {
            let matrix = match into {
                Destination::Eye => matrices.positions,
                Destination::Frame => &run.state().frame.position_matrix,
            };
            geometry::project(tile, from, to, matrix)
        }
        Step::Divide { from, to } => geometry::divide(tile, from, to),
        Step::Fog { from, to } => {
            let fog = run.state().fog.as_ref().expect(PLANNED);
            geometry::fog(tile, from, to, matrices.positions, fog)
        }
        Step::EyeNormals { from, to } => {
            geometry::eye_normals(tile, [from, to], matrices.normals, matrices.normalizes)
        }
        Step::Harmonics { to, is_back } => mix::harmonics(tile, run.state(), is_back, to),
        Step::Tint { is_back, planes } => finish::tint(run, plan.lighting.side(is_back), planes),
        Step::Mix { to, is_back, blend } => {
            mix::mix(tile, run.state(), plan.lighting.side(is_back), blend, &plan.ingredients, to)
        }
        Step::Fill { to, channels, value } => {
            channels::fill(tile, to, &[value.of(run.state); 3][..channels.into()])
        }
        Step::Multiply { to, value, factor, settles } => {
            let limits = settles.then(|| run.state().limits);
            channels::multiply(tile, to, value.channel(run.state), factor, limits)
        }
        Step::Srgb { first, channels, encodes } => {
            channels::srgb(tile, first, channels.into(), encodes)
        }
        Step::Accumulate { sum, more, channels } => {
            channels::accumulate(tile, sum, more, channels.into())
        }
        Step::Pack { color, alpha, is_bgra } => {
            store::pack(tile, color, alpha.channel(run.state), is_bgra)
        }
        Step::StoreFloats { to, channels, from } => store::floats(run, to, channels.into(), from),
        Step::StoreBytes { to, from } => store::bytes(run, to, from),
        _ => unreachable!("it is not rare"),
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
                let state = state.expect(PLANNED);
                let alpha = state.side(is_back).paint(Paint::Diffuse).as_array()[3];
                let [settled, ..]: [f32; 4] = cast(settle(Portable::splat(alpha), state.limits));
                if settles { settled } else { alpha }
            }
        }
    }
}
