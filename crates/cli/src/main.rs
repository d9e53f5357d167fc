//! Renders and bakes models with vertexlight.

use std::process::ExitCode;

use clap::Parser;
use vertexlight_cli::arguments::Command;

fn main() -> ExitCode {
    let Err(error) = vertexlight_cli::run(&Command::parse()) else { return ExitCode::SUCCESS };
    vertexlight_cli::tell("error", &format!("{error:#}"));
    ExitCode::FAILURE
}
