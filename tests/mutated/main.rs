//! The quick suites as one program, so that `.ci/mutants` links once for each mutant.

#[path = "../conformance.rs"]
mod conformance;
#[path = "../copies.rs"]
mod copies;
#[path = "../edge_cases.rs"]
mod edge_cases;
#[path = "../errors.rs"]
mod errors;
#[path = "../plans.rs"]
mod plans;
#[path = "../properties.rs"]
mod properties;
#[path = "../shortcuts.rs"]
mod shortcuts;
#[path = "../vertex_stage.rs"]
mod vertex_stage;
