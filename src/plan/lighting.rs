//! Planning the light loop, and how its inputs reach it.

use super::list::List;
use super::wanted::{MULTIPLIERS, OUTPUTS, Wanted, is_plain_bytes, writes_alpha};
use super::{COLOR_OUTPUTS, Plan, Step};
use crate::error::Error;
use crate::scene::{Secondary, Term};
use crate::stages::geometry::Positions;
use crate::stages::group::Location;
use crate::stages::light::{Shading, Tint};
use crate::stages::mix::Ingredients;
use crate::stages::tile::Plane;
use crate::stages::vertices::{Vectors, Vertices};
use crate::state::{Distortion, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Arrays, Call, Exclusive, Format, Shared, View};
use crate::terms::color::{TINT_STREAMS, TintOf};

/// In place of an input that the loop has no use for.
const UNUSED: Location<'_, Shared, 3> = Location::Tile(Plane::FIRST);

/// What the light loop works on, and the stages around it.
pub(crate) struct Lighting<'a> {
    pub(super) inputs: Inputs<'a>,
    /// Those that have an output.
    pub(super) sides: List<Shading<'a>, 2>,
}

pub(super) struct Inputs<'a> {
    pub(super) vertices: Vertices<'a>,
    pub(super) tint: Tint<'a>,
    pub(super) ingredients: Ingredients,
    /// The planes of the alphas of the first and second vertex colours, and of the surface.
    pub(super) tint_alphas: [Option<Plane>; 2],
    pub(super) surface_alpha: Option<Plane>,
}

impl<'a> Lighting<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State) -> Self {
        let unused = Vectors::Planes(UNUSED);
        let inputs = Inputs {
            vertices: Vertices { state, positions: unused, normals: unused },
            tint: Tint::Floats(UNUSED),
            ingredients: Ingredients::default(),
            tint_alphas: [None; 2],
            surface_alpha: None,
        };
        Self { inputs, sides: List::new() }
    }
}

impl Inputs<'_> {
    #[inline(always)]
    pub(super) fn alpha_of(&self, tint_of: TintOf, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(tint_of[term as usize]).wrapping_sub(1))?
    }

    /// Whether the loop reads one of these arrays. It cannot then write it too, since its last
    /// register overlaps the one before, and would read what that wrote.
    #[inline(always)]
    pub(super) fn meets<const N: usize>(&self, output: &Arrays<'_, Exclusive, N>) -> bool {
        let meets = |vectors: &Vectors<'_>| matches!(vectors, Vectors::Planes(from) if from.meets(output));
        meets(&self.vertices.normals)
            || meets(&self.vertices.positions)
            || match &self.tint {
                Tint::Packed { from, .. } => from.as_ref().is_some_and(|from| from.meets(output)),
                Tint::Floats(from) => from.meets(output),
            }
    }
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn light(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let state = lighting.inputs.vertices.state;
        let front = Wanted::new(state, call, false);
        if call.present.meets(const { StreamSet::of(&OUTPUTS[1]) }) {
            return self.light_two_sides(lighting, call, fog);
        }
        self.fetch_inputs(&mut lighting.inputs, call, &[front])?;
        self.push(Step::Light);
        self.shade_side(lighting, call, &front, fog);
        Ok(())
    }

    #[inline(never)]
    fn light_two_sides(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let state = lighting.inputs.vertices.state;
        let sides = [Wanted::new(state, call, false), Wanted::new(state, call, true)];
        let has_front = call.present.meets(const { StreamSet::of(&OUTPUTS[0]) });
        let sides = &sides[usize::from(!has_front)..];
        self.fetch_inputs(&mut lighting.inputs, call, sides)?;
        self.push(Step::Light);
        for side in sides {
            self.shade_side(lighting, call, side, fog);
        }
        Ok(())
    }

    /// Fetches what the loop cannot read where it lies, and all that later stages read.
    #[inline(always)]
    fn fetch_inputs(
        &mut self,
        inputs: &mut Inputs<'a>,
        call: &Call<'a>,
        sides: &[Wanted<'a>],
    ) -> Result<(), Error> {
        let (state, vertices) = (inputs.vertices.state, &mut inputs.vertices);
        let Some(normals) = call.vertices.get(Stream::Normals) else {
            let stream = call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output);
            return Err(Error::Missing { stream, needs: "normals" });
        };
        vertices.normals = match unstaged(normals) {
            Some(vectors) if self.normals.is_none() => vectors,
            _ => Vectors::Planes(Location::Tile(self.fetch_normals(normals))),
        };

        let shines = sides.iter().any(|side| side.shines);
        if state.lights.any.at_point || shines && state.setting.viewer.is_point() {
            let positions = call.vertices.get(Stream::Positions).ok_or(Error::MissingPositions)?;
            let is_projective = state.frame.distortion == Distortion::Projective;
            vertices.positions = match unstaged(positions) {
                Some(vectors) if self.positions.is_none() && !is_projective => vectors,
                _ => Vectors::Planes(Location::Tile(self.divided_positions(state, positions))),
            };
        }

        if let Some(colors) = call.vertices.get(Stream::Colors) {
            self.fetch_tint(inputs, colors, sides);
        }
        if call.present.meets(const { MULTIPLIERS.with(Stream::SecondColors) }) || state.setting.harmonics.is_some() {
            self.fetch_ingredients(inputs, call, sides);
        }
        Ok(())
    }

    /// After any division by w.
    #[inline(never)]
    fn divided_positions(&mut self, state: &'a State, from: &'a View<'a, Shared>) -> Plane {
        let Positions { mut x, has_w } = self.fetch_positions(from);
        let is_projective = state.frame.distortion == Distortion::Projective;
        if has_w || is_projective {
            let to = self.take(4);
            if has_w {
                self.push(Step::Divide { from: x, to });
                x = to;
            }
            if is_projective {
                let (from, matrix) = (Positions { x, has_w: false }, &state.frame.position_matrix);
                self.push(Step::Project { from, to, matrix });
                self.push(Step::Divide { from: to, to });
                x = to;
            }
        }
        x
    }

    /// The first vertex colours, if they are used.
    #[inline(always)]
    fn fetch_tint(&mut self, inputs: &mut Inputs<'a>, from: &'a View<'a, Shared>, sides: &[Wanted<'a>]) {
        let mut users = sides.iter().filter(|side| side.uses_tint(0)).peekable();
        if users.peek().is_none() {
            return;
        }
        let is_bytes = from.format().is_bytes();
        let passes_alpha = |side: &Wanted<'a>| match side.color {
            Some(to) if is_bytes && is_plain_bytes(to) => side.own_alpha(Term::Diffuse) == 1.0,
            to => from.format() == Format::F32x3 || !writes_alpha(to),
        };
        let is_for_the_loop = !from.handling.srgb
            && users.all(|side| !side.mixes_color && !side.mixes_specular && passes_alpha(side));

        inputs.tint = if is_for_the_loop && is_bytes {
            let follows_normals = match &mut inputs.vertices.normals {
                Vectors::Rows(rows) => rows.join(from),
                Vectors::Planes(_) => false,
            };
            let location = (!follows_normals).then(|| match from.words() {
                Some(words) => Location::Caller(words),
                None => Location::Tile(self.fetch(from, 1)),
            });
            Tint::Packed { from: location, is_bgra: from.format() == Format::Bgra8 }
        } else if let Some(planes) = from.planes().filter(|_| is_for_the_loop) {
            Tint::Floats(Location::Caller(planes))
        } else {
            let (rgb, alpha) = self.fetch_color(from);
            (inputs.ingredients.tints[0], inputs.tint_alphas[0]) = (Some(rgb), alpha);
            Tint::Floats(Location::Tile(rgb))
        };
    }

    /// The inputs that only later stages read.
    #[inline(never)]
    fn fetch_ingredients(&mut self, inputs: &mut Inputs<'a>, call: &Call<'a>, sides: &[Wanted<'a>]) {
        let ingredients = &mut inputs.ingredients;
        let uses_second = |side: &Wanted<'a>| {
            side.uses_tint(1) || side.specular.is_some() && side.side.material.secondary == Secondary::SecondColors
        };
        if let Some(from) = call.vertices.get(TINT_STREAMS[1]).filter(|_| sides.iter().any(uses_second)) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.tints[1], inputs.tint_alphas[1]) = (Some(rgb), alpha);
        }
        if let Some(from) = call.vertices.get(Stream::Surface) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.surface, inputs.surface_alpha) = (Some(rgb), alpha);
        }
        ingredients.occlusion = call.vertices.get(Stream::Occlusion).map(|from| self.fetch(from, 1));
        if inputs.vertices.state.setting.harmonics.is_some() {
            for &Wanted { is_back, .. } in sides {
                let to = *ingredients.harmonics[usize::from(is_back)].insert(self.take(3));
                self.push(Step::Harmonics { to, is_back });
            }
        }
    }

    /// Returns the planes of its red and its alpha.
    #[inline(never)]
    fn fetch_color(&mut self, from: &'a View<'a, Shared>) -> (Plane, Option<Plane>) {
        let channels = from.format().channels();
        let rgb = self.fetch(from, channels);
        if from.format().is_bytes() {
            self.push(Step::Unpack { plane: rgb, is_bgra: from.format() == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Step::Srgb { first: rgb, channels: 3, encodes: false });
        }
        (rgb, (channels == 4).then(|| rgb.plus(3)))
    }
}

/// Vectors that the loop can read where they lie.
#[inline(always)]
fn unstaged<'a>(view: &View<'a, Shared>) -> Option<Vectors<'a>> {
    match view.rows() {
        Some(rows) => Some(Vectors::Rows(rows)),
        None => view.planes().map(|planes| Vectors::Planes(Location::Caller(planes))),
    }
}
