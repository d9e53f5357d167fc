//! The race on the states that OpenGL and Direct3D shims meet, and on engines' whole vertex loops.

mod check;
mod contenders;
mod setup;
mod states;

use anyhow::{Context, Result};
use libloading::Library;
use vertexlight::Backend;

use self::contenders::{Buffers, COMPILED, Compiled, Draw};
use self::setup::{Change, Setup};
use self::states::{SPECS, Set, Spec, option};
use crate::mesh::{Form, Mesh};
use crate::native::Builder;
use crate::report::{self, Entry, Row};
use crate::{Arguments, clock};

/// What tells the rows apart in a summary.
struct Heat {
    set: Set,
    change: Change,
}

/// The lighting states, or else the whole loops.
pub fn run(arguments: &Arguments, backend: Backend, whole_loops: bool) -> Result<()> {
    let title = if whole_loops { "whole vertex loops" } else { "fixed-function states" };
    println!("\n## {}: {title}\n", backend.name());
    let Some(builder) = Builder::new(&arguments.ispc, backend)? else {
        return Ok(());
    };
    report::print_header(if whole_loops { "Scalar C" } else { "" });

    let mut rows = Vec::new();
    for (seed, (spec, compiled)) in (1..).zip(SPECS.iter().zip(&COMPILED)) {
        let mut natives = Vec::new();
        for (count, change) in
            heats(spec).into_iter().filter(|_| (spec.set == Set::WholeLoop) == whole_loops)
        {
            let changes = ["", ", new material", ", new light"][change as usize];
            let label = format!(
                "{count}{changes}: {}{}",
                spec.name,
                if spec.set == Set::Untuned { " (untuned)" } else { "" }
            );
            if !arguments.wants(&label) {
                continue;
            }
            if natives.is_empty() {
                natives = build(&builder, spec, arguments)?;
            }
            let times =
                time(spec, compiled, Setup::new(spec, seed), count, change, backend, &natives)
                    .with_context(|| label.clone())?;
            let row = Row { label, len: count, times, kind: Heat { set: spec.set, change } };
            row.print(whole_loops.then_some(Entry::Scalar));
            rows.push(row);
        }
    }

    let (large, small) = (
        |row: &Row<Heat>| row.len >= 500,
        |row: &Row<Heat>, change| row.len < 500 && row.kind.change == change,
    );
    report::print_summary(
        &rows,
        &[
            ("From 500 vertices up", &large),
            ("Of those, the untuned states", &|row| large(row) && row.kind.set == Set::Untuned),
            ("Under 500, with a new matrix", &|row| small(row, Change::Matrix)),
            ("Under 500, with a new material too", &|row| small(row, Change::Material)),
            ("Under 500, with a new light too", &|row| small(row, Change::Light)),
        ],
    );
    Ok(())
}

fn heats(spec: &Spec) -> Vec<(usize, Change)> {
    let matrix =
        |counts: &[usize]| Vec::from_iter(counts.iter().map(|&count| (count, Change::Matrix)));
    if spec.set == Set::WholeLoop {
        return matrix(&[4, 8, 15, 24, 32, 96, 500, 5000, 500_000]);
    }
    let others = [Change::Material, Change::Light].map(|change| [(24, change), (96, change)]);
    [&matrix(&[24, 96, 500, 5000, 500_000]), others.as_flattened()].concat()
}

fn build(builder: &Builder, spec: &Spec, arguments: &Arguments) -> Result<Vec<(Entry, Library)>> {
    let defines = spec.defines();
    let with = |more: &[&str]| {
        Vec::from_iter(defines.iter().cloned().chain(more.iter().map(|flag| flag.to_string())))
    };
    let mut natives = vec![(Entry::Copy, builder.c("fixed_function.c", &with(&["-DCOPY"]))?)];
    if !arguments.rust_only {
        natives.push((Entry::OursFromC, builder.ours("ours_fixed_function.c", &defines)?));
    }
    for flags in [&["-mtune=generic"][..], &["-mtune=native"], &["-mtune=native", "-DTILED"]] {
        natives.push((Entry::Gcc, builder.c("fixed_function.c", &with(flags))?));
    }
    if spec.set == Set::WholeLoop {
        natives.push((Entry::Scalar, builder.plain_c("fixed_function.c", &with(&["-DSCALAR"]))?));
    }
    let can_shuffle = matches!(spec.stride, 16 | 32) && !spec.has(option::IN_PLACE);
    for load in ["-DGATHER", "-DSHUFFLE"].into_iter().take(1 + usize::from(can_shuffle)) {
        natives.extend(
            builder
                .ispc("fixed_function.ispc", &with(&[load]))?
                .into_iter()
                .map(|library| (Entry::Ispc, library)),
        );
    }
    Ok(natives)
}

/// Nanoseconds per vertex for each build of each entry, once its output has been checked.
fn time(
    spec: &Spec,
    compiled: &Compiled,
    setup: Setup,
    count: usize,
    change: Change,
    backend: Backend,
    natives: &[(Entry, Library)],
) -> Result<Vec<(Entry, f64)>> {
    let mut draws: Vec<(Entry, Draw<'_>)> =
        vec![(Entry::Ours, (compiled.ours)(setup, change, backend)?)];
    for (entry, library) in natives {
        let contender =
            if *entry == Entry::OursFromC { contenders::ours_from_c } else { compiled.rival };
        draws.push((*entry, contender(setup, change, library)?));
    }

    let mesh =
        Mesh::generate(if spec.set == Set::Tuned { Form::Ball } else { Form::Knot }, count, false);
    let blank = Buffers {
        count,
        vertices: spec.vertices(&mesh),
        first: vec![0x55; count * spec.result_size()],
        second: vec![[0x55; 4]; count],
    };
    let (turns, mut changed, mut buffers) = (Setup::turns(spec), setup, blank.clone());
    changed.change(spec, change, &turns[0]);
    draws[0].1(&turns[0], &mut buffers);
    for (entry, draw) in draws.iter_mut().filter(|draw| draw.0 != Entry::Copy) {
        let mut found = blank.clone();
        draw(&turns[0], &mut found);
        check::check(spec, &changed, &turns[0].model, &found, &buffers, entry.slack())
            .with_context(|| format!("{entry:?} disagrees"))?;
    }

    let times = clock::race(draws.len(), |who, turn| {
        draws[who].1(&turns[turn % turns.len()], &mut buffers)
    });
    Ok(draws.iter().zip(times).map(|(draw, ns)| (draw.0, ns / count as f64)).collect())
}
