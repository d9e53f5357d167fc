//! From the sums of light to colours: the material, and all that multiplies it.

use super::fetch::unorm8;
use super::store::Channel;
use super::tile::{Plane, Slot, Tile};
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Lanes, Pair, Quad, Register, each};
use crate::state::{Side, State};
use crate::streams::{Exclusive, Registers};
use crate::terms::color::{expose, settle, weigh};

/// By [`Term`]: which vertex colour multiplies it, where 0 is none.
pub(crate) type TintOf = [u8; 4];

// The usual ones. They have copies of their own, for 8-bit colours.
pub(crate) const NO_TINTS: TintOf = [0; 4];
pub(crate) const AMBIENT_AND_DIFFUSE: TintOf = [0, 1, 1, 0];
pub(crate) const DIFFUSE: TintOf = [0, 0, 1, 0];

/// Which terms of one side make up an output.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'a> {
    pub(crate) side: &'a Side,
    /// 0 for the front and 1 for the back.
    pub(crate) index: u8,
    pub(crate) tint_of: TintOf,
    /// Whether it has the ambient, the diffuse and the specular sum. With the diffuse one come the
    /// terms that no light changes.
    pub(crate) has: [bool; 3],
}

/// The terms that one vertex colour multiplies share a sum, and so do those that none does.
struct Factors {
    /// By tint: what its sum is before any light.
    starts: [Quad; 3],
    /// By term: the material's colour, or white where a vertex colour replaces it.
    of_terms: [Quad; 4],
}

impl Factors {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(
        state: &State,
        Blend { side, tint_of, has, .. }: &Blend<'_>,
        with_emissive: bool,
    ) -> Self {
        let of_terms = each!(term < 4 => match tint_of[term] != 0 && side.tints.replaces(Term::ALL[term]) {
            true => Quad::ONE,
            false => Quad::from_array(side.material.colors[term]),
        });
        let unlit = [
            if with_emissive { of_terms[0] } else { Quad::ZERO },
            of_terms[1] * state.lights.ambient,
        ];
        let starts = each!(tint < 3 => {
            let [emissive, ambient] = each!(term < 2 => if has[1] && usize::from(tint_of[term]) == tint { unlit[term] } else { Quad::ZERO });
            emissive + ambient
        });
        Self { starts, of_terms }
    }

    /// `plain + Σ tinted · tint`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn mix<L: Lanes<Scalar = f32>>(
        &self,
        sums: [Option<Vec3<L>>; 3],
        tint_of: TintOf,
        tints: [Option<Vec3<L>>; 2],
    ) -> Vec3<L> {
        let mut color = self.tinted_by(0, &sums, tint_of);
        let _ = each!(index < 2 => if let Some(tint) = tints[index] {
            color = self.tinted_by(index + 1, &sums, tint_of).times_add(tint, color);
        });
        color
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn tinted_by<L: Lanes<Scalar = f32>>(
        &self,
        tint: usize,
        sums: &[Option<Vec3<L>>; 3],
        tint_of: TintOf,
    ) -> Vec3<L> {
        let sums =
            each!(sum < 3 => if usize::from(tint_of[sum + 1]) == tint { sums[sum] } else { None });
        weigh(
            Vec3::uniform(self.starts[tint].as_array()),
            sums,
            each!(sum < 3 => Vec3::uniform(self.of_terms[sum + 1].as_array())),
        )
    }
}

impl Blend<'_> {
    /// Of the ambient, the diffuse and the specular sum.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn planes(&self, state: &State) -> [Plane; 3] {
        let index = usize::from(self.index & 1);
        // Only harmonics give the back an ambient sum of its own.
        [
            Plane::AMBIENT[index & usize::from(state.setting.harmonics.is_some())],
            Plane::DIFFUSE[index],
            Plane::SPECULAR[index],
        ]
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn sums<R: Register>(
    slot: Slot<'_, R>,
    planes: [Plane; 3],
    has: [bool; 3],
) -> [Option<Vec3<R>>; 3] {
    each!(sum < 3 => if has[sum] { Some(slot.vector(planes[sum])) } else { None })
}

/// An untinted colour that the light loop writes itself.
pub(crate) struct Direct<'a, R> {
    factors: Factors,
    to: Target<'a, R>,
}

pub(crate) enum Target<'a, R> {
    Planes { planes: Registers<'a, R, Exclusive, 3>, clamps: bool },
    Bytes(Words<'a, R>),
}

/// Where RGBA8 or BGRA8 goes.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a, R> {
    pub(crate) registers: Registers<'a, R, Exclusive, 1>,
    pub(crate) is_bgra: bool,
}

impl<'a, R: Register> Direct<'a, R> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new(state: &State, to: Target<'a, R>) -> Self {
        Self {
            factors: Factors::new(
                state,
                &Blend { side: &state.front, index: 0, tint_of: NO_TINTS, has: [true; 3] },
                true,
            ),
            to,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn write(&self, slot: usize, sums: [Option<Vec3<Pair<R>>>; 3]) {
        let Vec3(color @ [r, g, b]) = self.factors.mix(sums, NO_TINTS, [None; 2]);
        match self.to {
            Target::Planes { ref planes, clamps } => {
                planes.store(slot, each!(i < 3 => settle(color[i], clamps)))
            }
            Target::Bytes(Words { ref registers, is_bgra }) => {
                let alpha = R::splat(self.factors.of_terms[Term::Diffuse as usize].as_array()[3]);
                registers.store(
                    slot,
                    [Pair(
                        each!(i < 2 => R::pack_unorm8([r.0[i], g.0[i], b.0[i], alpha], is_bgra)),
                    )],
                );
            }
        }
    }
}

/// Packs RGBA8 or BGRA8. Any tint is the packed vertex colour, which has the output's format and
/// gives its alpha.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn to_bytes<R: Register>(
    tile: &Tile<'_, R>,
    state: &State,
    blend: &Blend<'_>,
    to: &Words<'_, R>,
    alpha: Channel,
) {
    let Blend { tint_of, has, .. } = *blend;
    macro_rules! copy {
        ($tint_of:expr, $has:expr) => {
            entered!(pack(
                tile,
                state,
                &Blend { tint_of: $tint_of, has: $has, ..*blend },
                to,
                alpha
            ))
        };
    }
    match has {
        [_, false, true] => copy!(NO_TINTS, [false, false, true]),
        [_, false, false] => copy!(NO_TINTS, [false; 3]),
        [has_ambient, true, shines] => stage!(
            (tint_of, [NO_TINTS, AMBIENT_AND_DIFFUSE, DIFFUSE]),
            (has_ambient, [false, true]),
            (shines, [false, true]),
            {
                pack(
                    tile,
                    state,
                    &Blend { tint_of, has: [has_ambient, true, shines], ..*blend },
                    to,
                    alpha,
                );
            }
        ),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn pack<R: Register>(
    tile: &Tile<'_, R>,
    state: &State,
    blend: &Blend<'_>,
    to: &Words<'_, R>,
    alpha: Channel,
) {
    let (factors, planes, Words { registers, is_bgra }) =
        (Factors::new(state, blend, true), blend.planes(state), *to);
    let shifts = if is_bgra { [16, 8, 0] } else { [0, 8, 16] };
    for (index, slot) in tile.all().enumerate() {
        let packed = slot.get(Plane::PACKED_COLOR);
        let tint =
            (blend.tint_of != NO_TINTS).then_some(Vec3(each!(i < 3 => unorm8(packed, shifts[i]))));
        let Vec3([r, g, b]) =
            factors.mix(sums(slot, planes, blend.has), blend.tint_of, [tint, None]);
        registers.store_one(
            index,
            [match tint {
                None => R::pack_unorm8([r, g, b, alpha.of(slot)], is_bgra),
                Some(_) => {
                    R::pack_unorm8([r, g, b, R::splat(0.0)], is_bgra)
                        | (packed & R::splat_bits(0xFF << 24))
                }
            }],
        );
    }
}

/// The planes of the inputs that multiply light.
#[derive(Clone, Copy, Default)]
pub(crate) struct Multipliers {
    pub(crate) tints: [Option<Plane>; 2],
    pub(crate) surface: Option<Plane>,
    pub(crate) occlusion: Option<Plane>,
}

/// Sets three planes to any colour at all, settled.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn to_planes<R: Register>(
    tile: &Tile<'_, R>,
    state: &State,
    blend: &Blend<'_>,
    multipliers: &Multipliers,
    to: Plane,
) {
    stage!({
        let (Multipliers { tints, surface, occlusion }, blend) = (*multipliers, *blend);
        let factors = Factors::new(state, &blend, occlusion.is_none());
        let emissive = Vec3::uniform(
            if blend.has[1] { factors.of_terms[Term::Emissive as usize] } else { Quad::ZERO }
                .as_array(),
        );
        for slot in tile.all() {
            macro_rules! color {
                ($planes:expr) => {
                    if let Some(planes) = $planes { Some(slot.vector(planes)) } else { None }
                };
            }
            let lit = factors.mix(
                sums(slot, blend.planes(state), blend.has),
                blend.tint_of,
                each!(i < 2 => color!(tints[i])),
            );
            let occluded = if let Some(plane) = occlusion {
                let tint = color!(
                    [None, tints[0], tints[1]][usize::from(blend.tint_of[Term::Emissive as usize])]
                );
                Some((
                    slot.get(plane),
                    if let Some(tint) = tint { emissive * tint } else { emissive },
                ))
            } else {
                None
            };
            let Vec3(color) = expose(lit, occluded, color!(surface));
            slot.store(to, each!(i < 3 => settle(color[i], state.setting.clamp)));
        }
    });
}
