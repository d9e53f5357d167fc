//! Planning the outputs that are not colours.

use super::outputs::Computed;
use super::{Output, Plan, Step};
use crate::error::Error;
use crate::math::matrix::{Matrix4, Wide};
use crate::scene::Normals;
use crate::stages::geometry::{ClipOutputs, Sink};
use crate::stages::tile::Plane;
use crate::state::{Clip, NormalMatrix, State};
use crate::stream::Stream::{
    self, ClipCodes, ClipPositions, EyeNormals, EyePositions, Fog, WindowPositions,
};
use crate::stream::StreamSet;
use crate::streams::{Call, Format};

const CLIP_OUTPUTS: StreamSet = StreamSet::of(&[ClipPositions, ClipCodes, WindowPositions]);
pub(super) const OUTPUTS: StreamSet =
    CLIP_OUTPUTS.union(StreamSet::of(&[EyePositions, EyeNormals, Fog]));

/// These are worked out by the calls that need them, so that a new matrix costs the rest nothing.
#[derive(Default)]
pub(crate) struct EyeMatrices {
    positions: Option<Matrix4>,
    normals: Option<NormalMatrix>,
}

/// What the call's outputs need.
#[derive(Default)]
pub(super) struct Geometry<'a> {
    projection: Option<&'a Clip>,
    eye_matrix: Option<&'a Matrix4>,
    normal_matrix: Option<&'a NormalMatrix>,
    pub(super) fog: Option<Plane>,
}

impl<'a> Plan<'a> {
    /// Before the colours: it fetches the inputs, and finds the fog that may be a colour's alpha.
    #[inline(never)]
    pub(super) fn begin_geometry(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wants_summary: bool,
        fogs_specular: bool,
        EyeMatrices { positions: eye_matrix, normals: normal_matrix }: &'a mut EyeMatrices,
    ) -> Result<Geometry<'a>, Error> {
        let wanted = if wants_summary { call.present.with(ClipCodes) } else { call.present };
        let wanted = if fogs_specular { wanted.with(Fog) } else { wanted };
        let (mut geometry, view) =
            (Geometry::default(), || state.setting.view.as_ref().map(Wide::new));
        let missing = |stream, needs| Error::Missing { stream, needs };

        if let Some(stream) = wanted.first_of(CLIP_OUTPUTS) {
            let projection =
                state.clip.as_ref().ok_or(missing(stream, "a projection, from set_projection"))?;
            if wanted.has(WindowPositions) && projection.window.is_none() {
                return Err(missing(WindowPositions, "a viewport in the projection"));
            }
            geometry.projection = Some(projection);
        }
        if wanted.has(Fog) && state.fog.is_none() {
            return Err(missing(Fog, "fog, from set_fog or an API's state"));
        }

        if let Some(stream) =
            wanted.first_of(const { OUTPUTS.without(StreamSet::of(&[EyeNormals])) })
        {
            let from = call.input(Stream::Positions).ok_or(missing(stream, "positions"))?;
            let from = self.fetch_positions(from);
            if wanted.has(Fog) || wanted.has(EyePositions) {
                let matrix = *geometry.eye_matrix.insert(match view() {
                    Some(view) => eye_matrix.insert(state.pose.through(Some(&view)).narrow()),
                    None => &state.pose.model,
                });
                if let Some(fog) = state.fog.as_ref().filter(|_| wanted.has(Fog)) {
                    let to = *geometry.fog.insert(self.take(1));
                    self.push(Step::Fog { from, to, matrix, fog });
                    self.unwritten_fog = call.output(Fog).map(|output| (to, output));
                }
            }
        }

        if wanted.has(EyeNormals) {
            self.fetch_normals(call.input(Stream::Normals).ok_or(missing(EyeNormals, "normals"))?);
            let matrix = state.pose.normals_through(view().as_ref(), state.setting.normals);
            geometry.normal_matrix = Some(normal_matrix.insert(matrix));
        }
        Ok(geometry)
    }

    /// After the colours, so that fog can take the place of an alpha.
    #[inline(never)]
    pub(super) fn finish_geometry(
        &mut self,
        state: &State,
        call: &Call<'a>,
        geometry: &Geometry<'a>,
        summary: bool,
    ) {
        if let Some((from, projection)) = self.positions.zip(geometry.projection) {
            let (outputs, codes) = ([ClipPositions, WindowPositions], call.output(ClipCodes));
            let (clip, window) =
                (self.sink(call.output(outputs[0])), self.sink(call.output(outputs[1])));
            self.push(Step::Clip {
                from,
                projection,
                to: ClipOutputs { clip, window, codes, summary },
            });
            for (stream, sink) in outputs.into_iter().zip([clip, window]) {
                if let (Sink::Tile(planes), Some(to)) = (sink, call.output(stream)) {
                    self.store(to, Computed::planes(planes));
                }
            }
        }
        if let Some(to) = call.output(EyePositions)
            && let Some((from, matrix)) = self.positions.zip(geometry.eye_matrix)
        {
            self.project(from, matrix, to);
        }
        if let Some(to) = call.output(EyeNormals)
            && let Some((from, matrix)) = self.normals.zip(geometry.normal_matrix)
        {
            self.turn_normals(from, matrix, state.setting.normals == Normals::Normalized, to);
        }
        if let Some((fog, to)) = self.unwritten_fog {
            self.store(to, Computed::planes(fog));
        }
    }

    /// The clip stage writes four interleaved floats itself, and leaves other outputs in the tile.
    #[inline(always)]
    fn sink(&mut self, output: Option<Output<'a>>) -> Sink<Output<'a>> {
        match output {
            None => Sink::Nowhere,
            Some(to)
                if to.format() == Format::F32x4 && to.handling.is_plain() && !to.is_planar() =>
            {
                Sink::Caller(to)
            }
            Some(_) => Sink::Tile(self.take(4)),
        }
    }
}
