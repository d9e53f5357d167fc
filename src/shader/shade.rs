//! One call: check its streams, plan it, and run the plan.

use super::Shader;
use crate::error::Error;
use crate::plan;
use crate::scene::ClipSummary;
use crate::streams::{Call, InPlace, Outputs, Vertices};

impl Shader {
    /// Computes every output for every vertex. It does not allocate, panic, lock or touch the
    /// floating-point mode.
    ///
    /// `outputs` is an [`Output`](crate::Output) for the colour, or [`Outputs`] for anything more.
    ///
    /// # Errors
    /// If a stream's length, layout or format is wrong, or an output needs something that the call
    /// or the shader lacks. Nothing has then been written.
    #[inline(always)]
    pub fn shade<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<(), Error> {
        self.run(&Call::new(&vertices, &outputs.into())?, None)
    }

    /// [`shade`](Self::shade), reading and writing fields of the same vertices.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline(always)]
    pub fn shade_in_place(&self, vertices: InPlace<'_>) -> Result<(), Error> {
        self.run(&Call::new(&vertices.vertices, &vertices.outputs)?, None)
    }

    /// [`shade`](Self::shade), and the AND and OR of all the clip codes, whether or not those are
    /// an output.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline(always)]
    pub fn shade_with_summary<'a>(
        &self,
        vertices: Vertices<'_>,
        outputs: impl Into<Outputs<'a>>,
    ) -> Result<ClipSummary, Error> {
        let mut summary = ClipSummary::EMPTY;
        self.run(&Call::new(&vertices, &outputs.into())?, Some(&mut summary)).map(|()| summary)
    }

    /// [`shade_with_summary`](Self::shade_with_summary), in place.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline(always)]
    pub fn shade_in_place_with_summary(&self, vertices: InPlace<'_>) -> Result<ClipSummary, Error> {
        self.shade_with_summary(vertices.vertices, vertices.outputs)
    }

    /// [`shade`](Self::shade) for streams that are gathered at run time or kept between draws, and
    /// are too large to move. It merges the clip codes into `summary`, if there is one.
    ///
    /// # Errors
    /// As [`shade`](Self::shade).
    #[inline(always)]
    pub fn shade_by_ref(
        &self,
        vertices: &Vertices<'_>,
        outputs: &mut Outputs<'_>,
        summary: Option<&mut ClipSummary>,
    ) -> Result<(), Error> {
        self.run(&Call::new(vertices, outputs)?, summary)
    }

    #[inline]
    pub(super) fn run(
        &self,
        call: &Call<'_>,
        summary: Option<&mut ClipSummary>,
    ) -> Result<(), Error> {
        plan::shade(&self.state, self.backend, call, summary)
    }
}
