//! Races vertexlight against ISPC, gcc and scalar loops, and prints Markdown.

mod case;
mod clock;
mod contender;
mod draws;
mod fixed;
mod mesh;
mod native;
mod planar;
mod report;
mod scalar;
mod scaling;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use vertexlight::Backend;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// OpenGL and Direct3D states on interleaved vertices.
    Fixed,
    /// Three engines' whole vertex loops.
    Loops,
    /// Plain scenes, mostly Phong on planes of floats.
    Planar,
    /// Small draws, set-up included.
    Draws,
    /// Layouts, threads, many lights and awkward numbers, beside our plain case.
    Scaling,
}

/// Races vertexlight against ISPC, gcc and scalar loops. Times are nanoseconds per vertex.
#[derive(Parser)]
struct Arguments {
    /// Models for the plain scenes, besides the generated meshes
    #[cfg(feature = "models")]
    meshes: Vec<PathBuf>,
    /// The ISPC compiler
    #[arg(long, default_value = "ispc")]
    ispc: PathBuf,
    /// Only these backends
    #[arg(long)]
    backend: Vec<String>,
    /// The parts to run
    #[arg(long, value_delimiter = ',', default_value = "fixed")]
    part: Vec<Part>,
    /// Only the rivals' cases whose label has all of these
    #[arg(long)]
    only: Vec<String>,
    /// Leave out our own C contender, and so the time that it takes to build
    #[arg(long)]
    rust_only: bool,
}

impl Arguments {
    fn wants(&self, label: &str) -> bool {
        self.only.iter().all(|word| label.contains(word))
    }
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

    let chosen = |backend: &Backend| {
        arguments.backend.is_empty() || arguments.backend.contains(&backend.name().to_owned())
    };
    for backend in Backend::available().filter(chosen) {
        for &part in &arguments.part {
            match part {
                Part::Fixed | Part::Loops => fixed::run(&arguments, backend, part == Part::Loops),
                Part::Planar => planar::run(&arguments, backend),
                Part::Draws => draws::run(backend),
                Part::Scaling => scaling::run(backend),
            }?;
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
