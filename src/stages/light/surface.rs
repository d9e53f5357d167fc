//! One light on a pair of registers of vertices: the body of the [light loop](super).
//!
//! Leaving a light out stands for adding zero to each lane, so a vertex gets the same bits whether
//! or not its neighbours let that happen.

use core::hint::cold_path;

use super::reflected::{Reflected, Unlit};
use super::shading::Shading;
use super::shape::Shape;
use super::sums::Apart;
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Register, each};
use crate::stages::vertices::{Framed, normal};
use crate::state::{Kinds, Normalizing, PreparedLight, Side, State};
use crate::terms::attenuation::Reach;
use crate::terms::diffuse::{faded, lambert};
use crate::terms::ray::{Ray, exists};
use crate::terms::specular::{Cosine, Sight};
use crate::terms::{cone, power};

/// Vertices, and the light that they have received. Each array is the front and the back, or one
/// side twice.
pub(super) struct Surface<'a, R: Register> {
    shape: Shape,
    state: &'a State,
    sides: [&'a Shading; 2],
    /// Whose highlight it computes.
    side: &'a Side,
    /// A general copy also serves a pass that has no highlight.
    shines: bool,
    /// A directional light has one H for all vertices, and needs no sight.
    has_halfway: bool,

    position: Vec3<Pair<R>>,
    normal: Vec3<Pair<R>>,
    raw_normal: Vec3<Pair<R>>,
    /// Unset for a lone light, which works it out only if it faces a vertex.
    sight: Sight<Pair<R>>,
    pub(super) lit: [Vec3<Pair<R>>; 2],
    apart: [Apart<'a, R>; 2],
}

/// A highlight that shows in at least one lane.
struct Glint<L: Lanes> {
    shows: L::Mask,
    twice_base: L,
    /// N·L times the distance.
    along_normal: L,
    /// The attenuation times the cone.
    falloff: Option<L>,
}

impl<'a, R: Register> Surface<'a, R> {
    /// Whether a pass has any use for positions.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn needs_positions(shape: Shape, state: &State, highlight: Highlight) -> bool {
        match shape.highlight {
            _ if !shape.has_points() => false,
            Highlight::Blinn | Highlight::None if !shape.is_general() => true,
            _ => state.needs_positions(highlight != Highlight::None),
        }
    }

    /// The vertices, before any light.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(
        shape: Shape,
        state: &'a State,
        sides: [&'a Shading; 2],
        unlit: [&Unlit; 2],
        (side, highlight): (&'a Side, Highlight),
        &Framed { position, raw_normal: raw, .. }: &Framed<Pair<R>>,
        apart: [Apart<'a, R>; 2],
    ) -> Self {
        let (is_general, has_points) = (shape.is_general(), shape.has_points());
        let (is_blinn, zero) =
            (shape.highlight == Highlight::Blinn, Vec3([Pair::<R>::splat(0.0); 3]));
        let shines = if is_general { highlight != Highlight::None } else { shape.shines() };
        let is_local = has_points && state.traits.has_local_viewer;
        // Neither the base nor the facing test of such a highlight hides that of a zero normal.
        let needs_sight =
            is_general && side.power.shows_everywhere() && side.traits.shines_from_behind;
        let has_halfway = is_blinn && !is_local && !needs_sight;

        let raw = if is_general && !shape.two_sided && sides[0].is_back { -raw } else { raw };
        let sight = match shines && !shape.is_lone && has_points {
            true => sight(shape, state, position, raw),
            false => Sight { vector: zero, exists: zero.0[0].gt(zero.0[0]), squared: zero.0[0] },
        };
        let normal = normal(raw, shape.normals(state));
        let lit = each!(i < 2 => if i == 0 || shape.two_sided { sides[i].start(shape, unlit[i], &apart[i]) } else { zero });
        Self {
            shape,
            state,
            sides,
            side,
            shines,
            has_halfway,
            position,
            normal,
            raw_normal: raw,
            sight,
            lit,
            apart,
        }
    }

    /// One light, as each side reflects it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add(&mut self, colors: &[Reflected<'_>]) {
        let light = colors[0].light;
        let is_point = self.shape.has_points() && light.shape.at_point;
        let glint = match is_point {
            true => self.add_point(light, colors),
            false => self.add_directional(light, colors),
        };
        if let Some(glint) = glint {
            self.add_highlight(glint, colors);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn shines(&self, light: &PreparedLight) -> bool {
        self.shines && (self.shape.is_lone || light.shines)
    }

    /// Adds its diffuse term.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_directional(
        &mut self,
        light: &PreparedLight,
        colors: &[Reflected<'_>],
    ) -> Option<Glint<Pair<R>>> {
        let ray = Ray::along(Vec3::uniform(light.place.as_array()));
        let along_normal = self.normal.dot(ray.to_light);
        if self.shape.is_lone && !Pair::<R>::any(self.faces(along_normal)) {
            return None;
        }
        self.add_diffuse(colors, along_normal, None);
        let falloff = self.shape.has_points().then_some(Pair::splat(1.0));
        match self.has_halfway {
            true if self.shines && light.has_axis => {
                let base = self.normal.dot(Vec3::uniform(light.axis.as_array()));
                let base = self.turned(base, along_normal);
                let shows = self.shows(base, along_normal)?;
                Some(Glint { shows, twice_base: base + base, along_normal, falloff })
            }
            false if self.shines(light) => self.glint(ray, along_normal, falloff),
            _ => None,
        }
    }

    /// Adds its ambient and diffuse terms.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_point(
        &mut self,
        light: &PreparedLight,
        colors: &[Reflected<'_>],
    ) -> Option<Glint<Pair<R>>> {
        let (Shape { kinds, two_sided, .. }, attenuation) = (self.shape, &light.attenuation);
        let ray = Ray::to_point(Vec3::uniform(light.place.as_array()), self.position);
        let (squared, along_normal) =
            (ray.distance_squared.expect("a point's"), self.normal.dot(ray.to_light));
        let has_ambient = self.shape.has_ambient() && light.shape.ambient;
        let (faces, reaches) = (self.faces(along_normal), attenuation.reaches(squared));
        let may_light = match kinds {
            Kinds::Any if two_sided || has_ambient => Pair::<R>::any(reaches),
            Kinds::Any => Pair::<R>::any(faces & reaches),
            Kinds::Bare => Pair::<R>::any(faces),
            Kinds::Ranged if self.shape.shines() && !has_ambient => Pair::<R>::any(faces & reaches),
            _ => true,
        };
        if !may_light {
            return None;
        }

        let inverse = squared.rsqrt_estimate();
        let mut falloff =
            attenuation.inverse_polynomial(squared, inverse, self.shape.has_ambient());
        if kinds == Kinds::Ranged {
            falloff = attenuation.windowed(falloff, squared, Reach::Hard);
        } else if kinds == Kinds::Any {
            falloff = attenuation.windowed(falloff, squared, light.shape.reach);
            if let Some(power) = light.shape.cone {
                let gap = cone::gap(ray.to_light, squared, Vec3::uniform(light.axis.as_array()));
                if !Pair::<R>::any(light.cone.contains(gap)) {
                    return None;
                }
                falloff = (falloff * light.cone.factor(gap, power)).keep(light.cone.contains(gap));
            }
        }

        if has_ambient {
            self.add_ambient(colors, falloff);
        }
        self.add_diffuse(colors, along_normal * inverse, Some(falloff));
        if self.shines(light) { self.glint(ray, along_normal, Some(falloff)) } else { None }
    }

    /// The window has turned any NaN in `falloff` into 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_ambient(&mut self, colors: &[Reflected<'_>], falloff: Pair<R>) {
        let _ = each!(side < 2 => if let Some(light) = colors.get(side) {
            let (color, apart) = (light.ambient.as_array(), &self.apart[side]);
            if self.sides[side].ambient_is_apart {
                cold_path();
                apart.add::<3>(apart.ambient, color, falloff);
            } else {
                self.lit[side] = Vec3::uniform(color).mul_add(falloff, self.lit[side]);
            }
        });
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_diffuse(&mut self, colors: &[Reflected<'_>], cosine: Pair<R>, falloff: Option<Pair<R>>) {
        let cap = (!self.shape.is_plain_phong()).then_some(Pair::splat(self.state.diffuse_cap));
        let _ = each!(side < 2 => if let Some(light) = colors.get(side) {
            let weight = lambert(if side == 0 { cosine } else { -cosine }, falloff, cap);
            self.lit[side] = Vec3::uniform(light.diffuse.as_array()).mul_add(weight, self.lit[side]);
        });
    }

    /// A highlight may need less of N·L than diffuse light does.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn faces(&self, along_normal: Pair<R>) -> Pair<R::Mask> {
        along_normal.gt(Pair::splat(self.side.facing_above))
    }

    /// A product with N, as the side that the light is on has it.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn turned(&self, product: Pair<R>, along_normal: Pair<R>) -> Pair<R> {
        if self.shape.two_sided { product.times_sign_of(along_normal) } else { product }
    }

    /// Where a highlight of this base is bright enough to see, if it is anywhere.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn shows(&self, base: Pair<R>, along_normal: Pair<R>) -> Option<Pair<R::Mask>> {
        let visible = base.gt(Pair::splat(self.side.power.visible_above));
        let shows = if self.shape.two_sided { visible } else { visible & self.faces(along_normal) };
        Pair::<R>::any(shows).then_some(shows)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn glint(
        &self,
        ray: Ray<Pair<R>>,
        along_normal: Pair<R>,
        falloff: Option<Pair<R>>,
    ) -> Option<Glint<Pair<R>>> {
        let is_blinn = self.shape.highlight == Highlight::Blinn;
        let sight = if self.shape.is_lone {
            sight(self.shape, self.state, self.position, self.raw_normal)
        } else {
            self.sight
        };
        let cosine = if is_blinn {
            let mut cosine = Cosine::blinn(ray, &sight, self.normal);
            cosine.rough = self.turned(cosine.rough, along_normal);
            cosine
        } else {
            Cosine::phong(ray, &sight)
        };
        let shows = self.shows(cosine.rough, along_normal)? & sight.exists;
        let shows = match ray.distance_squared {
            _ if is_blinn => shows & cosine.has_halfway(ray),
            // Where 0⁰ is 1, the zero base of a light that is on the vertex would show.
            Some(squared) if self.shape.is_general() && self.side.power.shows_everywhere() => {
                shows & exists(squared)
            }
            _ => shows,
        };
        Some(Glint { shows, twice_base: cosine.twice(), along_normal, falloff })
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_highlight(&mut self, glint: Glint<Pair<R>>, colors: &[Reflected<'_>]) {
        let (Glint { shows, twice_base, along_normal, falloff }, power) = (glint, &self.side.power);
        let mut highlight = power.fitted(twice_base);
        // Rounding alone never takes a base past the end of a fit.
        let is_past_fit = twice_base.gt(Pair::splat(power.fit_end));
        if !self.shape.is_plain_phong() && Pair::<R>::any(is_past_fit) {
            cold_path();
            let largest_base = Pair::splat(self.state.largest_base);
            let general = power::general(twice_base, power.shininess, largest_base);
            highlight = Pair::select(is_past_fit, general, highlight);
        }
        let weight = faded(highlight, falloff).keep(shows);
        let _ = each!(side < 2 => if let Some(light) = colors.get(side) {
            let faces = self.faces(if side == 0 { along_normal } else { -along_normal });
            let weight = if self.shape.two_sided { weight.keep(faces) } else { weight };
            let (color, apart) = (light.specular.as_array(), &self.apart[side]);
            if !self.shape.is_lone && self.sides[side].highlight_is_apart {
                apart.add::<3>(apart.highlight, color, weight);
                if self.sides[side].highlight_has_alpha {
                    cold_path();
                    apart.add::<1>(apart.highlight_alpha, &color[3..], weight);
                }
            } else {
                self.lit[side] = Vec3::uniform(color).mul_add(weight, self.lit[side]);
            }
        });
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn sight<L: Lanes<Scalar = f32>>(
    shape: Shape,
    state: &State,
    position: Vec3<L>,
    raw_normal: Vec3<L>,
) -> Sight<L> {
    let (viewer, is_local) =
        (Vec3::uniform(state.viewer.as_array()), state.traits.has_local_viewer);
    let to_viewer = if is_local { viewer - position } else { viewer };
    match shape.highlight == Highlight::Blinn {
        true => Sight::blinn(to_viewer, raw_normal, !is_local),
        false => Sight::phong(to_viewer, raw_normal, shape.normals(state) != Normalizing::No),
    }
}
