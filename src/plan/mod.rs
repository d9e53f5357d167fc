//! Turning a shader's state and a call's streams into a short list of steps.
//!
//! Every question is answered here, once for the call, and the equation is simplified on the way.
//! Each step is then one [stage](crate::stages) over a tile of vertices. The usual call is a single
//! step, the light loop, and puts nothing in the tile.

mod colors;
mod geometry;
mod lighting;
mod list;
mod outputs;
mod passes;
mod run;
mod wanted;

pub(crate) use self::geometry::EyeMatrices;
pub(crate) use self::lighting::Lighting;
use self::list::List;
use self::outputs::Computed;
use crate::error::Error;
use crate::math::matrix::Matrix4;
use crate::stages::geometry::{ClipOutputs, Positions};
use crate::stages::mix::Blend;
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::{Clip, NormalMatrix, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, Shared, View};
use crate::terms::fog::FogConstants;

/// More than a call with every stream and every option has.
const MOST_STEPS: usize = 72;

const COLOR_OUTPUTS: StreamSet = StreamSet::of(&[
    Stream::Output,
    Stream::SpecularOutput,
    Stream::BackOutput,
    Stream::BackSpecularOutput,
]);

type Output<'a> = &'a View<'a, Exclusive>;

/// One stage, and what it works on.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Step<'a> {
    Fetch { to: Plane, from: &'a View<'a, Shared>, channels: usize },
    Unpack { plane: Plane, is_bgra: bool },
    Project { from: Positions, to: Plane, matrix: &'a Matrix4 },
    Divide { from: Plane, to: Plane },
    Clip { from: Positions, projection: &'a Clip, to: ClipOutputs<'a> },
    Fog { from: Positions, to: Plane, matrix: &'a Matrix4, fog: &'a FogConstants },
    EyeNormals { from: Plane, to: Plane, normalize: bool, matrix: &'a NormalMatrix },
    Harmonics { to: Plane, is_back: bool },
    Light,
    Mix { to: Plane, blend: Blend<'a> },
    Fill { to: Plane, channels: usize, value: f32 },
    Multiply { to: Plane, value: Channel, factor: Plane, clamps: Option<bool> },
    Srgb { first: Plane, channels: usize, encodes: bool },
    Accumulate { sum: Plane, more: Plane, channels: usize },
    Pack { color: Plane, alpha: Channel, is_bgra: bool },
    StoreFloats { from: [Plane; 2], to: Output<'a>, channels: usize },
    StoreBytes { from: Plane, to: Output<'a> },
}

pub(crate) struct Plan<'a> {
    steps: List<Step<'a>, MOST_STEPS>,
    /// The first plane that has not been handed out.
    free: Plane,
    /// Where a step has put them.
    positions: Option<Positions>,
    normals: Option<Plane>,
    /// Eight planes: four for each output in turn, and four for what it held before.
    workspace: Option<Plane>,
    /// The fog factors, until a step writes them.
    unwritten_fog: Option<(Plane, Output<'a>)>,
}

impl<'a> Plan<'a> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new() -> Self {
        Self {
            steps: List::new(),
            free: Plane::FIRST,
            positions: None,
            normals: None,
            workspace: None,
            unwritten_fog: None,
        }
    }

    /// Plans a call of `shade`. Every input is read before any output that could be in the same
    /// place is written.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn shade(
        &mut self,
        state: &'a State,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        wants_summary: bool,
        matrices: &'a mut EyeMatrices,
    ) -> Result<(), Error> {
        let fogs_specular = wanted::fogs_specular(state, call);
        let has_geometry = wants_summary || fogs_specular || call.present.meets(geometry::OUTPUTS);
        let geometry = match has_geometry {
            true => {
                Some(self.begin_geometry(state, call, wants_summary, fogs_specular, matrices)?)
            }
            false => None,
        };
        if call.present.meets(COLOR_OUTPUTS) {
            self.light(lighting, call, geometry.as_ref().and_then(|geometry| geometry.fog))?;
        }
        if let Some(geometry) = &geometry {
            self.finish_geometry(state, call, geometry, wants_summary);
        }
        Ok(())
    }

    /// Plans a stand-alone transform of positions.
    pub(crate) fn positions(
        &mut self,
        from: &'a View<'a, Shared>,
        matrix: &'a Matrix4,
        to: Output<'a>,
    ) {
        let from = self.fetch_positions(from);
        self.project(from, matrix, to);
    }

    /// Plans a stand-alone transform of normals.
    pub(crate) fn normals(
        &mut self,
        from: &'a View<'a, Shared>,
        matrix: &'a NormalMatrix,
        to: Output<'a>,
    ) {
        let from = self.fetch_normals(from);
        self.turn_normals(from, matrix, true, to);
    }

    fn project(&mut self, from: Positions, matrix: &'a Matrix4, output: Output<'a>) {
        let to = self.workspace();
        self.push(Step::Project { from, to, matrix });
        self.store(output, Computed::planes(to));
    }

    fn turn_normals(
        &mut self,
        from: Plane,
        matrix: &'a NormalMatrix,
        normalize: bool,
        output: Output<'a>,
    ) {
        let to = self.workspace();
        self.push(Step::EyeNormals { from, to, matrix, normalize });
        self.store(output, Computed::planes(to));
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn push(&mut self, step: Step<'a>) {
        self.steps.push(step);
    }

    /// Hands out consecutive planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn take(&mut self, planes: usize) -> Plane {
        let first = self.free;
        self.free = first.plus(planes);
        first
    }

    fn workspace(&mut self) -> Plane {
        let first = self.workspace.unwrap_or_else(|| self.take(8));
        *self.workspace.insert(first)
    }

    /// Into new planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fetch(&mut self, from: &'a View<'a, Shared>, channels: usize) -> Plane {
        let to = self.take(channels);
        self.push(Step::Fetch { from, to, channels });
        to
    }

    /// This and the next fetch nothing twice.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fetch_positions(&mut self, from: &'a View<'a, Shared>) -> Positions {
        let has_w = from.format() == Format::Homogeneous;
        let positions = match self.positions {
            Some(fetched) => fetched,
            None => Positions { x: self.fetch(from, 3 + usize::from(has_w)), has_w },
        };
        *self.positions.insert(positions)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fetch_normals(&mut self, from: &'a View<'a, Shared>) -> Plane {
        let normals = self.normals.unwrap_or_else(|| self.fetch(from, 3));
        *self.normals.insert(normals)
    }
}
