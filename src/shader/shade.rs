//! One call: check its streams, settle its options, and light it tile by tile.

use super::side::Side;
use super::{BACK, FRONT, Shader};
use crate::buffers::{
    Content, InPlace, Outputs, STREAMS, Tile, Tiling, Vertices, check_stream, for_each_tile,
};
use crate::error::{Error, Stream};
use crate::kernel::cull::{Chosen, Cull};
use crate::kernel::options::{Options, Power, SpecularGoes};
use crate::kernel::pass::Pass;
use crate::kernel::sweep::WIDTH;
use crate::scene::{Highlight, Normals};

/// From this shininess up, so few groups show a highlight that looking for one pays on any mesh.
const RARE_HIGHLIGHTS: f32 = 40.0;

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
        mut vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<(), Error> {
        self.check_and_shade(&mut vertices, &outputs.into())
    }

    /// [`shade`](Self::shade), reading and writing fields of the same vertices.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline]
    pub fn shade_in_place(&self, mut vertices: InPlace<'_>) -> Result<(), Error> {
        self.check_and_shade(&mut vertices.vertices, &vertices.outputs)
    }

    fn check_and_shade(
        &self,
        vertices: &mut Vertices<'_>,
        outputs: &Outputs<'_>,
    ) -> Result<(), Error> {
        self.check_streams(vertices, outputs)?;
        self.shade_checked(vertices, outputs);
        Ok(())
    }

    /// Also drops the inputs that nothing reads, so that they are not decoded.
    #[inline]
    pub(super) fn check_streams(
        &self,
        vertices: &mut Vertices<'_>,
        outputs: &Outputs<'_>,
    ) -> Result<(), Error> {
        let len = outputs.len();
        for (stream, view) in STREAMS.into_iter().zip(vertices.0.iter().chain(&outputs.0)) {
            let Some(view) = view else { continue };
            let content = match stream {
                Stream::Positions | Stream::Normals => Content::Vectors,
                Stream::Occlusion => Content::Factors,
                _ => Content::Colors,
            };
            check_stream(stream, view, content, len)?;
        }

        let sides = [self.side(false).0, self.side(has_back(outputs)).0];
        let sees = sides.iter().any(|side| side.highlight != Highlight::None);
        if !(self.any_at_point || sees && self.setting.viewer.is_point()) {
            vertices.0[Stream::Positions as usize] = None;
        } else if !vertices.has(Stream::Positions) {
            return Err(Error::MissingPositions);
        }
        for stream in [Stream::Colors, Stream::SecondColors] {
            if vertices.has(stream) && !sides.iter().any(|side| side.tints.contains(&Some(stream)))
            {
                vertices.0[stream as usize] = None;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn shade_checked(&self, vertices: &Vertices<'_>, outputs: &Outputs<'_>) {
        let plain_inputs = !vertices.has(Stream::Surface) && !vertices.has(Stream::Occlusion);
        let front = self.pass(false, outputs.has(Stream::SpecularOutput), plain_inputs);
        let back = has_back(outputs)
            .then(|| self.pass(true, outputs.has(Stream::BackSpecularOutput), plain_inputs));

        let (backend, culls) = (self.backend, !self.spheres.is_empty());

        let tiling = Tiling { group: WIDTH * backend.lanes(), revisits: culls || back.is_some() };
        let mut chosen = Chosen::new();
        for_each_tile(backend, vertices, outputs, tiling, &mut |tile: &Tile| {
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
    }

    /// One side of a call. `plain_inputs` says that it has no surface colour and no occlusion.
    #[inline]
    pub(crate) fn pass(&self, back: bool, specular_output: bool, plain_inputs: bool) -> Pass<'_> {
        let ((side, colors), setting) = (self.side(back), &self.setting);
        let normalize = setting.normals == Normals::Normalized;
        let apart = setting.separate_specular.unwrap_or(specular_output);
        let (cap_diffuse, harmonics) =
            (setting.cap_diffuse && !normalize, setting.harmonics.is_some());
        let options = Options {
            one_sum: side.one_sum
                && plain_inputs
                && !(apart || specular_output || cap_diffuse || harmonics),
            highlight: side.highlight,
            power: side.power,
            seek_highlights: side.power == Power::General
                || side.material.shininess >= RARE_HIGHLIGHTS,
            distortion: self.frame.distortion,
            back,
            viewer_at_point: setting.viewer.is_point(),
            normalize,
            cap_diffuse,
            zero_to_the_zero_is_one: side.constants.visible_above < 0.0,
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

    /// A side, and the index of its colours in each light.
    #[inline]
    pub(crate) fn side(&self, back: bool) -> (&Side, usize) {
        match &self.back {
            Some(side) if back => (side, BACK),
            _ => (&self.front, FRONT),
        }
    }
}

#[inline]
fn has_back(outputs: &Outputs<'_>) -> bool {
    outputs.has(Stream::BackOutput) || outputs.has(Stream::BackSpecularOutput)
}
