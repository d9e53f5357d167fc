//! What a call wants of each side: which terms count, and where they go.

use crate::scene::{Highlight, Secondary, Term};
use crate::stages::light::{Pass, Sides};
use crate::stages::mix::{AMBIENT_AND_DIFFUSE, DIFFUSE, TintOf};
use crate::state::{Side, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, Handling, View};

/// The colour and specular outputs of the front, and of the back.
pub(super) const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];
pub(super) const MULTIPLIERS: StreamSet = StreamSet::of(&[Stream::Surface, Stream::Occlusion]);

/// What a call wants of one side.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) pass: Pass<'a>,
    pub(super) tint_of: TintOf,
    pub(super) is_separate: bool,
}

impl<'a> Wanted<'a> {
    #[inline(always)]
    pub(super) fn new(state: &'a State, call: &Call<'a>, index: usize) -> Self {
        let (side, [color, specular]) =
            (if index == 0 { &state.front } else { state.back() }, OUTPUTS[index]);
        let is_separate = state.setting.separate_specular.unwrap_or(call.present.has(specular));
        let tint_of = side.tints.among(call.present);
        let has_color = side.has_specular_color || tint_of[Term::Specular as usize] != 0;
        let shines = state.lights.any.shines
            && has_color
            && call.present.has(if is_separate { specular } else { color });
        let has_alpha = shines
            && is_separate
            && side.material.secondary == Secondary::Highlight
            && state.lights.any.specular_alpha
            && state.fog.is_none()
            && writes_alpha(call.outputs.get(specular));
        let alpha = has_alpha.then(|| own_alpha(side, tint_of, Term::Specular));
        let highlight = if shines { side.highlight } else { Highlight::None };
        Self {
            pass: Pass { side, sides: [Sides::Front, Sides::Back][index], highlight, alpha },
            tint_of,
            is_separate,
        }
    }

    #[inline(always)]
    pub(super) fn shines(&self) -> bool {
        self.pass.highlight != Highlight::None
    }

    /// Whether its colour can be mixed straight to this output, with the packed vertex colour.
    #[inline(always)]
    pub(super) fn suits_packed(&self, call: &Call<'_>, to: &View<'_, Exclusive>) -> bool {
        let has_tints_alpha = own_alpha(self.pass.side, self.tint_of, Term::Diffuse) == 1.0;
        let is_alike = call
            .vertices
            .get(Stream::Colors)
            .is_some_and(|from| from.format() == to.format() && !from.handling.srgb);
        matches!(self.tint_of, AMBIENT_AND_DIFFUSE | DIFFUSE) && has_tints_alpha && is_alike
    }
}

/// The alpha of one of a material's colours, or 1 where a vertex colour replaces that.
#[inline(always)]
pub(super) fn own_alpha(side: &Side, tint_of: TintOf, term: Term) -> f32 {
    if tint_of[term as usize] != 0 && side.tints.replaces(term) {
        1.0
    } else {
        side.material.colors[term as usize][3]
    }
}

/// Whether a specular output takes the fog factor for its alpha, as Direct3D's does.
#[inline(always)]
pub(super) fn fogs_specular(state: &State, call: &Call<'_>) -> bool {
    let fogs = |side: &Side, stream| {
        side.material.secondary != Secondary::Opaque && writes_alpha(call.outputs.get(stream))
    };
    state.fog.is_some()
        && (fogs(&state.front, Stream::SpecularOutput)
            || fogs(state.back(), Stream::BackSpecularOutput))
}

#[inline(always)]
fn writes_alpha(output: Option<&View<'_, Exclusive>>) -> bool {
    output.is_some_and(|output| output.channels_written() == 4)
}

#[inline(always)]
pub(super) fn is_plain_bytes(to: &View<'_, Exclusive>) -> bool {
    matches!(to.format(), Format::Rgba8 | Format::Bgra8) && to.handling == Handling::PLAIN
}
