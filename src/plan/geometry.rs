//! Planning the outputs that are not colours.

use super::outputs::Computed;
use super::planner::Planner;
use super::step::{Destination, Rare, Step};
use crate::error::Error;
use crate::scene::Secondary;
use crate::stages::clip::{ClipOutputs, Sink};
use crate::stages::shading::OUTPUTS;
use crate::state::Space;
use crate::stream::Stream::{
    self, ClipCodes, ClipPositions, EyeNormals, EyePositions, Fog, WindowPositions,
};
use crate::stream::StreamSet;
use crate::streams::{Format, Route};

const OF_CLIP_SPACE: StreamSet = StreamSet::of(&[ClipPositions, ClipCodes, WindowPositions]);
const OF_POSITIONS: StreamSet = OF_CLIP_SPACE.with(EyePositions).with(Fog);

impl Planner<'_> {
    /// Before the colours: it fetches the inputs, and finds the fog that may be a colour's alpha.
    pub(super) fn begin_geometry(&mut self) -> Result<(), Error> {
        let (wanted, scene) = (self.wanted(), self.request.scene);
        let missing = |stream, needs| Error::Missing { stream, needs };
        if let Some(stream) = wanted.first_of(OF_CLIP_SPACE).filter(|_| scene.space < Space::Clip) {
            return Err(missing(stream, "a projection, from set_projection"));
        }
        if wanted.has(WindowPositions) && scene.space < Space::Window {
            return Err(missing(WindowPositions, "a viewport in the projection"));
        }
        if wanted.has(Fog) && !scene.has_fog {
            return Err(missing(Fog, "fog, from set_fog or an API's state"));
        }

        if let Some(stream) = wanted.first_of(OF_POSITIONS) {
            let from = self.stream(Stream::Positions).ok_or(missing(stream, "positions"))?;
            let from = self.fetch_positions(from);
            if wanted.has(Fog) {
                let to = self.take(1);
                self.push(Step::Fog { from, to });
                self.fog = Some(to);
            }
        }
        if wanted.has(EyeNormals) {
            self.fetch_normals(self.stream(Stream::Normals).ok_or(missing(EyeNormals, "normals"))?);
        }
        self.plan.needs_eye_matrix = wanted.has(Fog) || wanted.has(EyePositions);
        self.plan.needs_normal_matrix = wanted.has(EyeNormals);
        Ok(())
    }

    /// After the colours, so that fog can take the place of an alpha.
    pub(super) fn finish_geometry(&mut self) {
        if let Some(from) = self.positions.filter(|_| self.wanted().meets(OF_CLIP_SPACE)) {
            let (clip, window) = (self.sink(ClipPositions), self.sink(WindowPositions));
            let summary = self.request.wants_summary;
            self.push(Step::Clip(ClipOutputs {
                from,
                clip,
                window,
                has_codes: self.has(ClipCodes),
                summary,
            }));
            for (stream, sink) in [(ClipPositions, clip), (WindowPositions, window)] {
                if let (Sink::Tile(planes), Some(to)) = (sink, self.stream(stream)) {
                    self.store(to, Computed::planes(planes));
                }
            }
        }
        if let Some((from, output)) = self.positions.zip(self.stream(EyePositions)) {
            let to = self.workspace();
            self.push(Rare::Project { from, to, into: Destination::Eye });
            self.store(output, Computed::planes(to));
        }
        if let Some((from, output)) = self.normals.zip(self.stream(EyeNormals)) {
            let to = self.workspace();
            self.push(Rare::EyeNormals { from, to });
            self.store(output, Computed::planes(to));
        }
        if let Some((fog, to)) = self.fog.zip(self.stream(Fog)).filter(|_| !self.fog_is_written) {
            self.store(to, Computed::planes(fog));
        }
    }

    /// The call's streams, and those that it must compute without writing them.
    fn wanted(&self) -> StreamSet {
        let mut wanted = self.request.streams.streams();
        if self.request.wants_summary {
            wanted = wanted.with(ClipCodes);
        }
        // Direct3D's specular output takes the fog factor for its alpha.
        let takes_fog = |side: usize| {
            self.request.sides[side].secondary != Secondary::Opaque
                && self.writes_alpha(OUTPUTS[side][1])
        };
        if self.request.scene.has_fog && (0..2).any(takes_fog) { wanted.with(Fog) } else { wanted }
    }

    /// The clip stage writes four interleaved floats itself, and leaves other outputs in the tile.
    fn sink(&mut self, stream: Stream) -> Sink<()> {
        match self.stream(stream) {
            None => Sink::Nowhere,
            Some(to)
                if to.format == Format::F32x4
                    && to.handling.is_plain()
                    && to.route != Some(Route::Planes) =>
            {
                Sink::Caller(())
            }
            Some(_) => Sink::Tile(self.take(4)),
        }
    }
}
