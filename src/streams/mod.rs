//! The caller's memory: how it is described, checked, read and written.

mod access;
mod call;
mod format;
mod in_place;
mod input;
mod output;
mod outputs;
mod raw;
mod soa;
mod survey;
mod unstaged;
mod upcoming;
mod view;
mod words;

pub(crate) use access::{Elements, Planes, Strip, Writer};
pub(crate) use call::{Call, check_pair};
pub(crate) use format::Handling;
pub use format::{Field, FieldOr, Format};
pub use in_place::InPlace;
pub use input::{Input, Vertices};
pub use output::Output;
pub use outputs::Outputs;
pub use soa::VertexBuffer;
pub(crate) use unstaged::{Arrays, Rows, Span};
pub(crate) use upcoming::Upcoming;
pub(crate) use view::{Exclusive, Shared, View};
