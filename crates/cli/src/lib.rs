//! The `vertexlight` tool. It is a library only so that the race and a fuzz target can use it too.

#![allow(missing_docs)]

pub mod arguments;
pub mod bake;
mod camera;
mod color;
mod hierarchy;
mod lighting;
pub mod load;
pub mod model;
mod output;
mod paint;
mod render;
mod texture;

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use self::arguments::Command;
use self::bake::{Baked, Format};

/// Does what the command says, and prints what it did.
pub fn run(command: &Command) -> Result<()> {
    let (input, output, options) = match command {
        Command::Render(render) => (render.model.as_deref(), &render.output, &render.options),
        Command::Bake(bake) => (Some(bake.model.as_path()), &bake.output, &bake.options),
    };
    let extension = load::extension(output);
    match (command, extension.as_str()) {
        (Command::Render(_), "png") | (Command::Bake(_), "glb" | "ply") => {}
        (Command::Render(_), _) => bail!("{}: the output must end in .png", output.display()),
        (Command::Bake(_), _) => bail!("{}: the output must end in .glb or .ply", output.display()),
    }

    // It draws only on a terminal, and clears itself when dropped.
    let progress = ProgressBar::new_spinner().with_message("reading");
    progress.enable_steady_tick(Duration::from_millis(100));
    let mut model =
        input.map_or_else(load::knot, |path| load::model(path, &options.allow_folder))?;
    let replaces =
        model.files.iter().any(|file| same_file::is_same_file(file, output).unwrap_or(false));
    ensure!(!replaces, "{}: the output would replace an input", output.display());

    let name = || input.map_or("the knot".into(), |path| path.display().to_string());
    let (work, verb, lost) = match command {
        Command::Render(render) => {
            let (picture, work) =
                render::picture(&mut model, render, &progress).with_context(name)?;
            progress.set_message("writing");
            output::write(output, |file| Ok(picture.write_to(file, image::ImageFormat::Png)?))?;
            (work, "drawn", Vec::new())
        }
        Command::Bake(_) => {
            progress.set_message("baking");
            let format = if extension == "glb" { Format::Glb } else { Format::Ply };
            let baked = Baked::new(&mut model, options, format).with_context(name)?;
            (baked.work, "kept", output::write(output, |file| baked.write(&model, file))?)
        }
    };

    progress.finish_and_clear();
    model.warnings.iter().for_each(|warning| tell("warning", warning));
    if model.further_warnings > 0 {
        tell("warning", &format!("there are {} more warnings", model.further_warnings));
    }
    let lost = Vec::from_iter(model.unused.iter().map(String::as_str).chain(lost));
    if !lost.is_empty() {
        tell("warning", &format!("not {verb}: {}", lost.join(", ")));
    }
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

/// Prints one line. A name from a model cannot start another, or give the terminal a command.
pub fn tell(kind: &str, message: &str) {
    let mut line = String::new();
    for character in message.chars() {
        match character {
            '"' | '\'' | '\\' => line.push(character),
            _ => line.extend(character.escape_debug()),
        }
    }
    // There is nowhere left to report a closed stderr.
    let _ = writeln!(std::io::stderr(), "{kind}: {line}");
}
