//! What a call wants of one side: which terms count, how they are summed, and where they go.

use super::planner::Planner;
use crate::scene::{Highlight, Secondary, Term};
use crate::stages::light::{Alpha, Colors, Encoding, OUTPUTS, Shading};
use crate::stages::tile::Plane;
use crate::state::Specular;
use crate::stream::Stream;
use crate::streams::{Format, Layout};
use crate::terms::color::TintOf;

// The tints that the light loop applies itself, as OpenGL's and Direct3D's defaults have them.
const NO_TINTS: TintOf = [0; 4];
const AMBIENT_AND_DIFFUSE: TintOf = [0, 1, 1, 0];
const DIFFUSE: TintOf = [0, 0, 1, 0];

impl Planner<'_> {
    /// `None` if the side has no output. Its planes and its alphas are yet to be chosen.
    #[inline(never)]
    pub(super) fn shading(&self, is_back: bool) -> Option<Shading> {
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

        // Whether the loop can finish a colour never depends on the call's other outputs.
        let [emissive, ambient, diffuse, of_highlight] = tint_of;
        let in_color = [emissive, ambient, diffuse, if is_separate { 0 } else { of_highlight }];
        let is_multiplied = self.has(Stream::Surface) || self.has(Stream::Occlusion);
        let mixes_color = is_multiplied
            || scene.has_harmonics
            || ![NO_TINTS, AMBIENT_AND_DIFFUSE, DIFFUSE].contains(&in_color);
        let mixes_highlight = specular.is_some_and(|to| {
            is_multiplied || of_highlight != 0 || written(Some(to)).encoding == Encoding::Floats
        });
        let is_tinted = !mixes_color && diffuse != 0;
        Some(Shading {
            is_back,
            tint_of,
            replaced: Term::ALL
                .map(|term| tint_of[term as usize] != 0 && side.tints.replaces(term)),
            highlight: if shines { side.highlight } else { Highlight::None },
            is_tinted,
            ambient_is_apart: mixes_color || in_color == DIFFUSE,
            // A side with no use for it may share a pass with one that has.
            highlight_is_apart: !adds_highlight || is_tinted || mixes_color,
            adds_highlight,
            highlight_has_alpha: side.secondary == Secondary::Highlight
                && lights.specular_alpha
                && !scene.has_fog
                && specular.is_some_and(|to| to.channels_written() == 4),
            sums: Plane::FIRST,
            keeps_sums: mixes_color || mixes_highlight,
            color: written(color.filter(|_| !mixes_color)),
            alpha: Alpha::TAKEN,
            has_own_alpha: false,
            specular: written(specular.filter(|_| !mixes_highlight)),
            specular_alpha: Alpha::TAKEN,
        })
    }
}

/// The loop packs plain 8-bit colours, and hands over floats for any other output.
fn written(output: Option<Layout>) -> Colors {
    Colors::new(match output {
        Some(to) if to.format.is_word() && to.handling.is_plain() => {
            Encoding::Bytes { is_bgra: to.format == Format::Bgra8 }
        }
        Some(_) => Encoding::Floats,
        None => Encoding::Unused,
    })
}
