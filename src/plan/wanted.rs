//! What a call wants of each side: which terms count, and where they go.

use super::Output;
use crate::scene::{Highlight, Secondary, Term};
use crate::state::{Side, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Format, Shared, View};
use crate::terms::color::TintOf;

/// The colour and specular outputs of the front, and of the back.
pub(super) const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];
const MULTIPLIERS: StreamSet = StreamSet::of(&[Stream::Surface, Stream::Occlusion]);

// The tints that the light loop applies itself, as OpenGL's and Direct3D's defaults have them.
const NO_TINTS: TintOf = [0; 4];
const AMBIENT_AND_DIFFUSE: TintOf = [0, 1, 1, 0];
const DIFFUSE: TintOf = [0, 0, 1, 0];

/// What a call wants of one side.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) side: &'a Side,
    pub(super) is_back: bool,
    pub(super) color: Option<Output<'a>>,
    pub(super) specular: Option<Output<'a>>,
    pub(super) tint_of: TintOf,
    /// The highlight goes to the specular output.
    pub(super) is_separate: bool,
    /// There is a highlight, and an output for it.
    pub(super) shines: bool,
    /// The light loop cannot finish the colour. This never depends on the call's other outputs.
    pub(super) mixes_color: bool,
    /// Likewise the specular output.
    pub(super) mixes_specular: bool,
}

impl<'a> Wanted<'a> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(
        state: &'a State,
        call: &Call<'a>,
        is_back: bool,
        has_harmonics: bool,
    ) -> Self {
        let side = if is_back { state.back() } else { &state.front };
        let streams = OUTPUTS[usize::from(is_back)];
        let is_separate = state.setting.separate_specular.unwrap_or(call.present.has(streams[1]));
        let mut tint_of = side.tints.among(call.present);
        let shines = side.highlight != Highlight::None
            && state.lights.any.shines
            && (side.has_specular_color || tint_of[Term::Specular as usize] != 0)
            && call.present.has(streams[usize::from(is_separate)]);
        if !shines {
            tint_of[Term::Specular as usize] = 0;
        }
        let [emissive, ambient, diffuse, specular] = tint_of;
        let in_color = [emissive, ambient, diffuse, if is_separate { 0 } else { specular }];
        let is_multiplied = call.present.meets(MULTIPLIERS);
        Self {
            side,
            is_back,
            color: call.output(streams[0]),
            specular: call.output(streams[1]),
            tint_of,
            is_separate,
            shines,
            mixes_color: is_multiplied
                || has_harmonics
                || !(in_color == NO_TINTS
                    || in_color == AMBIENT_AND_DIFFUSE
                    || in_color == DIFFUSE),
            mixes_specular: is_separate
                && shines
                && (is_multiplied
                    || specular != 0
                    || !call.output(streams[1]).is_some_and(is_plain_bytes)),
        }
    }

    /// Whether the first (0) or second (1) vertex colour multiplies any of its terms.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn uses_tint(&self, index: u32) -> bool {
        u32::from_le_bytes(self.tint_of) & 0x0101_0101 << index != 0
    }

    /// Whether only the light loop has a use for the first vertex colours, and can do without a plane
    /// of their alphas.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn takes_as_it_is(&self, from: &View<'_, Shared>) -> bool {
        let colors = from.format();
        let passes_alpha = match self.color {
            Some(to) if colors.is_bytes() && is_plain_bytes(to) => {
                self.own_alpha(Term::Diffuse) == 1.0
            }
            to => colors == Format::F32x3 || !writes_alpha(to),
        };
        !self.uses_tint(0)
            || !self.mixes_color
                && self.tint_of[Term::Specular as usize] == 0
                && passes_alpha
                && !from.handling.srgb
    }

    /// The alpha of one of the material's colours, or 1 where a vertex colour replaces that.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn own_alpha(&self, term: Term) -> f32 {
        match self.side.tints.replaced(self.tint_of)[term as usize] {
            0 => self.side.material.colors[term as usize][3],
            _ => 1.0,
        }
    }
}

/// Whether a specular output takes the fog factor for its alpha, as Direct3D's does.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn fogs_specular(state: &State, call: &Call<'_>) -> bool {
    let fogs = |side: &Side, stream| {
        side.material.secondary != Secondary::Opaque && writes_alpha(call.output(stream))
    };
    state.fog.is_some()
        && (fogs(&state.front, Stream::SpecularOutput)
            || fogs(state.back(), Stream::BackSpecularOutput))
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn writes_alpha(output: Option<Output<'_>>) -> bool {
    output.is_some_and(|output| output.channels_written() == 4)
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn is_plain_bytes(to: Output<'_>) -> bool {
    matches!(to.format(), Format::Rgba8 | Format::Bgra8) && to.handling.is_plain()
}
