//! Races vertexlight against ISPC, gcc and a scalar glam loop, and prints Markdown.

mod case;
mod clock;
mod contender;
mod draws;
mod mesh;
mod native;
mod report;
mod rivals;
mod scalar;
mod scaling;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use vertexlight::Backend;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Against ISPC, gcc and glam.
    Rivals,
    /// Small draws, set-up included.
    Draws,
    /// Layouts, threads, many lights and awkward numbers, beside our plain case.
    Scaling,
}

/// Races vertexlight against ISPC, gcc and a scalar glam loop. Times are nanoseconds per vertex.
#[derive(Parser)]
struct Arguments {
    /// Models to race on, besides the generated meshes
    meshes: Vec<PathBuf>,
    /// The ISPC compiler
    #[arg(long, default_value = "ispc")]
    ispc: PathBuf,
    /// Only these backends
    #[arg(long)]
    backend: Vec<String>,
    /// Only these parts
    #[arg(long)]
    part: Vec<Part>,
    /// Only the rivals' cases whose label has all of these
    #[arg(long)]
    only: Vec<String>,
    /// Draw the first backend's leads in this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    for name in &arguments.backend {
        ensure!(
            Backend::available().any(|backend| backend.name() == name),
            "this CPU has no backend {name}"
        );
    }
    let cpu = cpu();
    println!("# The race on {cpu}");

    let wanted = |part| arguments.part.is_empty() || arguments.part.contains(&part);
    let chosen = |backend: &Backend| {
        arguments.backend.is_empty() || arguments.backend.contains(&backend.name().to_owned())
    };
    let mut chart = arguments.chart.as_ref();
    for backend in Backend::available().filter(chosen) {
        if wanted(Part::Rivals) {
            let rows = rivals::run(&arguments, backend)?;
            if let Some(path) = chart.take() {
                let title = format!("Lead over the fastest rival: {} on {cpu}", backend.name());
                std::fs::write(path, report::chart(&rows, &title)?)?;
            }
        }
        if wanted(Part::Draws) {
            draws::run(backend)?;
        }
        if wanted(Part::Scaling) {
            scaling::run(backend)?;
        }
    }
    Ok(())
}

#[cfg(target_arch = "x86_64")]
fn cpu() -> String {
    let id = raw_cpuid::CpuId::new();
    let brand = id
        .get_processor_brand_string()
        .map_or("x86-64".to_owned(), |brand| brand.as_str().to_owned());
    let (family, model) =
        id.get_feature_info().map_or((0, 0), |info| (info.family_id(), info.model_id()));
    format!("{brand} (family {family}, model {model})")
}

#[cfg(not(target_arch = "x86_64"))]
fn cpu() -> String {
    std::env::consts::ARCH.to_owned()
}
