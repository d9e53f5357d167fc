//! The calls that take streams.

use std::ffi::c_char;
use std::mem::take;
use std::sync::atomic::{AtomicU32, Ordering};

use lighting::{ClipSummary, Error, Outputs, Shader, Stream, Transform, Vertices};

use super::header::*;
use super::lighting_only;
use super::shader::{find_backend, vertexlight_shader};
use super::status::{Result, fail, required, slice};

/// Gathers the streams of a call, and hands them to `shade`.
///
/// # Safety
/// Each pointer, the streams' too, is null, misaligned, or valid for its count.
#[inline(always)]
unsafe fn call(
    count: usize,
    (inputs, outputs): (&[vertexlight_input], &[vertexlight_output]),
    summary: *mut vertexlight_clip_summary,
    shade: impl FnOnce(
        &Vertices<'_>,
        &mut Outputs<'_>,
        Option<&mut ClipSummary>,
    ) -> std::result::Result<(), Error>,
) -> Result {
    let mut codes = ClipSummary::EMPTY;
    if count > 0 {
        let (mut read, mut written) = (Vertices::default(), Outputs::default());
        // SAFETY: passed on from the caller.
        unsafe {
            vertexlight_input::add_all(inputs, &mut read, count)?;
            vertexlight_output::add_all(outputs, &mut written, count)?;
        }
        ensure!(
            !outputs.is_empty() || !summary.is_null(),
            VERTEXLIGHT_BAD_STREAM,
            "the call has no output"
        );
        shade(&read, &mut written, (!summary.is_null()).then_some(&mut codes))?;
    }
    if !summary.is_null() {
        // SAFETY: passed on from the caller. It is two bytes, at any alignment.
        unsafe { summary.write(vertexlight_clip_summary { all: codes.all, any: codes.any }) };
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_shade(
    shader: *const vertexlight_shader,
    count: usize,
    inputs: *const vertexlight_input,
    input_count: usize,
    outputs: *const vertexlight_output,
    output_count: usize,
    summary: *mut vertexlight_clip_summary,
) -> vertexlight_status {
    entry! {
        let shader = &required("shader", shader)?.shader;
        let streams = (slice("inputs", inputs, input_count)?, slice("outputs", outputs, output_count)?);
        if summary.is_null() && let Some(result) = lighting_only::shade(shader, count, streams) {
            return result;
        }
        call(count, streams, summary, |vertices, outputs, summary| shader.shade_by_ref(vertices, outputs, summary))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_par_shade(
    shader: *const vertexlight_shader,
    count: usize,
    inputs: *const vertexlight_input,
    input_count: usize,
    outputs: *const vertexlight_output,
    output_count: usize,
    summary: *mut vertexlight_clip_summary,
) -> vertexlight_status {
    // SAFETY: passed on from the caller.
    unsafe {
        if !shader.is_aligned()
            || !shader.as_ref().is_some_and(|handle| has_helpers(&handle.shader, count))
        {
            return vertexlight_shade(
                shader,
                count,
                inputs,
                input_count,
                outputs,
                output_count,
                summary,
            );
        }
    }
    entry! {
        let shader = &required("shader", shader)?.shader;
        let streams = (slice("inputs", inputs, input_count)?, slice("outputs", outputs, output_count)?);
        call(count, streams, summary, |&vertices, outputs, summary| match summary {
            Some(summary) => shader.par_shade_with_summary(vertices, take(outputs)).map(|codes| *summary = codes),
            None => shader.par_shade(vertices, take(outputs)),
        })
    }
}

/// Whether a call would gain from threads, and this process has them. The first such starts them.
///
/// It never waits, since a fork may have left behind the thread that it would wait for.
fn has_helpers(shader: &Shader, count: usize) -> bool {
    const UNTRIED: u32 = 0;
    const NOBODY: u32 = u32::MAX;
    /// The process in which the threads run.
    static OWNER: AtomicU32 = AtomicU32::new(UNTRIED);

    if shader.useful_threads(count) < 2 {
        return false;
    }
    let is_first =
        OWNER.compare_exchange(UNTRIED, NOBODY, Ordering::AcqRel, Ordering::Acquire).is_ok();
    if is_first && rayon::ThreadPoolBuilder::new().build_global().is_ok() {
        OWNER.store(std::process::id(), Ordering::Release);
    }
    OWNER.load(Ordering::Acquire) == std::process::id()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_transform(
    matrix: *const f32,
    count: usize,
    input: *const vertexlight_input,
    output: *const vertexlight_output,
    backend: *const c_char,
) -> vertexlight_status {
    entry! {
        let (matrix, input, output) = (required("matrix", matrix.cast())?, required("input", input)?, required("output", output)?);
        let (from, to) = (input.role(0)?, output.role(0)?);
        let transform = match (from, to) {
            (Stream::Positions, Stream::ClipPositions) => Transform::clip_positions(matrix)?,
            (Stream::Normals, Stream::EyeNormals) => Transform::normals(matrix)?,
            _ => return Err(fail(VERTEXLIGHT_BAD_STREAM, format_args!("no transform leads from {from} to {to}"))),
        };
        let transform = transform.with_backend(find_backend(backend)?);
        if count > 0 {
            transform.apply(input.view(from, count)?, output.view(to, count)?)?;
        }
        Ok(())
    }
}
