//! Running a plan's steps, tile by tile.

use core::ops::Range;

use bytemuck::cast;

use super::passes::{self, Run};
use super::step::{Destination, Number, Plan, Step, Value};
use crate::math::matrix::{IDENTITY, Matrix4};
use crate::scene::{ClipSummary, Term};
use crate::simd::{Lanes, MAX_LANES, Portable, Register, Task};
use crate::stages::store::Channel;
use crate::stages::tile::{Scratch, Tile};
use crate::stages::vertices::Vertices;
use crate::stages::{channels, fetch, geometry, mix, store};
use crate::state::{NormalMatrix, State};
use crate::stream::Stream;
use crate::streams::{Call, Upcoming};
use crate::terms::color::settle;

/// The vertices that share one choice of lights. Fewer have a tighter box, but choose more often.
const CULLED_TILE: usize = 128;

/// A call with no more vertices than this is likely to find them in a cache, and asking for them
/// early would only cost it time.
pub(super) const CACHED_VERTICES: usize = 1 << 17;

/// How far ahead the vertices are asked for, unless a tile is shorter.
const LEAD: usize = 512;

/// What takes a call's vertices to eye space.
#[derive(Clone, Copy)]
pub(crate) struct Matrices<'a> {
    pub(crate) positions: &'a Matrix4,
    pub(crate) normals: &'a NormalMatrix,
    pub(crate) normalizes: bool,
}

impl Matrices<'_> {
    pub(crate) const IDENTITY: Self = Self {
        positions: &IDENTITY,
        normals: &[IDENTITY[0], IDENTITY[1], IDENTITY[2]],
        normalizes: true,
    };
}

const PLANNED: &str = "the plan was made for this call and this state";

/// Its result is the summary of the clip codes, if the plan was asked for one.
pub(super) struct Tiled<'a> {
    pub(super) plan: &'a Plan,
    /// A stand-alone transform has none.
    pub(super) state: Option<&'a State>,
    pub(super) matrices: Matrices<'a>,
    pub(super) call: &'a Call<'a>,
}

impl Task for &Tiled<'_> {
    type Output = ClipSummary;

    #[inline(never)]
    fn run<R: Register>(self) -> ClipSummary {
        let (mut scratch, mut upcoming, vertices) = (Scratch::UNSET, None, self.call.len());
        let culls = self.state.is_some_and(|state| !state.lights.spheres.is_empty());
        let longest = Tile::<R>::new(
            &mut scratch,
            self.plan.free,
            if culls { vertices.min(CULLED_TILE) } else { vertices },
        );
        let (mut start, mut summary) = (0, ClipSummary::EMPTY);
        while start < vertices {
            // No tile is shorter than a register, so the last may need some of this one's vertices.
            let (left, most) = (vertices - start, longest.capacity());
            let count = if left <= most { left } else { most.min(left - MAX_LANES) };
            if vertices > CACHED_VERTICES {
                upcoming = Some(self.upcoming(start + count.min(LEAD)));
            }
            let (tile, range) = (longest.holding(count), start..start + count);
            summary = summary.merge(self.run_steps(&tile, &range, upcoming.as_ref()));
            start += count;
        }
        summary
    }
}

impl Tiled<'_> {
    /// It enters no instruction set itself, which keeps each step a function of its own. In one large
    /// function the compiler would prepare for every stage before running any.
    #[inline(never)]
    fn run_steps<R: Register>(
        &self,
        tile: &Tile<'_, R>,
        range: &Range<usize>,
        upcoming: Option<&Upcoming>,
    ) -> ClipSummary {
        let mut summary = ClipSummary::EMPTY;
        for step in self.plan.steps.as_slice() {
            // Otherwise the compiler prepares for every kind of step before the loop.
            let &Self { plan, state, ref matrices, call } = core::hint::black_box(self);
            let (output, state) =
                (|stream| call.output(stream).expect(PLANNED), || state.expect(PLANNED));
            match *step {
                Step::Fetch { from, to, channels } => {
                    fetch::fetch(tile, call.view(from).expect(PLANNED), range, to, channels.into())
                }
                Step::Unpack { plane, is_bgra } => fetch::unpack(tile, plane, is_bgra),
                Step::Project { from, to, into } => {
                    let matrix = match into {
                        Destination::Eye => matrices.positions,
                        Destination::Frame => &state().frame.position_matrix,
                    };
                    geometry::project(tile, from, to, matrix)
                }
                Step::Divide { from, to } => geometry::divide(tile, from, to),
                Step::Clip { from, ref to } => {
                    summary = geometry::clip(
                        tile,
                        from,
                        state().clip.as_ref().expect(PLANNED),
                        to,
                        call,
                        range,
                    )
                }
                Step::Fog { from, to } => geometry::fog(
                    tile,
                    from,
                    to,
                    matrices.positions,
                    state().fog.as_ref().expect(PLANNED),
                ),
                Step::EyeNormals { from, to } => {
                    geometry::eye_normals(tile, [from, to], matrices.normals, matrices.normalizes)
                }
                Step::Harmonics { to, is_back } => {
                    let vertices =
                        Vertices::new(state(), call, &plan.lightings.as_slice()[0].sources);
                    mix::harmonics(tile, range, &vertices, is_back, to)
                }
                Step::Light { index } => {
                    let lighting = &plan.lightings.as_slice()[usize::from(index)];
                    passes::run(lighting, &Run { state: state(), call, tile, range, upcoming })
                }
                Step::Mix { to, is_back, blend } => mix::mix(
                    tile,
                    state(),
                    plan.shading(is_back).expect(PLANNED),
                    blend,
                    &plan.ingredients,
                    to,
                ),
                Step::Fill { to, channels, value } => {
                    channels::fill(tile, to, &[self.number(value); 3][..channels.into()])
                }
                Step::Multiply { to, value, factor, settles } => channels::multiply(
                    tile,
                    to,
                    self.channel(value),
                    factor,
                    settles.then(|| state().limits),
                ),
                Step::Srgb { first, channels, encodes } => {
                    channels::srgb(tile, first, channels.into(), encodes)
                }
                Step::Accumulate { sum, more, channels } => {
                    channels::accumulate(tile, sum, more, channels.into())
                }
                Step::Pack { color, alpha, is_bgra } => {
                    store::pack(tile, color, self.channel(alpha), is_bgra)
                }
                Step::StoreFloats { to, channels, from } => {
                    store::floats(tile, output(to), range, channels.into(), from)
                }
                Step::StoreBytes { to, from } => store::bytes(tile, output(to), range, from),
            }
        }
        summary
    }

    fn channel(&self, value: Value) -> Channel {
        match value {
            Value::Plane(plane) => Channel::Plane(plane),
            Value::Number(number) => Channel::Constant(self.number(number)),
        }
    }

    #[inline(never)]
    fn number(&self, number: Number) -> f32 {
        match number {
            Number::Zero => 0.0,
            Number::One => 1.0,
            Number::Alpha { is_back, settles } => {
                let state = self.state.expect(PLANNED);
                let alpha = state.side(is_back).material.colors[Term::Diffuse as usize][3];
                let [settled, ..]: [f32; 4] = cast(settle(Portable::splat(alpha), state.limits));
                if settles { settled } else { alpha }
            }
        }
    }

    #[inline(never)]
    fn upcoming(&self, vertex: usize) -> Upcoming {
        let mut upcoming = Upcoming::default();
        let views = Stream::ALL.iter().filter_map(|&stream| self.call.view(stream));
        views.filter_map(|view| view.address(vertex)).for_each(|address| upcoming.add(address));
        upcoming
    }
}
