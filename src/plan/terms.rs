//! What a call wants of one side: which terms count, how they are summed, and where they go.

use super::planner::Planner;
use crate::scene::{Highlight, Secondary, Term};
use crate::stages::reflectance::Unlit;
use crate::stages::shading::{OUTPUTS, Shading};
use crate::state::{Paint, Specular};
use crate::stream::Stream;
use crate::streams::{Format, Layout};
use crate::terms::color::TintOf;

// The tints that need no mixing stage, as OpenGL's and Direct3D's defaults have them.
const NO_TINTS: TintOf = [0; 4];
const AMBIENT_AND_DIFFUSE: TintOf = [0, 1, 1, 0];
const DIFFUSE: TintOf = [0, 0, 1, 0];

/// A side's shading, and what else the planner knows of it.
#[derive(Clone, Copy)]
pub(super) struct SidePlan {
    pub(super) shading: Shading,
    /// The tint multiplies `lit` as a whole.
    pub(super) is_tinted: bool,
    /// These two say which of its outputs need the mixing stage.
    pub(super) mixes_color: bool,
    pub(super) mixes_highlight: bool,
    // These say which terms have sums of their own.
    pub(super) ambient_is_apart: bool,
    pub(super) highlight_is_apart: bool,
    pub(super) highlight_has_alpha: bool,
}

impl Planner<'_> {
    /// `None` if the side has no output. Its planes are yet to be chosen.
    #[inline(never)]
    pub(super) fn shading(&self, is_back: bool) -> Option<SidePlan> {
        let (side, scene, lights) =
            (self.request.sides[usize::from(is_back)], self.request.scene, self.request.lights);
        let [color, specular] = OUTPUTS[usize::from(is_back)].map(|stream| self.stream(stream));
        color.or(specular)?;

        let is_separate = match scene.specular {
            Specular::ByOutputs => specular.is_some(),
            always => always == Specular::Separate,
        };
        let mut tint_of = side.tints.among(self.request.streams.streams());
        let shines = side.highlight != Highlight::None
            && lights.shines
            && (side.has_specular_color || tint_of[Term::Specular as usize] != 0)
            && if is_separate { specular.is_some() } else { color.is_some() };
        if !shines {
            tint_of[Term::Specular as usize] = 0;
        }
        let (adds_highlight, specular) =
            (shines && !is_separate, specular.filter(|_| shines && is_separate));

        // Whether a colour is mixed never depends on the call's other outputs.
        let [emissive, ambient, diffuse, of_highlight] = tint_of;
        let in_color = [emissive, ambient, diffuse, if is_separate { 0 } else { of_highlight }];
        let is_multiplied = self.has(Stream::Surface) || self.has(Stream::Occlusion);
        let mixes_color = is_multiplied
            || scene.has_harmonics
            || ![NO_TINTS, AMBIENT_AND_DIFFUSE, DIFFUSE].contains(&in_color);
        let mixes_highlight =
            specular.is_some_and(|to| is_multiplied || of_highlight != 0 || !takes_packed_sums(to));
        let is_tinted = !mixes_color && diffuse != 0;
        let ambient_is_untinted = mixes_color || in_color == DIFFUSE;
        let paints =
            Term::ALL.map(|term| match tint_of[term as usize] != 0 && side.tints.replaces(term) {
                true => Paint::White,
                false => Paint::OWN[term as usize],
            });
        let (all, none) = (Unlit { emissive: paints[0], ambient: paints[1] }, Unlit::default());
        let [unlit, untinted] = match (ambient_is_untinted, is_tinted) {
            (true, _) => [none, all],
            (false, true) => {
                [Unlit { ambient: all.ambient, ..none }, Unlit { emissive: all.emissive, ..none }]
            }
            (false, false) => [all, none],
        };
        let has_sight = shines
            && (scene.has_local_viewer
                || side.highlight == Highlight::Phong
                || side.shows_everywhere);
        let shading = Shading {
            is_back,
            tint_of,
            paints,
            unlit,
            untinted,
            tint_is_bgra: self
                .stream(Stream::Colors)
                .is_some_and(|from| from.format == Format::Bgra8),
            highlight: if shines { side.highlight } else { Highlight::None },
            has_sight,
            adds_highlight,
            ..Shading::default()
        };
        let highlight_has_alpha = side.secondary == Secondary::Highlight
            && lights.specular_alpha
            && !scene.has_fog
            && specular.is_some_and(|to| to.channels_written() == 4);
        Some(SidePlan {
            shading,
            is_tinted,
            mixes_color,
            mixes_highlight,
            ambient_is_apart: mixes_color || ambient_is_untinted && lights.ambient_varies,
            highlight_is_apart: shines && (is_separate || is_tinted || mixes_color),
            highlight_has_alpha,
        })
    }
}

/// Whether an output is plain 8-bit colours, into which a sum can be packed at once.
pub(super) fn takes_packed_sums(to: Layout) -> bool {
    to.format.is_word() && to.handling.is_plain()
}
