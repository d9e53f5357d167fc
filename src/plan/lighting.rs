//! Planning the passes of the light loop, and how the vertices reach it.

use super::geometry::Geometry;
use super::wanted::{MULTIPLIERS, OUTPUTS, Wanted, is_plain_bytes};
use super::{COLOR_OUTPUTS, Plan, Step};
use crate::error::Error;
use crate::scene::Highlight;
use crate::simd::MAX_LANES;
use crate::stages::light::{Pass, Sides};
use crate::stages::mix::NO_TINTS;
use crate::stages::tile::Plane;
use crate::state::{Distortion, LIGHTS_PER_PASS, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, Handling, Shared, View};

const BACK: StreamSet = StreamSet::of(&OUTPUTS[1]);

/// Holds what depends on a call's streams, for its steps to refer to.
#[derive(Default)]
pub(super) struct Constants<'a> {
    normals_and_colors: Option<View<'a, Shared>>,
}

/// The caller's memory that the light loop uses where it lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Unstaged<'a> {
    pub(super) positions: Option<&'a View<'a, Shared>>,
    pub(super) normals: Option<&'a View<'a, Shared>>,
    pub(super) output: Option<&'a View<'a, Exclusive>>,
}

/// The end of the planes that the light loop uses.
#[inline(always)]
pub(super) fn first_free(state: &State, call: &Call<'_>) -> Plane {
    match () {
        () if call.present.meets(BACK) => Plane::AMBIENT[1].plus(3),
        () if state.lights.any.ambient || state.setting.harmonics.is_some() => Plane::DIFFUSE[1],
        () => Plane::AMBIENT[0],
    }
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn light(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        geometry: Option<&Geometry>,
        room: &'a mut Constants<'a>,
    ) -> Result<(), Error> {
        if !call.present.meets(COLOR_OUTPUTS) {
            return Ok(());
        }
        let (front, fog) =
            (Wanted::new(state, call, 0), geometry.and_then(|geometry| geometry.fog));
        let back = if call.present.meets(BACK) { Some(Wanted::new(state, call, 1)) } else { None };
        let (is_packed, is_plain) =
            (self.fetch_tints(call, &front, back.as_ref()), !call.present.meets(MULTIPLIERS));
        let shines = front.shines() || back.is_some_and(|back| back.shines());
        let mut unstaged = self.fetch_vertices(
            state,
            call,
            state.lights.any.at_point || shines && state.setting.viewer.is_point(),
            is_packed,
            room,
        )?;

        let is_alone =
            !call.present.meets(const { COLOR_OUTPUTS.without(StreamSet::of(&[Stream::Output])) });
        let is_direct =
            is_plain && is_alone && front.tint_of == NO_TINTS && state.setting.harmonics.is_none();
        // The last register of a tile overlaps the one before, and would read what that wrote.
        let is_apart = |to: &View<'_, Exclusive>| {
            [unstaged.positions, unstaged.normals]
                .iter()
                .flatten()
                .all(|from| !to.as_shared().shares_a_plane_with(from))
        };
        let suits = |to: &View<'_, Exclusive>| {
            is_plain_bytes(to)
                || to.format() == Format::F32x3
                    && to.handling == Handling::PLAIN
                    && to.as_shared().is_planar()
                    && to.takes_registers()
        };
        unstaged.output =
            call.outputs.get(Stream::Output).filter(|to| is_direct && suits(to) && is_apart(to));
        (self.culls, self.unstaged) = (!state.lights.spheres.is_empty(), unstaged);
        match (back, unstaged.output) {
            (Some(back), _) => self.light_both(state, front.pass, back.pass),
            (None, Some(to)) => {
                self.pack(to, Step::Light { state, pass: front.pass });
                if geometry.is_none() && state.lights.each.len() <= LIGHTS_PER_PASS {
                    // No sum reaches the tile. Where nothing else does, the call is one pass.
                    self.free = if self.steps.as_slice().len() == 1 {
                        Plane::NONE
                    } else {
                        Plane::DIFFUSE[0]
                    };
                }
                return Ok(());
            }
            (None, None) => self.push(Step::Light { state, pass: front.pass }),
        }

        if state.setting.harmonics.is_some() {
            // The front goes last, since it replaces the sum that both start from.
            back.inspect(|_| self.push(Step::Harmonics { state, is_back: true }));
            self.push(Step::Harmonics { state, is_back: false });
        }
        if !is_plain {
            self.fetch_multipliers(call);
        }
        self.mix(state, call, &front, is_packed, fog);
        back.inspect(|back| self.mix_back(state, call, back, is_packed, fog));
        Ok(())
    }

    /// In one pass, if one highlight serves both sides.
    #[inline(always)]
    fn light_both(&mut self, state: &'a State, front: Pass<'a>, back: Pass<'a>) {
        let pass = if front.highlight == Highlight::None { back } else { front };
        let is_shared = match (front.highlight, back.highlight) {
            (Highlight::None, Highlight::None) => true,
            (Highlight::None, _) | (_, Highlight::None) => {
                pass.side.shares_highlight_with(pass.side)
            }
            _ => front.side.shares_highlight_with(back.side),
        };
        if is_shared && front.alpha.is_none() && back.alpha.is_none() {
            self.push(Step::Light { state, pass: Pass { sides: Sides::Both, ..pass } });
        } else {
            self.push(Step::Light { state, pass: front });
            self.push(Step::Light { state, pass: back });
        }
    }

    /// Fetches the positions and the normals, except those that are already planes.
    #[inline(always)]
    fn fetch_vertices(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        needs_positions: bool,
        packed_colors: bool,
        room: &'a mut Constants<'a>,
    ) -> Result<Unstaged<'a>, Error> {
        let Some(normals) = call.vertices.get(Stream::Normals) else {
            return Err(Error::Missing {
                stream: call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output),
                needs: "normals",
            });
        };
        let (mut unstaged, is_long) = (Unstaged::default(), call.len >= MAX_LANES);
        if needs_positions {
            let positions = call.vertices.get(Stream::Positions).ok_or(Error::MissingPositions)?;
            let is_projective = state.frame.distortion == Distortion::Projective;
            if is_long && positions.is_planar() && !is_projective {
                unstaged.positions = Some(positions);
            } else if self.fetch_positions(positions) {
                self.push(Step::Divide(Plane::POSITION));
            }
            if is_projective {
                self.push(Step::Project {
                    to: Plane::POSITION,
                    matrix: &state.frame.position_matrix,
                    has_w: false,
                    depth_only: false,
                });
                self.push(Step::Divide(Plane::POSITION));
            }
        }
        let colors = call.vertices.get(Stream::Colors).filter(|_| packed_colors);
        if let Some(both) = colors.and_then(|colors| normals.joined_with(colors)) {
            self.fetch(room.normals_and_colors.insert(both), Plane::NORMAL, 4);
            return Ok(unstaged);
        }
        if is_long && normals.is_planar() {
            unstaged.normals = Some(normals);
        } else {
            self.fetch_once(Stream::Normals, normals, Plane::NORMAL, 3);
        }
        colors.inspect(|colors| self.fetch(colors, Plane::PACKED_COLOR, 1));
        Ok(unstaged)
    }
}
