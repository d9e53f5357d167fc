//! The loops over a tile, and their shortcuts. A group's sums stay in registers across all lights.

use super::color::{self, Attributes};
use super::light::{Sums, Surface};
use super::options::{Class, Options, Shape};
use super::pass::{Pass, PreparedLight};
use crate::buffers::{Planes, Tile};
use crate::error::Stream;
use crate::math::Vec3;
use crate::simd::{Group, Lanes, Register};

/// Registers in flight. One leaves latency unhidden, and three spill.
pub(crate) const WIDTH: usize = 2;

/// Whether a backend is fast enough for the smaller savings to be worth their machine code.
pub(crate) const fn is_wide(lanes: usize) -> bool {
    lanes > 4
}

type Floats<R> = Group<R, WIDTH>;

/// The groups whose surfaces are worked out before any of them is lit.
const BATCH: usize = 3;

/// After a batch in which every light lit every group, so many more are lit without asking.
const TRUSTED_BATCHES: u32 = 15;

/// Bit `i` is set where the `i`th of up to 64 lights may light a group.
type LightSet = u64;
const SET: usize = LightSet::BITS as usize;

pub(super) struct Sweep<'a> {
    pass: Pass<'a>,
    tile: &'a Tile,
    positions: Option<Planes<'a, 3, false>>,
    normals: Option<Planes<'a, 3, false>>,
    color: Option<Planes<'a, 3, true>>,
    /// Storing `color` finishes a group. Asking this once spares each group the questions about
    /// other layouts, which cost a tenth of its time.
    plain: bool,
}

/// Evaluates `$body` with `$shape` as a constant for plain point and directional lights, where asked.
/// Each is a copy of the machine code, so only the hottest loops ask for them.
macro_rules! with_shape {
    ($light:expr, [$points:expr, $directionals:expr], $shape:ident => $body:expr) => {
        match $light.class {
            Class::Point if $points => {
                let $shape = Shape::POINT;
                $body
            }
            Class::Directional if $directionals => {
                let $shape = Shape::DIRECTIONAL;
                $body
            }
            _ => {
                let $shape = $light.shape;
                $body
            }
        }
    };
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(super) fn new(pass: Pass<'a>, tile: &'a Tile) -> Self {
        let [color, _] = outputs(&pass.options);
        let (positions, normals) =
            (tile.input(Stream::Positions, 0), tile.input(Stream::Normals, 0));
        Self {
            pass,
            tile,
            positions,
            normals,
            color: tile.output(color, 0),
            plain: tile.is_plain(color),
        }
    }

    /// With one light there is too little work per vertex to pay for a batch.
    #[inline(always)]
    pub(super) fn one_light<R: Register>(&self, shape: Shape) {
        let Pass { frame, material, ref options, .. } = self.pass;
        let light = &self.pass.lights[0];

        let (constants, colors) = (light.constants, light.colors[self.pass.colors % 2]);
        for at in self.tile.groups(Floats::<R>::LANES) {
            let surface = self.surface::<R>(at);
            let mut sums = Sums::new(surface.normal, frame, material, options);
            if !surface.is_unlit_by(shape, &constants, material) {
                sums.add(&surface, shape, &constants, &colors, material, options);
            }
            self.store(at, &sums);
        }
    }

    /// Works in batches: first each group's surface and the set of lights that it faces, then the
    /// lighting. The surface's long chain of dependent steps then delays no light, and the branches
    /// that skip lights test integers known long before, so a wrong guess costs little.
    #[inline(always)]
    pub(super) fn many_lights<R: Register>(&self, chosen: Option<&[u32]>) {
        let Pass { frame, material, ref options, lights, .. } = self.pass;
        let lights = Lights { all: lights, chosen };
        let every_light = lights.first_set();

        let (mut groups, mut batch) = (self.tile.groups(Floats::<R>::LANES), [None; BATCH]);
        // A lone group would wait for its answers, with no other work to do meanwhile.
        let mut trust = u32::from(self.tile.len() == Floats::<R>::LANES && lights.len() <= BATCH);
        loop {
            let (mut filled, mut common) = (0, every_light);
            while filled < BATCH
                && let Some(at) = groups.next()
            {
                let surface = self.surface::<R>(at);
                let set = if trust > 0 { every_light } else { self.lighting(&surface, lights, 0) };
                batch[filled] = Some((at, surface, set));
                (filled, common) = (filled + 1, common & set);
            }
            if trust > 0 {
                trust -= 1;
            } else if common == every_light {
                trust = TRUSTED_BATCHES;
            }

            for (at, surface, first_set) in batch[..filled].iter().flatten() {
                let mut sums = Sums::new(surface.normal, frame, material, options);
                let (mut first, mut set) = (0, *first_set);
                loop {
                    while set != 0 {
                        let light = lights.get(first + set.trailing_zeros() as usize);
                        let colors = &light.colors[self.pass.colors % 2];
                        set &= set - 1;
                        with_shape!(light, [true, options.one_sum], shape => sums.add(surface, shape, &light.constants, colors, material, options));
                    }
                    first += SET;
                    if first >= lights.len() {
                        break;
                    }
                    set = self.lighting(surface, lights, first);
                }
                self.store(*at, &sums);
            }
            if filled < BATCH {
                return;
            }
        }
    }

    /// Those of the 64 lights from `first` that may light the group.
    #[inline(always)]
    fn lighting<R: Register>(
        &self,
        surface: &Surface<Floats<R>>,
        lights: Lights<'_>,
        first: usize,
    ) -> LightSet {
        let mut set = 0;
        for turn in (first..lights.len().min(first + SET)).rev() {
            let light = lights.get(turn);
            let unlit = with_shape!(light, [first == 0, false], shape => surface.is_unlit_by(shape, &light.constants, self.pass.material));
            set = set << 1 | LightSet::from(!unlit);
        }
        set
    }

    #[inline(always)]
    fn surface<R: Register>(&self, at: usize) -> Surface<Floats<R>> {
        let [position, normal] = match (self.positions, self.normals) {
            (Some(positions), Some(normals)) => [Vec3(positions.load(at)), Vec3(normals.load(at))],
            (None, Some(normals)) => [Vec3::zero(), Vec3(normals.load(at))],
            (_, None) if const { is_wide(R::LANES) } => self.tile.geometry(at),
            (_, None) => unreachable!("a narrow backend is given planes"),
        };
        Surface::new(position, normal, self.pass.frame, self.pass.material, &self.pass.options)
    }

    #[inline(always)]
    fn store<R: Register>(&self, at: usize, sums: &Sums<Floats<R>>) {
        let (Pass { material, ref options, .. }, tile) = (self.pass, self.tile);
        let (vertex, [color_output, specular_output]) = (Loader { tile, at }, outputs(options));
        let [color, specular] = color::colors(sums, &vertex, material, options);
        if let Some(planes) = self.color {
            planes.store(at, color.0);
        }
        if !options.one_sum
            && let Some(planes) = tile.output::<3>(specular_output, 0)
        {
            planes.store(at, specular.0);
            if let Some(plane) = tile.output::<1>(specular_output, 3) {
                plane.store::<R, WIDTH>(at, [Group::splat(1.0)]);
            }
        }
        if self.plain {
            return;
        }
        let alpha = color::alpha(&vertex, material, options);
        if let Some(plane) = tile.output::<1>(color_output, 3) {
            plane.store(at, [alpha]);
        } else if const { is_wide(R::LANES) } && tile.has_bytes() && !options.back {
            tile.store_bytes(at, color, alpha);
        }
        if const { is_wide(R::LANES) } {
            tile.prefetch::<R>(at, Floats::<R>::LANES);
        }
    }
}

/// This side's colour and specular outputs.
#[inline(always)]
fn outputs(options: &Options) -> [Stream; 2] {
    if options.back {
        [Stream::BackOutput, Stream::BackSpecularOutput]
    } else {
        [Stream::Output, Stream::SpecularOutput]
    }
}

/// The lights at the indices `chosen`, or all of them.
#[derive(Clone, Copy)]
struct Lights<'a> {
    all: &'a [PreparedLight],
    chosen: Option<&'a [u32]>,
}

impl<'a> Lights<'a> {
    #[inline(always)]
    fn len(self) -> usize {
        self.chosen.map_or(self.all.len(), <[u32]>::len)
    }

    #[inline(always)]
    fn get(self, turn: usize) -> &'a PreparedLight {
        &self.all[self.chosen.map_or(turn, |indices| indices[turn] as usize)]
    }

    /// All of the first 64.
    #[inline(always)]
    fn first_set(self) -> LightSet {
        !LightSet::MAX.unbounded_shl(self.len().min(SET) as u32)
    }
}

struct Loader<'a> {
    tile: &'a Tile,
    at: usize,
}

impl<R: Register> Attributes<Floats<R>> for Loader<'_> {
    #[inline(always)]
    fn rgb(&self, stream: Stream) -> Option<Vec3<Floats<R>>> {
        Some(Vec3(self.tile.input::<3>(stream, 0)?.load(self.at)))
    }

    #[inline(always)]
    fn alpha(&self, stream: Stream) -> Option<Floats<R>> {
        Some(self.tile.input::<1>(stream, 3)?.load(self.at)[0])
    }

    #[inline(always)]
    fn occlusion(&self) -> Option<Floats<R>> {
        Some(self.tile.input::<1>(Stream::Occlusion, 0)?.load(self.at)[0])
    }
}
