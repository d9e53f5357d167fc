//! Turning a request into a plan. Every question is answered here, and the equation is simplified on
//! the way.

use super::list::List;
use super::request::Request;
use super::step::{Destination, Plan, Rare, Step};
use crate::error::Error;
use crate::stages::geometry::Positions;
use crate::stages::light::Lighting;
use crate::stages::mix::Ingredients;
use crate::stages::planes::{POSITION, WORKING_PLANES};
use crate::stages::tile::{Plane, Room};
use crate::state::Distortion;
use crate::stream::Stream;
use crate::streams::{Format, Layout, Route};

pub(super) struct Planner<'a> {
    pub(super) request: &'a Request,
    pub(super) plan: &'a mut Plan,
    room: Room,
    /// Where a step has put them.
    pub(super) positions: Option<Positions>,
    pub(super) normals: Option<Plane>,
    /// The planes of the alphas of the first and second vertex colours, and of the surface.
    pub(super) tint_alphas: [Option<Plane>; 2],
    pub(super) surface_alpha: Option<Plane>,
    pub(super) fog: Option<Plane>,
    /// The fog output is packed with a colour, as its alpha.
    pub(super) fog_is_written: bool,
    /// Eight planes: four for each output in turn, and four for what it held before.
    workspace: Option<Plane>,
}

impl Plan {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self {
            vertices: 0,
            lighting: Lighting::default(),
            ingredients: Ingredients::default(),
            needs_eye_matrix: false,
            needs_normal_matrix: false,
            steps: List::new(),
        }
    }
}

impl<'a> Planner<'a> {
    /// The plan is empty.
    pub(super) fn new(request: &'a Request, plan: &'a mut Plan) -> Self {
        Self {
            request,
            plan,
            room: Room::EMPTY,
            positions: None,
            normals: None,
            tint_alphas: [None; 2],
            surface_alpha: None,
            fog: None,
            fog_is_written: false,
            workspace: None,
        }
    }

    /// Every input is read before any output that could be in the same place is written.
    #[inline(never)]
    pub(super) fn plan(mut self) -> Result<(), Error> {
        self.take(WORKING_PLANES);
        self.begin_geometry()?;
        self.light()?;
        self.finish_geometry();
        self.plan.vertices = match self.plan.steps.as_slice() {
            [Step::OnePass(_)] => usize::MAX,
            _ => self.room.vertices(),
        };
        Ok(())
    }

    pub(super) fn stream(&self, stream: Stream) -> Option<Layout> {
        self.request.streams.get(stream)
    }

    /// Whether a stream lies in this way, and has enough vertices to be used as it lies.
    pub(super) fn reaches(&self, layout: Layout, route: Route) -> bool {
        !self.request.is_short && layout.route == Some(route)
    }

    pub(super) fn has(&self, stream: Stream) -> bool {
        self.request.streams.has(stream)
    }

    #[inline(never)]
    pub(super) fn push(&mut self, step: impl Into<Step>) {
        self.plan.steps.push(step.into());
    }

    /// Hands out consecutive planes.
    #[inline(never)]
    pub(super) fn take(&mut self, planes: usize) -> Plane {
        self.room.take(planes)
    }

    pub(super) fn workspace(&mut self) -> Plane {
        let first = self.workspace.unwrap_or_else(|| self.take(8));
        *self.workspace.insert(first)
    }

    /// Into new planes.
    pub(super) fn fetch(&mut self, from: Layout, channels: usize) -> Plane {
        let to = self.take(channels);
        self.fetch_to(from, to, channels);
        to
    }

    pub(super) fn fetch_to(&mut self, from: Layout, to: Plane, channels: usize) {
        self.push(Step::Fetch { from: from.stream, to, channels: channels as u8 });
    }

    /// This and the next fetch nothing twice.
    pub(super) fn fetch_positions(&mut self, from: Layout) -> Positions {
        let has_w = from.format == Format::Homogeneous;
        let positions = match self.positions {
            Some(fetched) => fetched,
            // The model's frame is then its own space, and lighting can use them where they land.
            None if !has_w && self.request.scene.distortion == Distortion::None => {
                self.fetch_to(from, POSITION, 3);
                Positions { x: POSITION, has_w }
            }
            None => Positions { x: self.fetch(from, 3 + usize::from(has_w)), has_w },
        };
        *self.positions.insert(positions)
    }

    pub(super) fn fetch_normals(&mut self, from: Layout) -> Plane {
        let normals = self.normals.unwrap_or_else(|| self.fetch(from, 3));
        *self.normals.insert(normals)
    }

    /// Positions as they are lit: after any division by w.
    pub(super) fn divided_positions(&mut self, from: Layout) -> Plane {
        let Positions { mut x, has_w } = self.fetch_positions(from);
        let is_projective = self.request.scene.distortion == Distortion::Projective;
        if has_w || is_projective {
            let to = self.take(4);
            if has_w {
                self.push(Rare::Divide { from: x, to });
                x = to;
            }
            if is_projective {
                let from = Positions { x, has_w: false };
                self.push(Rare::Project { from, to, into: Destination::Frame });
                self.push(Rare::Divide { from: to, to });
                x = to;
            }
        }
        x
    }

    /// Returns the planes of its red and its alpha.
    pub(super) fn fetch_color(&mut self, from: Layout) -> (Plane, Option<Plane>) {
        let channels = from.format.channels();
        let rgb = self.fetch(from, channels);
        if from.format.is_bytes() {
            self.push(Rare::Unpack { plane: rgb, is_bgra: from.format == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Rare::Srgb { first: rgb, channels: 3, encodes: false });
        }
        (rgb, (channels == 4).then(|| rgb.plus(3)))
    }
}
