//! Planning the light loop, and how its inputs reach it.

use super::list::List;
use super::wanted::{OUTPUTS, Wanted};
use super::{COLOR_OUTPUTS, Plan, Step, geometry};
use crate::error::Error;
use crate::scene::{Secondary, Term};
use crate::stages::geometry::Positions;
use crate::stages::light::{Colors, Shading, Tint};
use crate::stages::mix::Ingredients;
use crate::stages::tile::Plane;
use crate::stages::vertices::{Vectors, Vertices};
use crate::state::{Distortion, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Arrays, Call, Exclusive, Format, Shared, View};
use crate::terms::color::{TINT_STREAMS, TintOf};

// A call that has no other streams is planned by a copy of the code that has less to ask.
const PLAIN: StreamSet =
    StreamSet::of(&[Stream::Positions, Stream::Normals, Stream::Output]).union(geometry::OUTPUTS);
const ONE_SIDED: StreamSet = PLAIN.with(Stream::Colors).with(Stream::SpecularOutput);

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
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new(state: &'a State) -> Self {
        let inputs = Inputs {
            vertices: Vertices { state, positions: Vectors::UNSET, normals: Vectors::UNSET },
            tint: Tint { colors: Colors::UNUSED, follows_normal: false },
            ingredients: Ingredients::default(),
            tint_alphas: [None; 2],
            surface_alpha: None,
        };
        Self { inputs, sides: List::new() }
    }
}

impl Inputs<'_> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn alpha_of(&self, tint_of: TintOf, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(tint_of[term as usize]).wrapping_sub(1))?
    }

    /// Whether the loop reads one of these arrays. It cannot then write it too, since its last
    /// register overlaps the one before, and would read what that wrote.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn meets<const N: usize>(&self, output: &Arrays<'_, Exclusive, N>) -> bool {
        let (Vertices { positions, normals, .. }, tint) = (&self.vertices, &self.tint.colors);
        positions.planes.arrays.meets(output)
            || normals.planes.arrays.meets(output)
            || tint.floats.arrays.meets(output)
            || tint.bytes.words.arrays.meets(output)
    }
}

impl<'a> Plan<'a> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn light(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let is_within = |streams| call.present.within(streams) == call.present;
        if !is_within(ONE_SIDED) || lighting.inputs.vertices.state.setting.harmonics.is_some() {
            self.light_any_sides(lighting, call, fog)
        } else if is_within(PLAIN) {
            self.light_front(lighting, &call.within(PLAIN), fog)
        } else {
            self.light_front(lighting, &call.within(ONE_SIDED), fog)
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn light_front(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let front = Wanted::new(lighting.inputs.vertices.state, call, false, false);
        self.fetch_inputs(&mut lighting.inputs, call, &front, None)?;
        self.push(Step::Light);
        self.shade_side(lighting, call, &front, fog);
        Ok(())
    }

    #[inline(never)]
    fn light_any_sides(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let mut sides = List::<_, 2>::new();
        let state = lighting.inputs.vertices.state;
        if call.present.meets(const { StreamSet::of(&OUTPUTS[0]) }) {
            sides.push(Wanted::new(state, call, false, state.setting.harmonics.is_some()));
        }
        if call.present.meets(const { StreamSet::of(&OUTPUTS[1]) }) {
            sides.push(Wanted::new(state, call, true, state.setting.harmonics.is_some()));
        }
        let sides = sides.as_slice();
        self.fetch_inputs(&mut lighting.inputs, call, &sides[0], sides.get(1))?;
        self.fetch_ingredients(&mut lighting.inputs, call, sides);
        self.push(Step::Light);
        for side in sides {
            self.shade_side(lighting, call, side, fog);
        }
        Ok(())
    }

    /// Fetches what the loop cannot read where it lies, and all that later stages read.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fetch_inputs(
        &mut self,
        inputs: &mut Inputs<'a>,
        call: &Call<'a>,
        first: &Wanted<'a>,
        second: Option<&Wanted<'a>>,
    ) -> Result<(), Error> {
        let (state, vertices) = (inputs.vertices.state, &mut inputs.vertices);
        let Some(normals) = call.input(Stream::Normals) else {
            let stream = call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output);
            return Err(Error::Missing { stream, needs: "normals" });
        };
        if self.normals.is_some() || !read_unstaged(&mut vertices.normals, normals) {
            vertices.normals.planes.plane = self.fetch_normals(normals);
        }

        if state.needs_positions(first.shines || second.is_some_and(|side| side.shines)) {
            let positions = call.input(Stream::Positions).ok_or(Error::MissingPositions)?;
            let is_projective = state.frame.distortion == Distortion::Projective;
            if self.positions.is_some()
                || is_projective
                || !read_unstaged(&mut vertices.positions, positions)
            {
                vertices.positions.planes.plane = self.divided_positions(state, positions);
            }
        }

        if let Some(colors) = call.input(Stream::Colors)
            && (first.uses_tint(0) || second.is_some_and(|side| side.uses_tint(0)))
        {
            let is_for_the_loop = first.takes_as_it_is(colors)
                && second.is_none_or(|side| side.takes_as_it_is(colors));
            self.fetch_tint(inputs, colors, is_for_the_loop);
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

    /// The first vertex colours.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fetch_tint(
        &mut self,
        inputs: &mut Inputs<'a>,
        from: &'a View<'a, Shared>,
        is_for_the_loop: bool,
    ) {
        let Tint { colors, follows_normal } = &mut inputs.tint;
        colors.is_floats = !(is_for_the_loop && from.format().is_bytes());
        if !colors.is_floats {
            colors.bytes.is_bgra = from.format() == Format::Bgra8;
            if inputs.vertices.normals.rows.join(from) {
                *follows_normal = true;
            } else if let Some(words) = from.words() {
                colors.bytes.words.arrays = words;
            } else {
                colors.bytes.words.plane = self.fetch(from, 1);
            }
        } else if is_for_the_loop && let Some(planes) = from.planes() {
            colors.floats.arrays = planes;
        } else {
            (colors.floats.plane, inputs.tint_alphas[0]) = self.fetch_color(from);
            inputs.ingredients.tints[0] = Some(colors.floats.plane);
        }
    }

    /// The inputs that only later stages read.
    fn fetch_ingredients(
        &mut self,
        inputs: &mut Inputs<'a>,
        call: &Call<'a>,
        sides: &[Wanted<'a>],
    ) {
        let (state, ingredients) = (inputs.vertices.state, &mut inputs.ingredients);
        let uses_second = |side: &Wanted<'a>| {
            side.uses_tint(1)
                || side.specular.is_some()
                    && side.side.material.secondary == Secondary::SecondColors
        };
        if let Some(from) = call.input(TINT_STREAMS[1]).filter(|_| sides.iter().any(uses_second)) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.tints[1], inputs.tint_alphas[1]) = (Some(rgb), alpha);
        }
        if let Some(from) = call.input(Stream::Surface) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.surface, inputs.surface_alpha) = (Some(rgb), alpha);
        }
        ingredients.occlusion = call.input(Stream::Occlusion).map(|from| self.fetch(from, 1));
        if state.setting.harmonics.is_some() {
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

/// Has the loop read the vectors where they lie, and returns whether it can.
#[cfg_attr(not(unoptimized), inline(always))]
fn read_unstaged<'a>(vectors: &mut Vectors<'a>, view: &View<'a, Shared>) -> bool {
    if let Some(rows) = view.rows() {
        vectors.rows = rows;
    } else if let Some(planes) = view.planes() {
        vectors.planes.arrays = planes;
    } else {
        return false;
    }
    true
}
