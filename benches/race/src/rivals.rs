//! The race itself: every case, against every rival that can be built.

use std::collections::HashMap;

use anyhow::{Context, Result};
use vertexlight::Backend;

use crate::case::{Case, Matrix, Workload};
use crate::contender::{self, Draw};
use crate::mesh::{Form, Mesh};
use crate::native::{Builder, Native};
use crate::report::{self, Row};
use crate::{Arguments, clock};

/// The columns of the table, after ours.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Entry {
    Ours,
    OursFromC,
    Ispc,
    Gcc,
    Glam,
    Copy,
}

/// Rivals skip our care for edge cases and work in world space, so they get some room.
const RIVAL_SLACK: f64 = 5.0;

/// A mesh, and the cases that are run on it.
struct Heat {
    mesh: Box<dyn Fn() -> Result<Mesh>>,
    cases: Vec<Case>,
    held_out: bool,
}

fn heats(arguments: &Arguments) -> Vec<Heat> {
    use Matrix::{Rigid, Scaled, Sheared};
    use Workload::{Blinn, Clip, Colors, Interleaved, Normals, Phong, Spot, TwoSided};
    let phong = |matrix, shininess, seed| {
        [0, 1, 4, 8]
            .map(|lights| Case { workload: Phong, lights, matrix, shininess, seed })
            .to_vec()
    };
    let others = |matrix, shininess, seed| {
        let case = |(workload, lights)| Case { workload, lights, matrix, shininess, seed };
        let lit = [
            (Blinn, 1),
            (Blinn, 4),
            (Spot, 4),
            (Colors, 4),
            (TwoSided, 4),
            (Interleaved, 1),
            (Interleaved, 4),
        ];
        lit.into_iter().chain([(Normals, 0), (Clip, 0)]).map(case).collect::<Vec<_>>()
    };
    let generated = |form, count, shuffled, cases: &[Vec<Case>]| Heat {
        mesh: Box::new(move || Ok(Mesh::generate(form, count, shuffled))),
        cases: cases.concat(),
        held_out: form == Form::Knot,
    };
    let ends = |cases: Vec<Case>| vec![cases[1], cases[2]];

    let mut heats = vec![
        generated(Form::Ball, 16, false, &[ends(phong(Rigid, 32.0, 1))]),
        generated(Form::Ball, 1000, false, &[ends(phong(Rigid, 32.0, 1))]),
        generated(
            Form::Ball,
            5000,
            false,
            &[
                phong(Rigid, 10.0, 1),
                phong(Scaled, 47.5, 1),
                phong(Sheared, 4.5, 1),
                ends(phong(Rigid, 1.0, 1)),
                ends(phong(Rigid, 2.5, 1)),
                ends(phong(Rigid, 128.0, 1)),
                others(Rigid, 32.0, 1),
            ],
        ),
        generated(Form::Ball, 5000, true, &[phong(Scaled, 19.3, 1), others(Scaled, 19.3, 1)]),
        generated(Form::Ball, 600_000, false, &[phong(Rigid, 64.0, 1), others(Rigid, 16.0, 1)]),
        generated(Form::Ball, 600_000, true, &[phong(Sheared, 4.0, 1)]),
        generated(Form::Ball, 10_000_000, false, &[ends(phong(Rigid, 24.0, 1))]),
        generated(Form::Knot, 30_000, false, &[phong(Rigid, 25.0, 7), others(Scaled, 80.0, 8)]),
    ];
    for path in arguments.meshes.clone() {
        let cases = [phong(Rigid, 20.0, 9), others(Rigid, 50.0, 10)].concat();
        heats.push(Heat { mesh: Box::new(move || Mesh::load(&path)), cases, held_out: true });
    }
    heats
}

pub fn run(arguments: &Arguments, backend: Backend) -> Result<Vec<Row>> {
    let builder = Builder::new(&arguments.ispc, backend)?;
    let [ispc, gcc] = builder.as_ref().map(Builder::versions).unwrap_or_default();
    // ISPC's objects are linked by gcc.
    let builder = builder.filter(|_| gcc.is_some());
    println!("\n## {}\n", backend.name());
    for (name, version) in [("ISPC", &ispc), ("gcc", &gcc)] {
        println!("- {name}: {}", version.as_deref().unwrap_or("missing for this backend"));
    }
    let multiply_ns = builder.as_ref().map(|builder| multiply_ns(builder, backend)).transpose()?;
    report::print_header();

    let mut built = HashMap::<Workload, Vec<(Entry, Native)>>::new();
    let mut rows = Vec::new();
    for heat in heats(arguments) {
        let mesh = (heat.mesh)()?;
        for case in &heat.cases {
            let mesh_label = format!(
                "{} {}{}",
                mesh.len(),
                mesh.name,
                if heat.held_out { " (held out)" } else { "" }
            );
            let label = format!("{mesh_label}: {}", case.label());
            if !arguments.only.iter().all(|word| label.contains(word)) {
                continue;
            }
            if let Some(builder) = builder.as_ref().filter(|_| !built.contains_key(&case.workload))
            {
                built
                    .insert(case.workload, build(builder, case.workload, ispc.is_some(), backend)?);
            }
            let natives = built.get(&case.workload).map_or(&[][..], Vec::as_slice);
            let times = time(case, &mesh, backend, natives).with_context(|| label.clone())?;
            let arithmetic = multiply_ns.map(|each| each * case.multiplies() as f64);
            let row = Row {
                label,
                workload: case.workload,
                len: mesh.len(),
                held_out: heat.held_out,
                times,
                arithmetic,
            };
            row.print();
            rows.push(row);
        }
    }
    report::print_summary(&rows);
    Ok(rows)
}

fn build(
    builder: &Builder,
    workload: Workload,
    has_ispc: bool,
    backend: Backend,
) -> Result<Vec<(Entry, Native)>> {
    let mut natives = vec![(Entry::Copy, builder.c("limits.c", workload, &[])?)];
    natives.push((Entry::OursFromC, builder.ours(workload, backend)?));
    natives.extend(builder.gcc(workload)?.into_iter().map(|native| (Entry::Gcc, native)));
    if has_ispc {
        natives.extend(builder.ispc(workload)?.into_iter().map(|native| (Entry::Ispc, native)));
    }
    Ok(natives)
}

/// Nanoseconds per vertex for each build of each entry, once its output has been checked.
fn time(
    case: &Case,
    mesh: &Mesh,
    backend: Backend,
    natives: &[(Entry, Native)],
) -> Result<Vec<(Entry, f64)>> {
    let mut draws: Vec<(Entry, Draw<'_>)> =
        vec![(Entry::Ours, contender::ours(case, mesh, backend)?)];
    draws.extend(
        natives.iter().map(|(entry, native)| (*entry, contender::native(case, mesh, native))),
    );
    draws.push((Entry::Glam, contender::glam(case, mesh)));

    let poses = case.matrix.poses();
    let [mut agreed, mut out] = [(); 2].map(|()| contender::planes(case.workload, mesh.len()));
    draws[0].1(&poses[0], &mut agreed);
    for (entry, draw) in draws.iter_mut().filter(|draw| draw.0 != Entry::Copy) {
        out.iter_mut().for_each(|plane| plane.fill(f32::NAN));
        draw(&poses[0], &mut out);
        let slack = if matches!(entry, Entry::Ours | Entry::OursFromC) { 1.0 } else { RIVAL_SLACK };
        contender::check(case, mesh, &poses[0], &out, &agreed, slack)
            .with_context(|| format!("{entry:?} disagrees"))?;
    }

    let times =
        clock::race(draws.len(), |who, turn| draws[who].1(&poses[turn % poses.len()], &mut out));
    Ok(draws.iter().zip(times).map(|(draw, ns)| (draw.0, ns / mesh.len() as f64)).collect())
}

/// Nanoseconds per lane of one multiply-add, with the core doing nothing else.
fn multiply_ns(builder: &Builder, backend: Backend) -> Result<f64> {
    const ROUNDS: usize = 10_000;
    let peak = builder.c("limits.c", Workload::Phong, &["-DPEAK"])?;
    let (mesh, mut out) =
        (Mesh::generate(Form::Ball, ROUNDS, false), contender::planes(Workload::Phong, ROUNDS));
    let scene = crate::case::RawScene::new(0, 1.0, 0);
    let lanes = if backend.name() == "avx512" { 16 } else { 8 };
    let each = clock::race(1, |_, _| peak.shade(&scene, &mesh, &mut out))[0]
        / (ROUNDS * 12 * lanes) as f64;
    println!("- Peak: {:.0} multiply-adds per nanosecond", 1.0 / each);
    Ok(each)
}
