//! What the tests, the fuzz targets and the GPU's tests share.

mod case;
pub mod checks;
pub mod conformance;
mod dice;
pub mod edge_cases;
mod engine;
mod generate;
mod generate_api;
pub mod geometry;
pub mod layouts;

pub use case::{Case, Shaded};
pub use dice::{Dice, for_all};
pub use engine::{Engine, backends};
