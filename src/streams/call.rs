//! The streams of one call, checked.

use super::input::{Input, Vertices};
use super::output::Output;
use super::outputs::Outputs;
use super::survey::check;
use super::view::{Exclusive, Shared, View};
use crate::error::Error;
use crate::stream::{Content, INPUTS, Stream, StreamSet};

/// Streams that have one length, sound layouts, and formats that suit them.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) vertices: &'a Vertices<'a>,
    pub(crate) outputs: &'a Outputs<'a>,
    pub(crate) present: StreamSet,
    pub(crate) len: usize,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(vertices: &'a Vertices<'a>, outputs: &'a Outputs<'a>) -> Result<Self, Error> {
        let (read, written) = (&vertices.survey, &outputs.survey);
        let mut len = written.len.or(read.len).unwrap_or(0);
        if read.doubtful | written.doubtful | read.len.is_some_and(|read| read != len) {
            len = check_each(vertices, outputs)?;
        }
        Ok(Self { vertices, outputs, present: read.present.union(written.present), len })
    }

    /// The same call, where it is known to have no other streams. Code that is inlined with this
    /// never asks about them.
    #[inline(always)]
    pub(crate) fn within(&self, streams: StreamSet) -> Self {
        Self { present: self.present.within(streams), ..*self }
    }

    #[inline(always)]
    pub(crate) fn input(&self, stream: Stream) -> Option<&'a View<'a, Shared>> {
        if self.present.has(stream) { self.vertices.get(stream) } else { None }
    }

    #[inline(always)]
    pub(crate) fn output(&self, stream: Stream) -> Option<&'a View<'a, Exclusive>> {
        if self.present.has(stream) { self.outputs.get(stream) } else { None }
    }
}

/// Returns the length, which is the first output's.
#[cold]
fn check_each(vertices: &Vertices<'_>, outputs: &Outputs<'_>) -> Result<usize, Error> {
    // Outputs go first: a flaw in one would otherwise show as an input's length.
    let written = outputs
        .views
        .iter()
        .map(|view| view.map(|view| *view.as_shared()))
        .zip(&Stream::ALL[INPUTS..]);
    let mut len = None;
    for (view, &stream) in written.chain(vertices.views.into_iter().zip(Stream::ALL)) {
        if let Some(view) = view {
            len = len.or(view.len());
            check(stream, stream.content(), &view, len.unwrap_or(0))?;
        }
    }
    Ok(len.unwrap_or(0))
}

/// Checks the two streams of a stand-alone transform, and returns them with their length.
#[inline]
pub(crate) fn check_pair<'a>(
    (stream, input): (Stream, &'a Input<'_>),
    (results, output): (Content, &'a Output<'_>),
) -> Result<(&'a View<'a, Shared>, &'a View<'a, Exclusive>, usize), Error> {
    let len = output.0.len().unwrap_or(0);
    check(Stream::Output, results, &output.0, len)?;
    check(stream, stream.content(), &input.0, len)?;
    Ok((&input.0, &output.0, len))
}
