//! Everyone in the fixed-function race, behind one signature.

use anyhow::Result;
use libloading::Library;
use vertexlight::{Backend, Format, InPlace, Input, Output, Outputs, Shader, Vertices};

use super::setup::{Change, RawState, Setup, Turn};
use super::states::option::*;
use super::states::{SPECS, Set, Spec};

/// The interleaved vertices, and the two outputs.
#[derive(Clone)]
pub struct Buffers {
    pub count: usize,
    pub vertices: Vec<u8>,
    pub first: Vec<u8>,
    pub second: Vec<[u8; 4]>,
}

/// One draw: take the new state, and shade the vertices.
pub type Draw<'a> = Box<dyn FnMut(&Turn, &mut Buffers) + 'a>;

/// Our own draw and a rival's caller, each compiled for one state as a shim's would be.
pub struct Compiled {
    pub ours: fn(Setup, Change, Backend) -> Result<Draw<'static>>,
    pub rival: for<'a> fn(Setup, Change, &'a Library) -> Result<Draw<'a>>,
}

macro_rules! compiled {
    ($($index:literal)*) => { [$(Compiled { ours: ours::<$index>, rival: rival::<$index> }),*] };
}
pub const COMPILED: [Compiled; SPECS.len()] =
    compiled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26);

fn ours<const INDEX: usize>(
    setup: Setup,
    change: Change,
    backend: Backend,
) -> Result<Draw<'static>> {
    let spec = const { &SPECS[INDEX] };
    let (mut shader, mut gl, mut d3d) =
        (setup.shader(spec)?.with_backend(backend), setup.opengl(spec), setup.direct3d(spec));
    let mut draw = move |turn: &Turn, buffers: &mut Buffers| {
        let spec = const { &SPECS[INDEX] };
        match change {
            Change::Matrix => {}
            Change::Material if spec.has(DIRECT3D) => {
                d3d.material = turn.material.direct3d();
                d3d.apply_material(&mut shader)?;
            }
            Change::Material if spec.has(TWO_SIDED) => {
                (gl.front, gl.back) = (turn.material.opengl(), turn.material.opengl());
                gl.apply_materials(&mut shader)?;
            }
            Change::Material => {
                gl.front = turn.material.opengl();
                shader.set_material(&gl.front_material())?;
            }
            Change::Light => shader.set_light(spec.last_light(), &turn.light.ours(spec))?,
        }
        shader.set_model(&turn.model)?;
        shade(spec, &shader, buffers)
    };
    Ok(Box::new(move |turn, buffers| draw(turn, buffers).expect("the race's draws are valid")))
}

#[inline(always)]
fn shade(
    spec: &Spec,
    shader: &Shader,
    Buffers { count, vertices: bytes, first, second }: &mut Buffers,
) -> Result<(), vertexlight::Error> {
    use Format::{F32x3, F32x4, Rgba8, Sint16x3, Snorm8x3, U8};
    let position = if spec.has(N64) { Sint16x3 } else { F32x3 }.at(0);
    let normal = if spec.has(N64 | SNORM8) { Snorm8x3 } else { F32x3 }.at(12);
    if spec.has(IN_PLACE) {
        return shader.shade_in_place(
            InPlace::bytes(bytes, spec.stride, *count, normal, Rgba8.at(spec.color_offset()))
                .with_positions(position),
        );
    }
    let field = |field| Input::bytes(bytes, spec.stride, *count, field);
    let mut vertices = Vertices::new(field(position), field(normal));
    if spec.has(COLORS) {
        vertices = vertices.with_colors(field(Rgba8.at(spec.color_offset())));
    }
    if spec.set != Set::WholeLoop {
        let outputs = Outputs::new(Output::rgba8(first.as_chunks_mut().0));
        return shader.shade(
            vertices,
            match () {
                () if spec.has(SEPARATE) => outputs.with_specular(Output::rgba8(second)),
                () if spec.has(TWO_SIDED) => outputs.with_back(Output::rgba8(second)),
                () => outputs,
            },
        );
    }

    let outputs = Outputs::fields_of_bytes(first, spec.result_size(), *count);
    shader.shade(
        vertices,
        match () {
            () if spec.has(SOFTWARE_GL) => outputs
                .with_clip_positions(F32x4.at(0))
                .with_window_positions(F32x4.at(16))
                .with_color(Rgba8.at(32))
                .with_clip_codes(U8.at(36)),
            () if spec.has(N64) => outputs
                .with_clip_positions(F32x4.at(0))
                .with_color(Rgba8.at(16))
                .with_fog(U8.at(19))
                .with_clip_codes(U8.at(20)),
            () => outputs
                .with_window_positions(F32x4.at(0))
                .with_color(Rgba8.at(16))
                .with_specular(Rgba8.at(20)),
        },
    )?;
    for (vertex, result) in
        bytes.chunks_exact(spec.stride).zip(first.chunks_exact_mut(spec.result_size()))
    {
        result[spec.result_size() - 8..]
            .copy_from_slice(bytemuck::bytes_of(&texture_coordinates(spec, vertex)));
    }
    Ok(())
}

#[inline(always)]
pub fn texture_coordinates(spec: &Spec, vertex: &[u8]) -> [f32; 2] {
    if spec.has(N64) {
        bytemuck::pod_read_unaligned::<[i16; 2]>(&vertex[8..12])
            .map(|c| f32::from(c) * (1.0 / 32.0))
    } else {
        bytemuck::pod_read_unaligned(&vertex[spec.stride - 8..])
    }
}

type NativeDraw<State> = unsafe extern "C" fn(*const State, i32, *mut u8, *mut u8, *mut [u8; 4]);

/// # Safety
/// `draw` was built for the state that the buffers were made for.
#[inline(always)]
unsafe fn call<State>(draw: NativeDraw<State>, state: &State, buffers: &mut Buffers) {
    let Buffers { count, vertices, first, second } = buffers;
    // SAFETY: passed on from the caller.
    unsafe {
        draw(state, *count as i32, vertices.as_mut_ptr(), first.as_mut_ptr(), second.as_mut_ptr())
    }
}

fn rival<const INDEX: usize>(
    mut setup: Setup,
    change: Change,
    library: &Library,
) -> Result<Draw<'_>> {
    // SAFETY: `rivals/fixed_function.h` gives it this signature.
    let draw = *unsafe { library.get::<NativeDraw<RawState>>(b"draw") }?;
    let mut state = RawState::new(&SPECS[INDEX], &setup);
    Ok(Box::new(move |turn, buffers| {
        let spec = const { &SPECS[INDEX] };
        setup.change(spec, change, turn);
        match change {
            Change::Matrix => {}
            Change::Material => state.set_material(spec, &setup),
            Change::Light => state.set_light(spec, &setup, spec.last_light()),
        }
        state.set_model(spec, &setup, &turn.model);
        // SAFETY: the library and the buffers are both this state's.
        unsafe { call(draw, &state, buffers) }
    }))
}

/// Our own library, as a C program uses it.
pub fn ours_from_c(setup: Setup, change: Change, library: &Library) -> Result<Draw<'_>> {
    // SAFETY: `rivals/ours_fixed_function.c` gives them these signatures.
    let draw = unsafe {
        library.get::<unsafe extern "C" fn(*const Setup, i32)>(b"prepare")?(&setup, change as i32);
        *library.get::<NativeDraw<Turn>>(b"draw")?
    };
    // SAFETY: the library and the buffers are both this state's.
    Ok(Box::new(move |turn, buffers| unsafe { call(draw, turn, buffers) }))
}
