//! The loops over a tile, and their shortcuts. A group's sums stay in registers across all lights.

use super::color::{self, Attributes};
use super::light::{Sums, Surface};
use super::options::{Class, Options, Shape};
use super::pass::{Pass, PreparedLight};
use crate::buffers::{Planes, Tile};
use crate::error::Stream;
use crate::math::Vec3;
use crate::simd::{Group, Lanes, Mask, Register};

/// Registers in flight. One leaves latency unhidden, and three spill.
pub(crate) const WIDTH: usize = 2;

type Floats<R> = Group<R, WIDTH>;

/// The groups whose surfaces are worked out before any of them is lit.
const BATCH: usize = 3;

/// After a batch in which every light lit every group, so many more are lit without asking.
const TRUSTED_BATCHES: u32 = 7;

/// Bit `i` is set where the `i`th of up to 64 lights may light a group.
type LightSet = u64;
const SET: usize = LightSet::BITS as usize;

pub(super) struct Sweep<'a> {
    pass: Pass<'a>,
    tile: &'a Tile,
    color: Option<Planes<'a, 3, true>>,
    alpha: Option<Planes<'a, 1, true>>,
}

/// Evaluates `$body` with `$shape` as a constant for the common classes of light.
macro_rules! with_shape {
    ($light:expr, $shape:ident => $body:expr) => {
        match $light.class {
            Class::Point => {
                let $shape = Shape::POINT;
                $body
            }
            Class::Directional => {
                let $shape = Shape::DIRECTIONAL;
                $body
            }
            Class::Other => {
                let $shape = $light.shape;
                $body
            }
        }
    };
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(super) fn new(pass: Pass<'a>, tile: &'a Tile) -> Self {
        let output = if pass.options.back { Stream::BackOutput } else { Stream::Output };
        Self { pass, tile, color: tile.output(output, 0), alpha: tile.output(output, 3) }
    }

    /// With one light there is too little work per vertex to pay for a batch.
    #[inline(always)]
    pub(super) fn one_light<R: Register>(&self, shape: Shape) {
        let Pass { frame, material, ref options, .. } = self.pass;
        let light = &self.pass.lights[0];

        for at in self.tile.groups(Floats::<R>::LANES) {
            let surface = self.surface::<R>(at);
            let mut sums = Sums::new(&surface, frame, material, options);
            if !surface.is_unlit_by(shape, &light.constants, material) {
                self.add(&mut sums, &surface, light, shape, options);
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

        let (mut groups, mut batch, mut trust) =
            (self.tile.groups(Floats::<R>::LANES), [None; BATCH], 0);
        loop {
            let (mut filled, mut common) = (0, every_light);
            while filled < BATCH
                && let Some(at) = groups.next()
            {
                self.tile.prefetch_planes::<R>(at, Floats::<R>::LANES);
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
                let mut sums = Sums::new(surface, frame, material, options);
                let (mut first, mut set) = (0, *first_set);
                loop {
                    while set != 0 {
                        let light = lights.get(first + set.trailing_zeros() as usize);
                        with_shape!(light, shape => self.add(&mut sums, surface, light, shape, options));
                        set &= set - 1;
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
            let unlit = with_shape!(light, shape => surface.is_unlit_by(shape, &light.constants, self.pass.material));
            set = set << 1 | LightSet::from(!unlit);
        }
        set
    }

    #[inline(always)]
    fn surface<R: Register>(&self, at: usize) -> Surface<Floats<R>> {
        let [position, normal] = self.tile.geometry(at);
        Surface::new(position, normal, self.pass.frame, self.pass.material, &self.pass.options)
    }

    #[inline(always)]
    fn add<R: Register>(
        &self,
        sums: &mut Sums<Floats<R>>,
        surface: &Surface<Floats<R>>,
        light: &PreparedLight,
        shape: Shape,
        options: &Options,
    ) {
        let shape = Shape { ambient: shape.ambient && !options.one_sum, ..shape };
        let colors = &light.colors[self.pass.colors % 2];
        sums.add(surface, shape, &light.constants, colors, self.pass.material, options);
    }

    #[inline(always)]
    fn store<R: Register>(&self, at: usize, sums: &Sums<Floats<R>>) {
        let (Pass { material, ref options, .. }, tile) = (self.pass, self.tile);
        tile.prefetch_interleaved::<R>(at, Floats::<R>::LANES);
        let vertex = Loader { tile, at };
        let [color, specular] = color::colors(sums, &vertex, material, options);
        if let Some(planes) = self.color {
            planes.store(at, color.0);
        } else if tile.has_bytes() && !options.back {
            tile.store_bytes(at, color, color::alpha(&vertex, material, options));
        }
        if let Some(plane) = self.alpha {
            plane.store::<R, WIDTH>(at, [color::alpha(&vertex, material, options)]);
        }
        let output = if options.back { Stream::BackSpecularOutput } else { Stream::SpecularOutput };
        if !options.one_sum
            && let Some(planes) = tile.output::<3>(output, 0)
        {
            planes.store(at, specular.0);
            if let Some(plane) = tile.output::<1>(output, 3) {
                plane.store::<R, WIDTH>(at, [Group::splat(1.0)]);
            }
        }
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
