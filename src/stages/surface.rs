//! One light on a pair of registers of vertices: the body of the [light loop](super::light).
//!
//! Leaving a light out stands for adding zero to each lane, so a vertex gets the same bits whether
//! or not its neighbours let that happen.

use super::prepare::Vertices;
use crate::math::Vec3;
use crate::scene::{Highlight, Normals};
use crate::simd::{Lanes, Pair, Register, each};
use crate::state::{Kinds, PreparedLight, Side, State};
use crate::terms::attenuation::Reach;
use crate::terms::diffuse::{faded, lambert};
use crate::terms::ray::{Ray, exists};
use crate::terms::specular::{Cosine, Sight};
use crate::terms::{cone, power};

/// What is a constant in each copy of the loop.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) kinds: Kinds,
    pub(super) highlight: Highlight,
    pub(super) two_sided: bool,
    /// There is exactly one light.
    pub(super) is_lone: bool,
}

/// What holds for a whole pass. A shape makes constants of most of it.
#[derive(Clone, Copy)]
pub(super) struct Options<'a> {
    pub(super) shape: Shape,
    state: &'a State,
    side: &'a Side,
    pub(super) shines: bool,
    pub(super) has_ambient: bool,
    /// The viewer is at a point.
    is_local: bool,
    /// A directional light has one H for all vertices, and needs no sight.
    has_halfway: bool,
    /// The gate's, if it may not be 0.
    bias: Option<f32>,
    /// 1 or 0. It joins the bits of a mask, so that asking for both is one branch.
    never_skips: u32,
}

impl<'a> Options<'a> {
    /// A general copy also serves a pass whose `highlight` is none.
    #[inline(always)]
    pub(super) fn new(
        shape: Shape,
        state: &'a State,
        side: &'a Side,
        highlight: Highlight,
        may_skip: bool,
    ) -> Self {
        let (is_general, is_blinn) =
            (shape.kinds == Kinds::Any, shape.highlight == Highlight::Blinn);
        let is_local =
            !(is_blinn && shape.kinds == Kinds::Directional) && state.setting.viewer.is_point();
        Self {
            shape,
            state,
            side,
            shines: if is_general { highlight } else { shape.highlight } != Highlight::None,
            has_ambient: shape.kinds >= Kinds::Ranged && state.lights.any.ambient,
            is_local,
            // Where 0⁰ is 1, only the facing test keeps a zero normal's halfway product from showing.
            has_halfway: is_blinn
                && !is_local
                && (!is_general || side.gate.bias == 0.0 || side.gate.facing_above == 0.0),
            bias: is_general.then_some(side.gate.bias),
            never_skips: (!may_skip).into(),
        }
    }
}

/// Vertices, and the light that they have received. Each array is the front and the back.
pub(super) struct Surface<'a, L: Lanes> {
    pub(super) options: Options<'a>,
    position: Vec3<L>,
    normal: Vec3<L>,
    sight: Sight<L>,
    pub(super) ambient: Vec3<L>,
    pub(super) diffuse: [Vec3<L>; 2],
    pub(super) specular: [Vec3<L>; 2],
}

/// How a light arrives.
struct Incidence<L: Lanes> {
    /// N·L times the distance.
    along_normal: L,
    /// The attenuation times the cone.
    falloff: Option<L>,
    twice_base: L,
    /// Where no vector that the base needs is zero.
    exists: L::Mask,
}

impl<'a, R: Register> Surface<'a, Pair<R>> {
    /// The vertices of this slot and the next, before any light.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn new(
        options: Options<'a>,
        vertices: &Vertices<'_, R>,
        slot: usize,
        is_back: bool,
    ) -> Self {
        let (Options { shape, state, shines, is_local, .. }, zero) =
            (options, Vec3([Pair::<R>::splat(0.0); 3]));
        let (has_points, raw) = (shape.kinds != Kinds::Directional, vertices.raw_normal(slot));
        let raw = if is_back { -raw } else { raw };
        let position =
            if has_points || shines && is_local { vertices.position(slot) } else { zero };
        let mut sight = Sight { vector: zero, exists: zero.0[0].gt(zero.0[0]), squared: zero.0[0] };
        if shines && (has_points || !options.has_halfway) {
            let viewer = Vec3::uniform(state.viewer.as_array());
            let to_viewer = if is_local { viewer - position } else { viewer };
            sight = match shape.highlight {
                Highlight::Phong => {
                    Sight::phong(to_viewer, raw, state.setting.normals == Normals::Normalized)
                }
                _ => Sight::blinn(to_viewer, raw, !is_local),
            };
        }
        let normal = vertices.normal(raw, shape.highlight == Highlight::Blinn);
        Self {
            options,
            position,
            normal,
            sight,
            ambient: zero,
            diffuse: [zero; 2],
            specular: [zero; 2],
        }
    }

    /// The ambient, the diffuse and the specular one, where there is such a one.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn front_sums(&self) -> [Option<Vec3<Pair<R>>>; 3] {
        [
            self.options.has_ambient.then_some(self.ambient),
            Some(self.diffuse[0]),
            self.options.shines.then_some(self.specular[0]),
        ]
    }

    /// Returns the weight of its highlight, if that shows.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn add(&mut self, light: &PreparedLight) -> Option<Pair<R>> {
        let is_point = self.options.shape.kinds != Kinds::Directional
            && (self.options.shape.is_lone || light.shape.at_point);
        let incidence =
            if is_point { self.add_point(light)? } else { self.add_directional(light)? };
        self.add_highlight(light, incidence)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn skips(&self, wanted: Pair<R::Mask>) -> bool {
        Pair::<R>::bits(wanted) | self.options.never_skips == 0
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn shines(&self, light: &PreparedLight) -> bool {
        self.options.shines && (self.options.shape.is_lone || light.shines)
    }

    /// Its diffuse term. This and the next return `None` if the light can give no highlight.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_directional(&mut self, light: &PreparedLight) -> Option<Incidence<Pair<R>>> {
        let ray = Ray::along(Vec3::uniform(light.place.as_array()));
        let along_normal = self.normal.dot(ray.to_light);
        if self.options.shape.is_lone && self.skips(self.faces(along_normal)) {
            return None;
        }
        self.add_diffuse(light, along_normal, None);
        let falloff = (self.options.shape.kinds != Kinds::Directional
            && !self.options.shape.is_lone)
            .then_some(Pair::splat(1.0));
        match self.options.has_halfway {
            _ if !self.shines(light) => None,
            true if !light.has_axis => None,
            true => {
                let twice = self
                    .turned(self.normal.dot(Vec3::uniform(light.axis.as_array())), along_normal);
                let twice_base = if let Some(bias) = self.options.bias {
                    twice + Pair::splat(bias)
                } else {
                    twice
                };
                Some(Incidence {
                    along_normal,
                    falloff,
                    twice_base,
                    exists: Pair::<R>::splat(1.0).gt(Pair::splat(0.0)),
                })
            }
            false => Some(self.incidence(ray, along_normal, falloff)),
        }
    }

    /// Its ambient and diffuse terms.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_point(&mut self, light: &PreparedLight) -> Option<Incidence<Pair<R>>> {
        let (ray, attenuation, kinds) = (
            Ray::to_point(Vec3::uniform(light.place.as_array()), self.position),
            &light.attenuation,
            self.options.shape.kinds,
        );
        let (squared, along_normal) =
            (ray.distance_squared.expect("a point's"), self.normal.dot(ray.to_light));
        let has_ambient = kinds == Kinds::Ranged || kinds == Kinds::Any && light.shape.ambient;
        let (faces, reaches) = (self.faces(along_normal), attenuation.reaches(squared));
        let can_skip = match kinds {
            Kinds::Any if self.options.shape.two_sided || has_ambient => self.skips(reaches),
            Kinds::Any => self.skips(faces & reaches),
            Kinds::Bare => self.skips(faces),
            _ => false,
        };
        if can_skip {
            return None;
        }

        let inverse = squared.rsqrt_estimate();
        let mut falloff = attenuation.inverse_polynomial(squared, inverse, kinds >= Kinds::Ranged);
        if kinds == Kinds::Ranged {
            falloff = attenuation.windowed(falloff, squared, Reach::Hard);
        } else if kinds == Kinds::Any {
            falloff = attenuation.windowed(falloff, squared, light.shape.reach);
            if let Some(power) = light.shape.cone {
                let gap = cone::gap(ray.to_light, squared, Vec3::uniform(light.axis.as_array()));
                if self.skips(light.cone.contains(gap)) {
                    return None;
                }
                falloff = (falloff * light.cone.factor(gap, power)).keep(light.cone.contains(gap));
            }
        }

        if has_ambient {
            // The window has turned any NaN into 0.
            self.ambient = Vec3::uniform(light.ambient.as_array()).mul_add(falloff, self.ambient);
        }
        self.add_diffuse(light, along_normal * inverse, Some(falloff));
        if !self.shines(light)
            || has_ambient && !self.options.shape.two_sided && self.skips(faces & reaches)
        {
            return None;
        }
        Some(self.incidence(ray, along_normal, Some(falloff)))
    }

    /// A highlight may need less of N·L than diffuse light does.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn faces(&self, along_normal: Pair<R>) -> Pair<R::Mask> {
        along_normal.gt(Pair::splat(self.options.side.gate.facing_above))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_diffuse(&mut self, light: &PreparedLight, cosine: Pair<R>, falloff: Option<Pair<R>>) {
        let may_cap = self.options.shape.kinds == Kinds::Any
            || self.options.shape.highlight != Highlight::Phong;
        let (color, cap) = (
            Vec3::uniform(light.diffuse.as_array()),
            may_cap.then_some(Pair::splat(self.options.state.diffuse_cap)),
        );
        self.diffuse[0] = color.mul_add(lambert(cosine, falloff, cap), self.diffuse[0]);
        if self.options.shape.two_sided {
            self.diffuse[1] = color.mul_add(lambert(-cosine, falloff, cap), self.diffuse[1]);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn incidence(
        &self,
        ray: Ray<Pair<R>>,
        along_normal: Pair<R>,
        falloff: Option<Pair<R>>,
    ) -> Incidence<Pair<R>> {
        let (cosine, exists) = match ray.distance_squared {
            _ if self.options.shape.highlight == Highlight::Blinn => {
                let (mut cosine, has_halfway) = Cosine::blinn(ray, &self.sight, self.normal);
                cosine.product = self.turned(cosine.product, along_normal);
                (cosine, self.sight.exists & has_halfway)
            }
            // Where 0⁰ is 1, the zero base of a light that is on the vertex would show.
            Some(squared) if self.options.bias.is_some() => {
                (Cosine::phong(ray, &self.sight), self.sight.exists & exists(squared))
            }
            _ => (Cosine::phong(ray, &self.sight), self.sight.exists),
        };
        Incidence { along_normal, falloff, twice_base: cosine.twice(self.options.bias), exists }
    }

    /// A product with N, as the side that the light is on has it.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn turned(&self, product: Pair<R>, along_normal: Pair<R>) -> Pair<R> {
        if self.options.shape.two_sided { product.times_sign_of(along_normal) } else { product }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add_highlight(
        &mut self,
        light: &PreparedLight,
        incidence: Incidence<Pair<R>>,
    ) -> Option<Pair<R>> {
        let (Incidence { along_normal, falloff, twice_base, exists }, Side { power, gate, .. }) =
            (incidence, self.options.side);
        let faces = [self.faces(along_normal), Pair::splat(-gate.facing_above).gt(along_normal)];
        let shows = exists & twice_base.gt(Pair::splat(power.visible_above));
        let shows = if self.options.shape.two_sided { shows } else { shows & faces[0] };
        if self.skips(shows) {
            return None;
        }

        let (mut highlight, is_past_fit) =
            (power.fitted(twice_base), twice_base.gt(Pair::splat(power.fit_end)));
        if Pair::<R>::bits(is_past_fit) != 0 {
            highlight = Pair::select(
                is_past_fit,
                general_power(twice_base, power.shininess, self.options.state.largest_base),
                highlight,
            );
        }
        let (weight, color) =
            (faded(highlight.keep(shows), falloff), Vec3::uniform(light.specular.as_array()));
        if self.options.shape.two_sided {
            self.specular =
                each!(side < 2 => color.mul_add(weight.keep(faces[side]), self.specular[side]));
        } else {
            self.specular[0] = color.mul_add(weight, self.specular[0]);
        }
        Some(weight)
    }
}

/// It is rare and long, so every copy of the loop calls the same one.
#[cold]
#[inline(never)]
fn general_power<R: Register>(twice_base: Pair<R>, shininess: f32, largest_base: f32) -> Pair<R> {
    entered!(power::general(twice_base, shininess, Pair::splat(largest_base)))
}
