//! The race on plain scenes, mostly Phong on planes of floats, and on the stand-alone transforms.

use std::collections::HashMap;

use anyhow::{Context, Result};
use libloading::Library;
use vertexlight::Backend;

use crate::case::{Case, Matrix, Workload};
use crate::contender::{self, Draw};
use crate::mesh::{Form, Mesh};
use crate::native::Builder;
use crate::report::{self, Entry, Row};
use crate::{Arguments, clock};

/// A mesh, and the cases that are run on it.
struct Heat {
    mesh: Box<dyn Fn() -> Result<Mesh>>,
    cases: Vec<Case>,
    untuned: bool,
}

#[cfg_attr(not(feature = "models"), expect(unused_mut, unused_variables))]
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
        untuned: form == Form::Knot,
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
    #[cfg(feature = "models")]
    for path in arguments.meshes.clone() {
        let cases = [phong(Rigid, 20.0, 9), others(Rigid, 50.0, 10)].concat();
        heats.push(Heat { mesh: Box::new(move || Mesh::load(&path)), cases, untuned: true });
    }
    heats
}

pub fn run(arguments: &Arguments, backend: Backend) -> Result<()> {
    println!("\n## {}: plain scenes\n", backend.name());
    let builder = Builder::new(&arguments.ispc, backend)?;
    report::print_header("glam");

    let mut built = HashMap::<Workload, Vec<(Entry, Library)>>::new();
    let mut rows = Vec::new();
    for heat in heats(arguments) {
        let mesh = (heat.mesh)()?;
        for case in &heat.cases {
            let label = format!(
                "{} {}{}: {}",
                mesh.len(),
                mesh.name,
                if heat.untuned { " (untuned)" } else { "" },
                case.label()
            );
            if !arguments.wants(&label) {
                continue;
            }
            if let Some(builder) = builder.as_ref().filter(|_| !built.contains_key(&case.workload))
            {
                built.insert(case.workload, build(builder, case.workload, arguments)?);
            }
            let natives = built.get(&case.workload).map_or(&[][..], Vec::as_slice);
            let times = time(case, &mesh, backend, natives).with_context(|| label.clone())?;
            let row = Row { label, len: mesh.len(), times, kind: (case.workload, heat.untuned) };
            row.print(Some(Entry::Scalar));
            rows.push(row);
        }
    }

    let lit = |row: &Row<(Workload, bool)>| !row.kind.0.is_transform() && row.len >= 1000;
    report::print_summary(
        &rows,
        &[
            ("Planar Phong, 2,000 to 600,000 vertices", &|row| {
                row.kind.0 == Workload::Phong && (2000..=600_000).contains(&row.len)
            }),
            ("All lighting from 1,000 vertices up", &lit),
            ("Of those, the untuned meshes", &|row| lit(row) && row.kind.1),
            ("Planar Phong, 16 vertices", &|row| row.len == 16),
            ("Stand-alone transforms", &|row| row.kind.0.is_transform()),
        ],
    );
    Ok(())
}

fn build(
    builder: &Builder,
    workload: Workload,
    arguments: &Arguments,
) -> Result<Vec<(Entry, Library)>> {
    let with = |flag: &str| [format!("-D{}", workload.name().to_uppercase()), flag.to_owned()];
    let mut natives = vec![(Entry::Copy, builder.c("copy.c", &with("-mtune=generic"))?)];
    if !arguments.rust_only {
        natives.push((Entry::OursFromC, builder.ours("ours.c", &with("-mtune=generic"))?));
    }
    for tuning in ["-mtune=generic", "-mtune=native"] {
        natives.push((Entry::Gcc, builder.c("lighting.c", &with(tuning))?));
    }
    for load in ["-DGATHER", "-DSHUFFLE"]
        .into_iter()
        .take(1 + usize::from(workload == Workload::Interleaved))
    {
        natives.extend(
            builder
                .ispc("lighting.ispc", &with(load))?
                .into_iter()
                .map(|library| (Entry::Ispc, library)),
        );
    }
    Ok(natives)
}

/// Nanoseconds per vertex for each build of each entry, once its output has been checked.
fn time(
    case: &Case,
    mesh: &Mesh,
    backend: Backend,
    natives: &[(Entry, Library)],
) -> Result<Vec<(Entry, f64)>> {
    let mut draws: Vec<(Entry, Draw<'_>)> =
        vec![(Entry::Ours, contender::ours(case, mesh, backend)?)];
    for (entry, library) in natives {
        draws.push((*entry, contender::native(case, mesh, library)?));
    }
    draws.push((Entry::Scalar, contender::glam(case, mesh)));

    let poses = case.matrix.poses();
    let [mut agreed, mut out] = [(); 2].map(|()| contender::planes(case.workload, mesh.len()));
    draws[0].1(&poses[0], &mut agreed);
    for (entry, draw) in draws.iter_mut().filter(|draw| draw.0 != Entry::Copy) {
        out.iter_mut().for_each(|plane| plane.fill(f32::NAN));
        draw(&poses[0], &mut out);
        contender::check(case, mesh, &poses[0], &out, &agreed, entry.slack())
            .with_context(|| format!("{entry:?} disagrees"))?;
    }

    let times =
        clock::race(draws.len(), |who, turn| draws[who].1(&poses[turn % poses.len()], &mut out));
    Ok(draws.iter().zip(times).map(|(draw, ns)| (draw.0, ns / mesh.len() as f64)).collect())
}
