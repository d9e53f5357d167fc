//! One call: check its streams, settle its options, and light it tile by tile.

use super::Shader;
use super::state::State;
use crate::buffers::{Content, InPlace, Outputs, Streams, Tile, Tiling, Vertices, for_each_tile};
use crate::error::{Error, Stream};
use crate::kernel::cull::{Chosen, Cull};
use crate::kernel::options::{Options, Power, SpecularGoes};
use crate::kernel::pass::Pass;
use crate::kernel::sweep::{WIDTH, is_wide};
use crate::scene::{Highlight, Normals};

/// From this shininess up, so few groups show a highlight that looking for one pays on any mesh.
const RARE_HIGHLIGHTS: f32 = 40.0;

/// The vertices that share one choice of lights. Fewer have a tighter box, but choose more often.
const CULLED_RUN: usize = 64;

/// The vertices that are lit from the front before the back. They stay in the L2 cache.
const TWO_SIDED_RUN: usize = 8192;

impl Shader {
    /// Lights every vertex. It does not allocate, panic, lock or touch the floating-point mode.
    ///
    /// `outputs` is an [`Output`](crate::Output), or [`Outputs`] for more than one.
    ///
    /// # Errors
    /// If a stream's length, layout or format is wrong, or positions are needed and missing.
    /// Nothing has then been written.
    #[inline]
    pub fn shade<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<(), Error> {
        self.state.shade(&vertices, &outputs.into())
    }

    /// [`shade`](Self::shade), reading and writing fields of the same vertices.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline]
    pub fn shade_in_place(&self, vertices: InPlace<'_>) -> Result<(), Error> {
        self.state.shade(&vertices.vertices, &vertices.outputs)
    }
}

impl State {
    pub(super) fn shade(
        &self,
        vertices: &Vertices<'_>,
        outputs: &Outputs<'_>,
    ) -> Result<(), Error> {
        let streams = self.check(vertices, outputs)?;
        let plain_inputs = !streams.has(Stream::Surface) && !streams.has(Stream::Occlusion);
        let front = self.pass(false, streams.has(Stream::SpecularOutput), plain_inputs);
        let back = has_back(&streams)
            .then(|| self.pass(true, streams.has(Stream::BackSpecularOutput), plain_inputs));

        let (backend, culls) = (self.backend, !self.spheres.is_empty());
        let revisited =
            if culls { Some(CULLED_RUN) } else { back.is_some().then_some(TWO_SIDED_RUN) };
        let tiling = Tiling {
            group: WIDTH * backend.lanes(),
            revisited,
            takes_interleaved: !culls && is_wide(backend.lanes()),
        };
        let mut chosen = Chosen::new();
        for_each_tile(backend, &streams, tiling, &mut |tile: &Tile| {
            let mut overflowed = false;
            if culls {
                backend.run(Cull {
                    spheres: &self.spheres,
                    frame: &self.constants,
                    distortion: self.frame.distortion,
                    tile,
                    chosen: &mut chosen,
                    overflowed: &mut overflowed,
                });
            }
            let chosen = (culls && !overflowed).then_some(&chosen[..]);
            front.run(backend, tile, chosen);
            if let Some(back) = &back {
                back.run(backend, tile, chosen);
            }
        });
        Ok(())
    }

    /// The streams that the call will use.
    #[inline(always)]
    pub(super) fn check<'a>(
        &self,
        vertices: &'a Vertices<'a>,
        outputs: &'a Outputs<'a>,
    ) -> Result<Streams<'a>, Error> {
        let mut streams = Streams::check(vertices, outputs, Content::Colors)?;
        let sides = [self.side(false).0, self.side(has_back(&streams)).0];
        let sees = sides.iter().any(|side| side.highlight != Highlight::None);
        if !(self.any_at_point || sees && self.setting.viewer.is_point()) {
            streams.ignore(Stream::Positions);
        } else if !streams.has(Stream::Positions) {
            return Err(Error::MissingPositions);
        }
        for stream in [Stream::Colors, Stream::SecondColors] {
            if streams.has(stream) && !sides.iter().any(|side| side.tints.contains(&Some(stream))) {
                streams.ignore(stream);
            }
        }
        Ok(streams)
    }

    /// One side of a call. `plain_inputs` says that it has no surface colour and no occlusion.
    #[inline]
    pub(crate) fn pass(&self, back: bool, specular_output: bool, plain_inputs: bool) -> Pass<'_> {
        let ((side, colors), setting) = (self.side(back), &self.setting);
        let normalize = setting.normals == Normals::Normalized;
        let apart = setting.separate_specular.unwrap_or(specular_output);
        let (cap_diffuse, harmonics) =
            (setting.cap_diffuse && !normalize, setting.harmonics.is_some());
        let zero_to_the_zero_is_one =
            side.highlight != Highlight::None && side.constants.visible_above < 0.0;
        let options = Options {
            one_sum: side.one_sum
                && plain_inputs
                && (normalize && !zero_to_the_zero_is_one)
                && !(apart || specular_output || harmonics),
            highlight: side.highlight,
            power: side.power,
            seek_highlights: side.power == Power::General
                || side.material.shininess >= RARE_HIGHLIGHTS,
            distortion: self.frame.distortion,
            back,
            viewer_at_point: setting.viewer.is_point(),
            normalize,
            cap_diffuse,
            zero_to_the_zero_is_one,
            harmonics,
            tints: side.tints,
            specular: if apart { SpecularGoes::Apart } else { SpecularGoes::IntoColor },
        };
        Pass {
            options,
            frame: &self.constants,
            material: &side.constants,
            lights: &self.prepared,
            colors,
        }
    }
}

#[inline]
fn has_back(streams: &Streams<'_>) -> bool {
    streams.has(Stream::BackOutput) || streams.has(Stream::BackSpecularOutput)
}
