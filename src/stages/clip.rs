//! Positions: into clip space, and what follows from that.

use bytemuck::cast;

use super::geometry::{Positions, written_position};
use super::run::{Planned, Run};
use super::tile::{Plane, Slot};
use crate::scene::ClipSummary;
use crate::simd::Register;
use crate::stream::Stream;
use crate::streams::{Group, Writer};
use crate::terms::clip;

/// Where four floats of each vertex go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sink<Caller> {
    Nowhere,
    Tile(Plane),
    Caller(Caller),
}

impl Sink<()> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn writer<'a, R: Register>(
        self,
        run: &Run<'a, R>,
        stream: Stream,
        is_full: bool,
    ) -> Sink<Writer<'a, R, 16>> {
        match self {
            Self::Nowhere => Sink::Nowhere,
            Self::Tile(plane) => Sink::Tile(plane),
            Self::Caller(()) => Sink::Caller(run.writer(stream, 0, is_full)),
        }
    }
}

impl<R: Register> Sink<Writer<'_, R, 16>> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn write(&self, slot: Slot<'_, R>, group: Group<R>, values: [R; 4]) {
        match self {
            Self::Nowhere => {}
            Self::Tile(plane) => slot.store(*plane, values),
            Self::Caller(writer) => writer.write(group, values),
        }
    }
}

/// What is wanted of the clip positions.
#[derive(Clone, Copy)]
pub(crate) struct ClipOutputs {
    pub(crate) from: Positions,
    pub(crate) clip: Sink<()>,
    pub(crate) window: Sink<()>,
    pub(crate) has_codes: bool,
    pub(crate) summary: bool,
}

/// Clip positions, clip codes and window positions. They share a loop, in which the stores of each
/// hide behind the arithmetic of the others. It has copies for what engines usually ask.
#[inline(never)]
pub(crate) fn clip<R: Register>(run: &Run<'_, R>, outputs: &ClipOutputs) -> ClipSummary {
    const CALLER: Sink<()> = Sink::Caller(());
    const NOWHERE: Sink<()> = Sink::Nowhere;
    let is_usual = !R::IS_FALLBACK && !outputs.from.has_w && run.is_full();
    macro_rules! copies {
        ($(($clip:ident, $window:ident, $has_codes:literal)),*) => {
            match (outputs.clip, outputs.window, outputs.has_codes) {
                $(($clip, $window, $has_codes) if is_usual => entered!(run, outputs => {
                    let from = Positions { has_w: false, ..outputs.from };
                    let (clip, window, has_codes) = ($clip, $window, $has_codes);
                    clip_in(run, ClipOutputs { from, clip, window, has_codes, ..*outputs }, true)
                }),)*
                _ => entered!(run, outputs => clip_in(run, *outputs, run.is_full())),
            }
        };
    }
    copies!((CALLER, NOWHERE, true), (CALLER, CALLER, true), (NOWHERE, CALLER, false))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn clip_in<R: Register>(run: &Run<'_, R>, outputs: ClipOutputs, is_full: bool) -> ClipSummary {
    let ClipOutputs { from, clip, window, has_codes, summary } = outputs;
    super::align_frame();
    let projection = run.state().clip.as_ref().planned();
    let to_clip = clip.writer(run, Stream::ClipPositions, is_full);
    let to_window = window.writer(run, Stream::WindowPositions, is_full);
    let to_codes = has_codes.then(
        #[inline(always)]
        || run.writer::<1>(Stream::ClipCodes, 0, is_full),
    );
    let window = (window != Sink::Nowhere).then(
        #[inline(always)]
        || projection.window.as_ref().planned(),
    );
    let (mut all, mut any) = (R::splat_bits(ClipSummary::EMPTY.all.into()), R::splat(0.0));
    let space = projection.space();
    for (slot, group) in run.prefetching(2, run.groups()) {
        let position = written_position(from.of(slot), &projection.matrix);
        if summary || has_codes {
            let codes = clip::codes(position, space);
            (all, any) = (all & codes, any | codes);
            if let Some(writer) = &to_codes {
                writer.write(group, [codes; 4]);
            }
        }
        to_clip.write(slot, group, position);
        if let Some(window) = window {
            to_window.write(slot, group, window.position(position));
        }
    }
    if summary { summarize(all, any) } else { ClipSummary::EMPTY }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn summarize<R: Register>(all: R, any: R) -> ClipSummary {
    let (mut all_quad, mut any_quad) = (all.quad(0), any.quad(0));
    for quad in 1..R::LANES / 4 {
        (all_quad, any_quad) = (all_quad & all.quad(quad), any_quad | any.quad(quad));
    }
    let ([a, b, c, d], [e, f, g, h]): ([u32; 4], [u32; 4]) = (cast(all_quad), cast(any_quad));
    ClipSummary { all: (a & b & c & d) as u8, any: (e | f | g | h) as u8 }
}
