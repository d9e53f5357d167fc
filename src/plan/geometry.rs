//! Planning the outputs that are not colours.

use super::{Computed, Plan, Step};
use crate::error::Error;
use crate::math::matrix::{Matrix4, Wide};
use crate::scene::Normals;
use crate::stages::tile::Plane;
use crate::state::{NormalMatrix, State};
use crate::stream::Stream::{
    self, ClipCodes, ClipPositions, EyeNormals, EyePositions, Fog, WindowPositions,
};
use crate::stream::StreamSet;
use crate::streams::Call;

pub(super) const OUTPUTS: StreamSet =
    StreamSet::of(&[ClipPositions, ClipCodes, WindowPositions, EyePositions, EyeNormals, Fog]);

/// These are worked out by the calls that need them, so that a new matrix costs the rest nothing.
#[derive(Default)]
pub(super) struct EyeMatrices {
    positions: Option<Matrix4>,
    normals: Option<NormalMatrix>,
}

/// The first plane of each result.
#[derive(Default)]
pub(super) struct Geometry {
    clip: Option<Plane>,
    codes: Option<Plane>,
    window: Option<Plane>,
    eye: Option<Plane>,
    eye_normals: Option<Plane>,
    pub(super) fog: Option<Plane>,
}

impl<'a> Plan<'a> {
    #[inline(never)]
    pub(super) fn geometry(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wants_summary: bool,
        fogs_specular: bool,
        EyeMatrices { positions: eye_matrix, normals: normal_matrix }: &'a mut EyeMatrices,
    ) -> Result<Geometry, Error> {
        let wanted = if wants_summary { call.present.with(ClipCodes) } else { call.present };
        let (mut geometry, view) =
            (Geometry::default(), || state.setting.view.as_ref().map(Wide::new));
        let missing = |stream, needs| Error::Missing { stream, needs };
        let positions = |plan: &mut Self, stream| match call.vertices.get(Stream::Positions) {
            Some(from) => Ok(plan.fetch_positions(from)),
            None => Err(missing(stream, "positions")),
        };

        if let Some(stream) =
            wanted.first_of(const { StreamSet::of(&[ClipPositions, ClipCodes, WindowPositions]) })
        {
            let projection =
                state.clip.as_ref().ok_or(missing(stream, "a projection, from set_projection"))?;
            let (has_w, clip) = (positions(self, stream)?, *geometry.clip.insert(self.take(4)));
            self.push(Step::Project {
                to: clip,
                matrix: &projection.matrix,
                has_w,
                depth_only: false,
            });
            if wanted.has(ClipCodes) {
                let to = *geometry.codes.insert(self.take(1));
                self.push(Step::ClipCodes { clip, to, space: projection.space() });
            }
            if wanted.has(WindowPositions) {
                let window = projection
                    .window
                    .as_ref()
                    .ok_or(missing(WindowPositions, "a viewport in the projection"))?;
                let to = *geometry.window.insert(self.take(4));
                self.push(Step::Window { clip, to, window });
            }
        }

        let wants_fog = wanted.has(Fog) || fogs_specular;
        if wants_fog || wanted.has(EyePositions) {
            let matrix = view().map_or(&state.pose.model, |view| {
                eye_matrix.insert(state.pose.through(Some(&view)).narrow())
            });
            if wanted.has(EyePositions) {
                let (has_w, to) =
                    (positions(self, EyePositions)?, *geometry.eye.insert(self.take(4)));
                self.push(Step::Project { to, matrix, has_w, depth_only: false });
            }
            if wants_fog {
                let fog = state
                    .fog
                    .as_ref()
                    .ok_or(missing(Fog, "fog, from set_fog or an API's state"))?;
                let (has_w, to) = (positions(self, Fog)?, *geometry.fog.insert(self.take(1)));
                let divides = has_w || matrix.map(|column| column[3]) != [0.0, 0.0, 0.0, 1.0];
                // The sums of light are not in use yet.
                let eye = Plane::DIFFUSE[0];
                self.push(Step::Project {
                    to: eye,
                    matrix,
                    has_w,
                    depth_only: !divides && !fog.by_distance,
                });
                if divides {
                    self.push(Step::Divide(eye));
                }
                self.push(Step::Fog { eye, to, fog });
            }
        }

        if wanted.has(EyeNormals) {
            let from = call.vertices.get(Stream::Normals).ok_or(missing(EyeNormals, "normals"))?;
            let (normals, to) = (state.setting.normals, *geometry.eye_normals.insert(self.take(4)));
            let matrix = normal_matrix.insert(state.pose.normals_through(view().as_ref(), normals));
            self.fetch_once(Stream::Normals, from, Plane::NORMAL, 3);
            self.push(Step::EyeNormals { to, matrix, normalize: normals == Normals::Normalized });
        }
        Ok(geometry)
    }

    /// After the colours, so that fog can take the place of an alpha.
    #[inline(never)]
    pub(super) fn store_geometry(&mut self, call: &Call<'a>, geometry: &Geometry) {
        let Geometry { clip, codes, window, eye, eye_normals, fog } = *geometry;
        if let Some((to, from)) = call.outputs.get(ClipCodes).zip(codes) {
            self.push(Step::StoreBytes { to, from, is_float: false });
        }
        for (stream, planes) in [
            (ClipPositions, clip),
            (WindowPositions, window),
            (EyePositions, eye),
            (EyeNormals, eye_normals),
            (Fog, fog),
        ] {
            if let Some((to, planes)) = call.outputs.get(stream).zip(planes) {
                self.store(to, Computed::planes(planes));
            }
        }
    }
}
