//! The streams of one call, checked.

#![allow(unsafe_code)]

use core::ptr::null;

use super::check::check;
use super::input::{Input, Vertices};
use super::output::Output;
use super::outputs::Outputs;
use super::signature::{Route, Signature};
use super::view::{Exclusive, Shared, View};
use crate::error::Error;
use crate::stream::{Content, Stream};

/// Streams that have one length, sound layouts, and formats that suit them.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(super) vertices: &'a Vertices<'a>,
    pub(super) outputs: &'a Outputs<'a>,
    len: usize,
    signature: Signature,
    /// With the stride of the normals' rows, it leads to a valid word for each vertex. That is the row's
    /// fourth if the colours follow the normals.
    pub(super) fourth: *const u8,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(vertices: &'a Vertices<'a>, outputs: &'a Outputs<'a>) -> Result<Self, Error> {
        let (read, written) = (&vertices.0, &outputs.views);
        let mut signature = read.signature().union(written.signature());
        let mut fourth = read.get(Stream::Normals).map_or(null(), View::first);
        if let Some(colors) = read.get(Stream::Colors)
            && signature.routes().has(Stream::Colors, Route::SpacedWords)
            && read.get(Stream::Normals).is_some_and(|normals| colors.follows(normals, 12))
        {
            fourth = colors.first();
            signature.attach(Stream::Colors);
        }
        if let Some(fog) = written.get(Stream::Fog)
            && written.get(Stream::Output).is_some_and(|color| fog.follows(color, 3))
        {
            signature.attach(Stream::Fog);
        }
        let len = match read.lengths().and(written.lengths()).agreed() {
            Some(len) => len,
            None => check_each(vertices, outputs)?,
        };
        Ok(Self { vertices, outputs, len, signature, fourth })
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The same call, over no vertices.
    #[cfg(feature = "rayon")]
    pub(crate) fn emptied(&self) -> Self {
        Self { len: 0, ..*self }
    }

    #[inline(always)]
    pub(crate) fn signature(&self) -> Signature {
        self.signature
    }

    #[inline(always)]
    pub(crate) fn output(&self, stream: Stream) -> Option<&'a View<'a, Exclusive>> {
        self.outputs.views.get(stream)
    }

    /// An input, or what an output holds.
    #[inline(always)]
    pub(crate) fn view(&self, stream: Stream) -> Option<&'a View<'a, Shared>> {
        if stream.is_output() {
            self.output(stream).map(View::as_shared)
        } else {
            self.vertices.0.get(stream)
        }
    }
}

/// Returns the length, which is the first output's.
#[cold]
fn check_each(vertices: &Vertices<'_>, outputs: &Outputs<'_>) -> Result<usize, Error> {
    // Outputs go first: a flaw in one would otherwise show as an input's length.
    let written = outputs.views.iter().map(|(stream, view)| (stream, view.as_shared()));
    let mut len = None;
    for (stream, view) in written.chain(vertices.0.iter()) {
        len = len.or(view.len());
        check(stream, stream.content(), view, len.unwrap_or(0))?;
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
