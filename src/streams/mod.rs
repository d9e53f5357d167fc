//! The caller's memory: how it is described, checked, read and written.

mod access;
mod call;
mod check;
mod format;
mod group;
mod in_place;
mod input;
mod output;
mod outputs;
mod portion;
mod raw;
mod signature;
mod soa;
mod upcoming;
mod view;
mod views;
mod words;

pub(crate) use access::{Planes, Strip, Writer};
pub(crate) use call::{Call, check_pair};
pub(crate) use format::Handling;
pub use format::{Field, FieldOr, Format};
pub(crate) use group::Group;
pub use in_place::InPlace;
pub use input::{Input, Vertices};
pub use output::Output;
pub use outputs::Outputs;
pub(crate) use portion::Portion;
pub(crate) use signature::{Layout, Route, Signature};
pub use soa::VertexBuffer;
pub(crate) use upcoming::{Spans, Upcoming, prefetch};
pub(crate) use view::{Exclusive, Shared};
