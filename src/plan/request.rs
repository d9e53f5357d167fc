//! All that a plan depends on.

use crate::simd::Register;
use crate::state::{LightTraits, SceneTraits, SideTraits, State};
use crate::streams::{Call, Signature};

/// Equal keys stand for equal requests.
pub(super) type Key = [u64; 7];

/// A planner sees nothing else, so a plan serves every call that makes the same request.
#[derive(Clone, Copy, Default)]
pub(super) struct Request {
    /// The front and the back.
    pub(super) sides: [SideTraits; 2],
    pub(super) lights: LightTraits,
    pub(super) scene: SceneTraits,
    pub(super) streams: Signature,
    /// The vertices do not fill a register.
    pub(super) is_short: bool,
    /// The backend has only the general copy of each stage.
    pub(super) is_fallback: bool,
    pub(super) wants_summary: bool,
}

impl Request {
    #[inline(always)]
    pub(super) fn new<R: Register>(state: &State, call: &Call<'_>, wants_summary: bool) -> Self {
        Self {
            sides: [state.front.traits, state.back().traits],
            lights: state.lights.traits,
            scene: state.traits,
            streams: call.signature(),
            is_short: call.len() < R::LANES,
            is_fallback: R::IS_FALLBACK,
            wants_summary,
        }
    }

    #[inline(always)]
    pub(super) fn key(self) -> Key {
        let Self {
            sides: [front, back],
            lights,
            scene,
            streams,
            is_short,
            is_fallback,
            wants_summary,
        } = self;
        let flags =
            u64::from(is_short) | u64::from(wants_summary) << 1 | u64::from(is_fallback) << 2;
        // The last byte of that word is spare.
        let rest = lights.word() | flags << 56;
        let [formats, handlings, routes] = streams.words();
        [front.word(), back.word(), scene.word(), formats, handlings, routes, rest]
    }
}
