//! Turning a shader's state and a call's streams into a short list of steps.
//!
//! Every question is answered here, once for the call, and the equation is simplified on the way.
//! Each step is then one [stage](crate::stages) over a tile of vertices.

mod geometry;
mod lighting;
mod lights;
mod list;
mod mix;
mod run;
mod wanted;

use self::lighting::Unstaged;
use self::list::List;
use self::mix::Alphas;
use crate::error::Error;
use crate::math::matrix::Matrix4;
use crate::scene::ClipSpace;
use crate::stages::light::Pass;
use crate::stages::mix::{Blend, Multipliers};
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::{NormalMatrix, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Handling, Shared, View};
use crate::terms::clip::Window;
use crate::terms::fog::FogConstants;

/// More than a call with every stream and every option has.
const MOST_STEPS: usize = 76;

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
    Light { state: &'a State, pass: Pass<'a> },
    Harmonics { state: &'a State, is_back: bool },
    MixToBytes { state: &'a State, blend: Blend<'a>, to: &'a View<'a, Exclusive>, alpha: Channel },
    MixToPlanes { state: &'a State, blend: Blend<'a>, to: Plane },
    Fill { to: Plane, channels: usize, value: [f32; 4] },
    Multiply { to: Plane, value: Channel, factor: Plane, clamps: Option<bool> },
    Srgb { first: Plane, channels: usize, encodes: bool },
    Accumulate { sum: Plane, more: Plane, channels: usize },
    StoreFloats { to: &'a View<'a, Exclusive>, channels: usize, from: [Plane; 2] },
    Pack { to: &'a View<'a, Exclusive>, from: Plane, alpha: Channel },
    StoreBytes { to: &'a View<'a, Exclusive>, from: Plane, is_float: bool },
}

/// Where an output's values will be, once they are computed.
#[derive(Clone, Copy)]
struct Computed {
    first: Plane,
    fourth: Channel,
}

impl Computed {
    /// Consecutive planes that are written as they are.
    fn planes(first: Plane) -> Self {
        Self { first, fourth: Channel::Plane(first.plus(3)) }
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
    unstaged: Unstaged<'a>,
    multipliers: Multipliers,
    alphas: Alphas,
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            steps: List::new(),
            free: Plane::DIFFUSE[0],
            spare: None,
            fetched: StreamSet::default(),
            culls: false,
            unstaged: Unstaged::default(),
            multipliers: Multipliers::default(),
            alphas: Alphas::default(),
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
        let fogs_specular = wanted::fogs_specular(state, call);
        self.free = lighting::first_free(state, call);
        // Geometry goes first, since lighting may change the positions.
        let has_geometry = wants_summary || fogs_specular || call.present.meets(geometry::OUTPUTS);
        let geometry = if has_geometry {
            Some(self.geometry(state, call, wants_summary, fogs_specular, eye)?)
        } else {
            None
        };
        self.light(state, call, geometry.as_ref(), lighting)?;
        geometry.inspect(|geometry| self.store_geometry(call, geometry));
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
        let (Computed { first: from, fourth }, channels) = (computed, to.channels_written());
        let step = match (to.format().is_bytes(), channels) {
            (true, 1) => Step::StoreBytes { to, from, is_float: true },
            (true, _) => return self.pack(to, Step::Pack { to, from, alpha: fourth }),
            (false, 4) => Step::StoreFloats { to, channels, from: [from, self.plane_of(fourth)] },
            (false, _) => Step::StoreFloats { to, channels, from: [from; 2] },
        };
        self.push(step);
    }

    /// Adds a step that packs 8-bit colours, and stores them if that cannot.
    #[inline(always)]
    fn pack(&mut self, to: &'a View<'a, Exclusive>, step: Step<'a>) {
        self.push(step);
        if !to.takes_registers() {
            self.push(Step::StoreFloats { to, channels: 1, from: [Plane::PACKED_RESULT; 2] });
        }
    }

    /// Encodes as sRGB, adds to what is there, or fetches the alpha that 8-bit colours keep.
    #[inline(never)]
    fn handle(&mut self, to: &'a View<'a, Exclusive>, mut computed: Computed) -> Computed {
        let (Handling { srgb, keep_alpha, add }, first) = (to.handling, computed.first);
        let channels = to.channels_written().min(3);
        if srgb {
            self.push(Step::Srgb { first, channels, encodes: true });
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
        } else if keep_alpha && to.format().is_bytes() && channels == 3 {
            self.fetch(to.as_shared(), before, 1);
            self.push(Step::Unpack { from: before, to: before, is_bgra: false });
            computed.fourth = Channel::Plane(before.plus(3));
        }
        computed
    }
}
