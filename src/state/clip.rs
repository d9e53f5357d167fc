//! A projection, as the stages want it.

use crate::math::matrix::{Matrix4, Wide};
use crate::scene::{ClipSpace, Projection};
use crate::terms::clip::Window;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip {
    pub(crate) projection: Projection,
    pub(crate) window: Option<Window>,
    /// From the space of the lights to clip space.
    view_projection: Wide,
    /// From the model's space to clip space.
    pub(crate) matrix: Matrix4,
}

impl Clip {
    pub(super) fn new(projection: &Projection, view: Option<&Matrix4>, model: &Matrix4) -> Self {
        let wide = Wide::new(&projection.matrix);
        let mut clip = Self {
            projection: *projection,
            window: projection.viewport.map(|viewport| Window::new(&viewport, projection.space)),
            view_projection: view.map_or(wide, |view| wide.times(&Wide::new(view))),
            matrix: Matrix4::default(),
        };
        clip.set_model(model);
        clip
    }

    #[inline(always)]
    pub(super) fn set_model(&mut self, model: &Matrix4) {
        self.matrix = self.view_projection.times(&Wide::new(model)).narrow();
    }

    pub(crate) fn space(&self) -> ClipSpace {
        self.projection.space
    }
}
