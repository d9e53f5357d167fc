//! The loop that lights one side of a tile. A group stays in registers across all the lights.

use super::color::{self, Attributes};
use super::constants::{FrameConstants, LightColors, LightConstants, MaterialConstants};
use super::light::{Sums, Surface};
use super::options::{Options, Shape, SpecularGoes};
use crate::backend::{Backend, Task};
use crate::buffers::Tile;
use crate::error::Stream;
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Group, Lanes, Register};

/// Registers in flight with several lights. More would spill.
const WIDTH: usize = 2;

/// Registers in flight with one light, whose long chain has nothing else to overlap with.
const LONE_WIDTH: usize = 2;

/// A light as the loop reads it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PreparedLight {
    pub(crate) shape: Shape,
    pub(crate) constants: LightConstants<f32>,
    /// Front, then back.
    pub(crate) colors: [LightColors<f32>; 2],
}

/// One side of one call.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) options: Options,
    pub(crate) frame: &'a FrameConstants<f32>,
    pub(crate) material: &'a MaterialConstants<f32>,
    pub(crate) lights: &'a [PreparedLight],
    /// Which of each light's colours go with `material`.
    pub(crate) colors: usize,
}

impl Pass<'_> {
    /// The vertices that [`run`](Self::run) works on at once.
    pub(crate) fn group(&self, backend: Backend) -> usize {
        backend.lanes() * if self.lone_shape().is_some() { LONE_WIDTH } else { WIDTH }
    }

    /// Lights the tile with the lights at the indices `chosen`, or with all of them.
    pub(crate) fn run(&self, backend: Backend, tile: &Tile, chosen: Option<&[u32]>) {
        match self.options.highlight {
            Highlight::None => self.run_with::<{ Highlight::None as u8 }>(backend, tile, chosen),
            Highlight::Phong => self.run_with::<{ Highlight::Phong as u8 }>(backend, tile, chosen),
            Highlight::Blinn => self.run_with::<{ Highlight::Blinn as u8 }>(backend, tile, chosen),
        }
    }

    #[inline]
    fn run_with<const HIGHLIGHT: u8>(&self, backend: Backend, tile: &Tile, chosen: Option<&[u32]>) {
        let job = Job { pass: self, tile, chosen };
        match (self.options.one_sum, self.lone_shape()) {
            (_, Some(Shape::POINT)) => backend.run(Loop::<HIGHLIGHT, LONE_POINT>(&job)),
            (_, Some(_)) => backend.run(Loop::<HIGHLIGHT, LONE_DIRECTIONAL>(&job)),
            (true, None) => backend.run(Loop::<HIGHLIGHT, ONE_SUM>(&job)),
            (false, None) => backend.run(Loop::<HIGHLIGHT, GENERAL>(&job)),
        }
    }

    fn lone_shape(&self) -> Option<Shape> {
        let [PreparedLight { shape, .. }] = self.lights else { return None };
        let plain = matches!(*shape, Shape::POINT | Shape::DIRECTIONAL);
        (plain && self.options.one_sum).then_some(*shape)
    }
}

// The instantiations of the loop. The general one can do the work of any other.
const GENERAL: u8 = 0;
const ONE_SUM: u8 = 1;
const LONE_DIRECTIONAL: u8 = 2;
const LONE_POINT: u8 = 3;

struct Job<'a> {
    pass: &'a Pass<'a>,
    tile: &'a Tile,
    chosen: Option<&'a [u32]>,
}

struct Loop<'a, const HIGHLIGHT: u8, const CASE: u8>(&'a Job<'a>);

impl<const HIGHLIGHT: u8, const CASE: u8> Task for Loop<'_, HIGHLIGHT, CASE> {
    #[inline(always)]
    fn run<R: Register>(self) {
        // Restating what chose this instantiation lets the compiler drop the other branches.
        let mut options = self.0.pass.options;
        options.highlight =
            [Highlight::None, Highlight::Phong, Highlight::Blinn][HIGHLIGHT as usize];
        options.one_sum = CASE != GENERAL;
        if options.one_sum {
            (options.harmonics, options.cap_diffuse) = (false, false);
            (options.tints, options.specular) = ([None; 4], SpecularGoes::IntoColor);
        }
        if const { CASE == LONE_DIRECTIONAL } {
            light_tile::<R, LONE_WIDTH>(self.0, &options, Some(Shape::DIRECTIONAL));
        } else if const { CASE == LONE_POINT } {
            light_tile::<R, LONE_WIDTH>(self.0, &options, Some(Shape::POINT));
        } else {
            light_tile::<R, WIDTH>(self.0, &options, None);
        }
    }
}

#[inline(always)]
fn light_tile<R: Register, const N: usize>(job: &Job<'_>, options: &Options, lone: Option<Shape>) {
    let Job { pass: &Pass { frame, material, lights, colors, .. }, tile, chosen } = *job;
    let (color_stream, specular_stream) = if options.back {
        (Stream::BackOutput, Stream::BackSpecularOutput)
    } else {
        (Stream::Output, Stream::SpecularOutput)
    };
    let positions = tile.input::<3>(Stream::Positions, 0);
    let normals = tile.input::<3>(Stream::Normals, 0).expect("every call has normals");
    let color_planes = tile.output::<3>(color_stream, 0);
    let alpha_plane = tile.output::<1>(color_stream, 3);
    let colors = colors & 1;

    for at in tile.groups(Group::<R, N>::LANES) {
        let position = match positions {
            Some(planes) => Vec3(planes.load::<R, N>(at)),
            None => Vec3::zero(),
        };
        let surface = Surface::new(position, Vec3(normals.load(at)), frame, options);
        let mut sums = Sums::new(&surface, frame, material, options);

        macro_rules! add {
            ($light:expr, $shape:expr) => {
                sums.add(
                    &surface,
                    $shape,
                    &$light.constants,
                    &$light.colors[colors],
                    material,
                    options,
                )
            };
        }
        if let Some(shape) = lone {
            add!(lights[0], shape);
        } else {
            for turn in 0..chosen.map_or(lights.len(), <[u32]>::len) {
                let light = &lights[chosen.map_or(turn, |indices| indices[turn] as usize)];
                match light.shape {
                    Shape::POINT => add!(light, Shape::POINT),
                    Shape::DIRECTIONAL => add!(light, Shape::DIRECTIONAL),
                    shape => {
                        add!(light, Shape { ambient: shape.ambient && !options.one_sum, ..shape })
                    }
                }
            }
        }

        let vertex = Loader { tile, at };
        let [color, specular] = color::colors(&sums, &vertex, material, options);
        if let Some(planes) = color_planes {
            planes.store(at, color.0);
        }
        if let Some(plane) = alpha_plane {
            plane.store::<R, N>(at, [color::alpha(&vertex, material, options)]);
        }
        if !options.one_sum
            && let Some(planes) = tile.output::<3>(specular_stream, 0)
        {
            planes.store(at, specular.0);
            if let Some(plane) = tile.output::<1>(specular_stream, 3) {
                plane.store::<R, N>(at, [Group::splat(1.0)]);
            }
        }
    }
}

struct Loader<'a> {
    tile: &'a Tile,
    at: usize,
}

impl<R: Register, const N: usize> Attributes<Group<R, N>> for Loader<'_> {
    #[inline(always)]
    fn rgb(&self, stream: Stream) -> Option<Vec3<Group<R, N>>> {
        Some(Vec3(self.tile.input::<3>(stream, 0)?.load(self.at)))
    }

    #[inline(always)]
    fn alpha(&self, stream: Stream) -> Option<Group<R, N>> {
        Some(self.tile.input::<1>(stream, 3)?.load(self.at)[0])
    }

    #[inline(always)]
    fn occlusion(&self) -> Option<Group<R, N>> {
        Some(self.tile.input::<1>(Stream::Occlusion, 0)?.load(self.at)[0])
    }
}
