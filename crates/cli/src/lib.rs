//! The `vertexlight` tool. It is a library only so that the race can read models too.

#![allow(missing_docs)]

pub mod arguments;
mod bake;
mod camera;
mod color;
mod lighting;
pub mod load;
pub mod model;
mod render;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use indicatif::ProgressBar;

use self::arguments::Command;
use self::camera::Camera;
use self::lighting::Lighting;

/// Does what the command says, and prints what it did.
pub fn run(command: &Command) -> Result<()> {
    let (input, output, options) = match command {
        Command::Render(render) => (render.model.as_deref(), &render.output, &render.options),
        Command::Bake(bake) => (Some(bake.model.as_path()), &bake.output, &bake.options),
    };
    let format = load::extension(output);
    match (command, format.as_str()) {
        (Command::Render(_), "png") | (Command::Bake(_), "glb" | "ply") => {}
        (Command::Render(_), _) => bail!("{}: the output must end in .png", output.display()),
        (Command::Bake(_), _) => bail!("{}: the output must end in .glb or .ply", output.display()),
    }

    // It draws only on a terminal, and clears itself when dropped.
    let progress = ProgressBar::new_spinner().with_message("reading");
    progress.enable_steady_tick(Duration::from_millis(100));
    let mut model = input.map_or_else(load::knot, load::model)?;
    let replaces =
        model.files.iter().any(|file| same_file::is_same_file(file, output).unwrap_or(false));
    ensure!(!replaces, "{}: the output would replace an input", output.display());

    let aspect = if let Command::Render(render) = command { render.aspect() } else { 1.0 };
    let camera = Camera::new(&model, options, aspect)?;
    let lighting = Lighting::new(&mut model, &camera, options)?;
    let work = match command {
        Command::Render(render) => {
            let (picture, work) = render::picture(&model, &camera, &lighting, render, &progress)?;
            progress.set_message("writing");
            write(output, |file| Ok(picture.write_to(file, image::ImageFormat::Png)?))?;
            work
        }
        Command::Bake(_) => {
            progress.set_message("baking");
            let (colors, work) = bake::colors(&model, &lighting, options.eye.is_some())?;
            let write_format = if format == "glb" { bake::glb::write } else { bake::ply::write };
            let lost = write(output, |file| write_format(&model, &colors, file))?;
            let lost = Vec::from_iter(model.unused.iter().chain(&lost).map(String::as_str));
            if !lost.is_empty() {
                model.warnings.push(format!("not kept: {}", lost.join(", ")));
            }
            work
        }
    };

    progress.finish_and_clear();
    model.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let (backend, milliseconds) =
        (vertexlight::Backend::best().name(), work.time.as_secs_f64() * 1e3);
    let (vertices, name) = (model.vertex_count(), output.display());
    writeln!(
        std::io::stdout(),
        "{name}: {vertices} vertices, {} points lit on {backend} in {milliseconds:.3} ms",
        work.points
    )?;
    Ok(())
}

/// The file appears whole, or not at all.
fn write<T>(
    path: &Path,
    contents: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> Result<T>,
) -> Result<T> {
    let attempt = || -> Result<T> {
        let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
        let result = contents(&mut file)?;
        file.into_inner().map_err(|error| error.into_error())?.commit()?;
        Ok(result)
    };
    attempt().with_context(|| path.display().to_string())
}
