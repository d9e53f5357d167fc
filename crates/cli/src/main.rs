//! Renders and bakes models with vertexlight.

use std::process::ExitCode;

use clap::Parser;
use vertexlight_cli::arguments::Command;

fn main() -> ExitCode {
    let Err(error) = vertexlight_cli::run(&Command::parse()) else { return ExitCode::SUCCESS };
    // One line, whatever a parser made of it.
    let message = format!("{error:#}");
    eprintln!("error: {}", Vec::from_iter(message.lines().map(str::trim)).join(" "));
    ExitCode::FAILURE
}
