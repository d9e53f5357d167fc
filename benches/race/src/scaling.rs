//! What things cost beside our own plain case: layouts, threads, many lights, awkward numbers.

use anyhow::Result;
use glam::Mat4;
use vertexlight::{Attenuation, Backend, Light, Material, Output, Scene, Shader, Vertices, Viewer};

use crate::case::{Case, Described, Matrix, RawScene, Workload};
use crate::mesh::{Form, Mesh};
use crate::{clock, contender};

/// A shader, its vertices, and whether to use threads.
type Job<'a> = (Shader, &'a Mesh, bool);

pub fn run(backend: Backend) -> Result<()> {
    println!(
        "\n## {}: cost per vertex, beside a plain case\n\n| Case | Beside | Cost |\n|---|---|--:|",
        backend.name()
    );
    let poses = Matrix::Rigid.poses();
    let points = |lights| Described::new(&RawScene::new(lights, 32.0, 1), Workload::Phong).shader();
    let ball = |count| Mesh::generate(Form::Ball, count, false);
    let compare = |name: &str, beside: &str, poses: &[Mat4], mut jobs: [Job<'_>; 2]| {
        let mut outs = jobs.each_ref().map(|job| contender::planes(Workload::Phong, job.1.len()));
        let ns = clock::race(2, |who, turn| {
            let ((shader, mesh, threads), [r, g, b, ..]) = (&mut jobs[who], &mut outs[who]);
            shader.set_backend(backend);
            shader
                .set_model(&poses[turn % poses.len()].to_cols_array_2d())
                .expect("a valid matrix");
            let (vertices, output) =
                (Vertices::new(mesh.input(0), mesh.input(1)), Output::planar(r, g, b));
            if *threads {
                shader.par_shade(vertices, output)
            } else {
                shader.shade(vertices, output)
            }
            .expect("valid streams");
        });
        let cost = (ns[0] / jobs[0].1.len() as f64) / (ns[1] / jobs[1].1.len() as f64);
        println!("| {name} | {beside} | {cost:.2}× |");
    };

    for count in [5000, 600_000] {
        let (mesh, mut out) = (ball(count), contender::planes(Workload::Phong, count));
        let case = |workload| Case {
            workload,
            lights: 4,
            matrix: Matrix::Rigid,
            shininess: 32.0,
            seed: 1,
        };
        let draw = |workload| contender::ours(&case(workload), &mesh, backend);
        let mut draws = [draw(Workload::Interleaved)?, draw(Workload::Phong)?];
        let ns = clock::race(2, |who, turn| draws[who](&poses[turn % poses.len()], &mut out));
        println!("| {count} interleaved to RGBA8, 4 lights | planar | {:.2}× |", ns[0] / ns[1]);
    }

    let (small, large, huge) = (ball(5000), ball(1_000_000), ball(10_000_000));
    for mesh in [&small, &ball(40_000), &large] {
        let name = format!("{} on {} threads, 8 lights", mesh.len(), rayon::current_num_threads());
        compare(&name, "one thread", &poses, [(points(8)?, mesh, true), (points(8)?, mesh, false)]);
    }
    compare(
        "10000000, 8 lights",
        "1000000",
        &poses,
        [(points(8)?, &huge, false), (points(8)?, &large, false)],
    );

    // The terrain sways a little, so that it stays under its lights.
    let sways: Vec<_> = (0..256).map(|i| Mat4::from_rotation_z(0.02 * (i as f32).sin())).collect();
    for count in [5000, 100_000, 1_000_000] {
        let terrain = Mesh::generate(Form::Terrain, count, false);
        let jobs = [(grid(16, true)?, &terrain, false), (grid(2, false)?, &terrain, false)];
        compare(
            &format!("{count}, 256 ranged lights, about 4 at each vertex"),
            "4 lights at every vertex",
            &sways,
            jobs,
        );
    }
    let terrain = Mesh::generate(Form::Terrain, 5000, false);
    compare(
        "1024 unranged lights",
        "64",
        &sways,
        [(grid(32, false)?, &terrain, false), (grid(8, false)?, &terrain, false)],
    );

    for (name, planes, value) in [
        ("Denormal positions and normals", 0..6, 1e-40),
        ("NaN positions and normals", 0..6, f32::NAN),
        ("Zero normals", 3..6, 0.0),
        ("Normals of 1e-20", 3..6, 1e-20),
        ("Positions of 1e19", 0..3, 1e19),
        ("Positions and normals of 1e38", 0..6, 1e38),
    ] {
        // Every third vertex stays ordinary, so that no register can be skipped.
        let mut awkward = ball(5000);
        for plane in &mut awkward.planes[planes] {
            plane.iter_mut().enumerate().filter(|(i, _)| i % 3 != 0).for_each(|(_, x)| *x *= value);
        }
        compare(
            name,
            "ordinary ones",
            &poses,
            [(points(4)?, &awkward, false), (points(4)?, &small, false)],
        );
    }
    Ok(())
}

/// `side` × `side` lights just above the terrain. A ranged one covers four cells of the grid.
fn grid(side: usize, ranged: bool) -> Result<Shader, vertexlight::Error> {
    let cell = 2.0 / side as f32;
    let height = 0.5 * cell;
    let range = (4.0 * cell * cell / std::f32::consts::PI + height * height).sqrt();
    let attenuation = Attenuation::inverse_polynomial(1.0, 0.1, 0.05);
    let attenuation = if ranged { attenuation.with_range(range) } else { attenuation };
    let at = |index: usize| (index as f32 + 0.5) * cell - 1.0;
    let lights: Vec<_> = (0..side * side)
        .map(|i| Light::point([at(i % side), at(i / side), height], [0.2; 3], attenuation))
        .collect();
    let material = Material::phong([0.8; 3], [0.5; 3], 32.0);
    Shader::new(
        &Scene::new(&lights, Viewer::at([0.0, 1.0, 5.0])),
        &material,
        &vertexlight::IDENTITY,
    )
}
