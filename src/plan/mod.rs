//! Turning a shader's state and a call's streams into a short list of steps.
//!
//! Every question is answered here, once for the call, and the equation is simplified on the way.
//! Each step is then one [stage](crate::stages) over a tile of vertices.

mod geometry;
mod lighting;
mod lights;
mod list;
mod run;
mod upcoming;

use self::lights::LightLoop;
use self::list::List;
use crate::error::Error;
use crate::math::matrix::Matrix4;
use crate::scene::{ClipSpace, Harmonics};
use crate::simd::Quad;
use crate::stages::highlight::Specular;
use crate::stages::light::Sum;
use crate::stages::mix::{Color, Curve, Factor};
use crate::stages::store::{Channel, Limit};
use crate::stages::tile::Plane;
use crate::state::{NormalMatrix, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Handling, Shared, View};
use crate::terms::clip::Window;
use crate::terms::fog::FogConstants;
use crate::terms::transform::Pattern;

/// More than a call with every stream and every option has.
const MOST_STEPS: usize = 112;

const COLOR_OUTPUTS: StreamSet = StreamSet::of(&[
    Stream::Output,
    Stream::SpecularOutput,
    Stream::BackOutput,
    Stream::BackSpecularOutput,
]);

/// One stage, and what it works on.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Step<'a> {
    Fetch { from: &'a View<'a, Shared>, to: Plane, channels: usize },
    Unpack { from: Plane, to: Plane, is_bgra: bool },
    Project { to: Plane, matrix: &'a Matrix4, has_w: bool, depth_only: bool },
    Divide(Plane),
    ClipCodes { clip: Plane, to: Plane, space: ClipSpace },
    Window { clip: Plane, to: Plane, window: &'a Window },
    Fog { eye: Plane, to: Plane, fog: &'a FogConstants },
    EyeNormals { to: Plane, matrix: &'a NormalMatrix, normalize: bool },
    Distort { vector: Plane, matrix: &'a NormalMatrix, pattern: Pattern },
    Normalize,
    Sight { specular: &'a Specular<'a>, viewer: &'a Quad, is_local: bool },
    Lights(&'a LightLoop<'a>),
    Harmonics { scene: &'a Harmonics, rows: &'a [Quad; 3], to: &'a Sum, back: bool },
    Fill { to: Plane, channels: usize, value: [f32; 4] },
    MulAdd { color: Plane, factor: Factor, addend: Color },
    Multiply { to: Plane, factors: [Plane; 2] },
    Apply { first: Plane, channels: usize, curve: Curve },
    Accumulate { sum: Plane, more: Plane, channels: usize },
    StoreFloats { to: &'a View<'a, Exclusive>, channels: usize, from: [Plane; 2], limit: Limit },
    StoreColors { to: &'a View<'a, Exclusive>, from: Plane, alpha: Channel },
    StoreTintedColors { to: &'a View<'a, Exclusive>, sum: Plane, addend: Color },
    StoreBytes { to: &'a View<'a, Exclusive>, from: Plane, is_float: bool },
}

/// Where an output's values will be, once they are computed.
#[derive(Clone, Copy)]
struct Computed {
    first: Plane,
    fourth: Channel,
    limit: Limit,
}

impl Computed {
    /// Consecutive planes that are written as they are.
    fn planes(first: Plane) -> Self {
        Self { first, fourth: Channel::Plane(first.plus(3)), limit: Limit::None }
    }
}

/// Holds the constants that depend on a call's streams, for its steps to refer to.
#[derive(Default)]
pub(crate) struct Constants<'a> {
    lighting: lighting::Constants<'a>,
    eye: geometry::EyeMatrices,
}

pub(crate) struct Plan<'a> {
    steps: List<Step<'a>, MOST_STEPS>,
    /// The first that has not been handed out.
    free: Plane,
    /// Four planes for what an output held before.
    spare: Option<Plane>,
    /// The inputs that a step already fetches.
    fetched: StreamSet,
    /// Culling works best on short tiles, whose boxes are tight.
    culls: bool,
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            steps: List::new(),
            free: Plane::FIRST_FREE,
            spare: None,
            fetched: StreamSet::default(),
            culls: false,
        }
    }

    /// Plans a call of `shade`. Every input is read before any output is written, so an output may
    /// take an input's place.
    #[inline]
    pub(crate) fn shade(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wants_summary: bool,
        Constants { lighting, eye }: &'a mut Constants<'a>,
    ) -> Result<(), Error> {
        let fogs_specular = lighting::fogs_specular(state, call);
        if !(wants_summary || fogs_specular || call.present.meets(geometry::OUTPUTS)) {
            if !state.lights.any.at_point && !state.may_shine() {
                self.free = Plane::POSITION;
            }
            return self.light(state, call, None, lighting);
        }
        // Geometry goes first, since lighting takes the vertices into the model's frame.
        let geometry = self.geometry(state, call, wants_summary, fogs_specular, eye)?;
        self.light(state, call, geometry.fog, lighting)?;
        self.store_geometry(call, &geometry);
        Ok(())
    }

    /// Plans a stand-alone transform of positions.
    pub(crate) fn positions(
        &mut self,
        from: &'a View<'a, Shared>,
        matrix: &'a Matrix4,
        to: &'a View<'a, Exclusive>,
    ) {
        let (has_w, clip) = (self.fetch_positions(from), self.take(4));
        self.push(Step::Project { to: clip, matrix, has_w, depth_only: false });
        self.store(to, Computed::planes(clip));
    }

    /// Plans a stand-alone transform of normals.
    pub(crate) fn normals(
        &mut self,
        from: &'a View<'a, Shared>,
        matrix: &'a NormalMatrix,
        to: &'a View<'a, Exclusive>,
    ) {
        let normals = self.take(4);
        self.fetch(from, Plane::NORMAL, 3);
        self.push(Step::EyeNormals { to: normals, matrix, normalize: true });
        self.store(to, Computed::planes(normals));
    }

    #[inline(always)]
    fn push(&mut self, step: Step<'a>) {
        self.steps.push(step);
    }

    /// Hands out consecutive planes.
    #[inline(always)]
    fn take(&mut self, planes: usize) -> Plane {
        let first = self.free;
        self.free = first.plus(planes);
        first
    }

    #[inline(always)]
    fn fetch(&mut self, from: &'a View<'a, Shared>, to: Plane, channels: usize) {
        self.push(Step::Fetch { from, to, channels });
    }

    /// Fetches them unless a step already does, and returns whether they have a w.
    #[inline(always)]
    fn fetch_positions(&mut self, from: &'a View<'a, Shared>) -> bool {
        let has_w = from.format() == crate::streams::Format::Homogeneous;
        self.fetch_once(Stream::Positions, from, Plane::POSITION, 3 + usize::from(has_w));
        has_w
    }

    #[inline(always)]
    fn fetch_once(
        &mut self,
        stream: Stream,
        from: &'a View<'a, Shared>,
        to: Plane,
        channels: usize,
    ) {
        if !self.fetched.has(stream) {
            self.fetched = self.fetched.with(stream);
            self.fetch(from, to, channels);
        }
    }

    /// The plane of a channel, which for a constant is a new one.
    #[inline]
    fn plane_of(&mut self, channel: Channel) -> Plane {
        match channel {
            Channel::Plane(plane) => plane,
            Channel::Constant(value) => {
                let to = self.take(1);
                self.push(Step::Fill { to, channels: 1, value: [value; 4] });
                to
            }
        }
    }

    /// Writes an output. This may change its first three planes.
    #[inline(always)]
    fn store(&mut self, to: &'a View<'a, Exclusive>, mut computed: Computed) {
        if to.handling != Handling::PLAIN {
            computed = self.handle(to, computed);
        }
        let (Computed { first: from, fourth, limit }, channels) = (computed, to.channels_written());
        let step = match (to.format().is_bytes(), channels) {
            (true, 1) => Step::StoreBytes { to, from, is_float: true },
            (true, _) => Step::StoreColors { to, from, alpha: fourth },
            (false, 4) => {
                Step::StoreFloats { to, channels, from: [from, self.plane_of(fourth)], limit }
            }
            (false, _) => Step::StoreFloats { to, channels, from: [from; 2], limit },
        };
        self.push(step);
    }

    /// Encodes as sRGB, adds to what is there, or fetches the alpha that 8-bit colours keep.
    #[inline(never)]
    fn handle(&mut self, to: &'a View<'a, Exclusive>, mut computed: Computed) -> Computed {
        let (Handling { srgb, keep_alpha, add }, first) = (to.handling, computed.first);
        let channels = to.channels_written().min(3);
        if (srgb || add) && computed.limit != Limit::None {
            let curve = if computed.limit == Limit::Clamp { Curve::Clamp } else { Curve::Finite };
            self.push(Step::Apply { first, channels, curve });
        }
        if srgb {
            self.push(Step::Apply { first, channels, curve: Curve::FromLinear });
        }
        let before = match self.spare {
            Some(planes) => planes,
            None => {
                let planes = self.take(4);
                *self.spare.insert(planes)
            }
        };
        if add {
            self.fetch(to.as_shared(), before, channels);
            self.push(Step::Accumulate { sum: first, more: before, channels });
            computed.limit = Limit::None;
        } else if keep_alpha && to.format().is_bytes() && channels == 3 {
            self.fetch(to.as_shared(), before, 1);
            self.push(Step::Unpack { from: before, to: before, is_bgra: false });
            computed.fourth = Channel::Plane(before.plus(3));
        }
        computed
    }
}
