//! Vertices per second by backend, model, light count, size and option.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use vertexlight::{
    Attenuation, Backend, ColorSource, Cone, Facing, Format, Harmonics, IDENTITY, Input, Light,
    Material, Normals, Output, Outputs, Scene, Shader, Term, Transform, VertexBuffer, Viewer,
};
use vertexlight_testkit::{Case, Dice};

const WHITE: [f32; 3] = [1.0; 3];
const FADE: Attenuation = Attenuation::inverse_polynomial(1.0, 0.1, 0.05);

/// A spiral over the unit sphere.
fn sphere(len: usize) -> VertexBuffer {
    let vertex = |i: usize| {
        let down = std::f32::consts::PI * (i as f32 + 0.5) / len as f32;
        let around = 2.0 * down * (len as f32).sqrt();
        let point = [down.sin() * around.cos(), down.cos(), down.sin() * around.sin()];
        (point, point)
    };
    (0..len).map(vertex).collect()
}

/// A new pose for each call, or the branch predictor would learn which lights are skipped.
fn poses() -> impl Iterator<Item = [[f32; 4]; 4]> {
    let pose = |step: u16| {
        let (sin, cos) = f32::from(step).sin_cos();
        [[cos, sin, 0.0, 0.0], [-sin, cos, 0.0, 0.0], IDENTITY[2], IDENTITY[3]]
    };
    Vec::from_iter((0..256).map(pose)).into_iter().cycle()
}

fn points(count: usize, attenuation: Attenuation) -> Vec<Light> {
    let at = |i: usize| [2.4, 1.7, 0.9].map(|rate| 3.0 * (rate * i as f32 + 1.0).sin());
    (0..count).map(|i| Light::point(at(i), WHITE, attenuation)).collect()
}

/// Extra streams and outputs of a call.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Colors,
    Surface,
    Occlusion,
    Specular,
    Back,
    Accumulation,
    Rgba8,
    Srgb,
}

fn bench(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    shader: &Shader,
    len: usize,
    extras: &[Extra],
) {
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(len as u64));
    let (mesh, colors, mut bytes) = (sphere(len), vec![[200_u8; 4]; len], vec![[0; 4]; len]);
    let mut planes = [(); 3].map(|()| [(); 3].map(|()| vec![0.0; len]));
    let has = |extra| extras.contains(&extra);
    let mut vertices = mesh.vertices();
    vertices =
        if has(Extra::Colors) { vertices.with_colors(Input::rgba8(&colors)) } else { vertices };
    vertices =
        if has(Extra::Surface) { vertices.with_surface(Input::rgba8(&colors)) } else { vertices };
    let factors = vec![0.5_f32; len];
    vertices = if has(Extra::Occlusion) {
        vertices.with_occlusion(Input::strided(&factors, Format::F32.at(0)))
    } else {
        vertices
    };
    for backend in Backend::available() {
        let (mut shader, mut poses) = (shader.clone().with_backend(backend), poses());
        group.bench_function(BenchmarkId::new(backend.name(), name), |bencher| {
            bencher.iter(|| {
                let [mut color, specular, back] =
                    planes.each_mut().map(|[r, g, b]| Output::planar(r, g, b));
                color = if has(Extra::Rgba8) { Output::rgba8(&mut bytes) } else { color };
                color = if has(Extra::Srgb) { color.with_srgb() } else { color };
                let mut outputs = Outputs::new(if has(Extra::Accumulation) {
                    color.with_accumulation()
                } else {
                    color
                });
                outputs =
                    if has(Extra::Specular) { outputs.with_specular(specular) } else { outputs };
                outputs = if has(Extra::Back) { outputs.with_back(back) } else { outputs };
                shader
                    .set_model(&poses.next().unwrap())
                    .and(shader.shade(vertices, outputs))
                    .unwrap();
            });
        });
    }
}

fn scene(lights: &[Light]) -> Scene<'_> {
    Scene::new(lights, Viewer::at([0.0, 1.0, 5.0]))
}

fn models(criterion: &mut Criterion) {
    let models = [
        ("lambert", Material::lambert(WHITE)),
        ("phong", Material::phong(WHITE, WHITE, 20.0)),
        ("blinn", Material::blinn_phong(WHITE, WHITE, 20.0)),
    ];
    let rigs = [("1 directional".to_owned(), vec![Light::directional_from(WHITE, WHITE)])];
    let rigs: Vec<_> = rigs
        .into_iter()
        .chain([1, 4, 8].map(|count| (format!("{count} point"), points(count, FADE))))
        .collect();
    for (model, material) in models {
        for ((rig, lights), len) in
            rigs.iter().flat_map(|rig| [64, 5000, 600_000].map(|len| (rig, len)))
        {
            let shader = Shader::new(&scene(lights), &material, &IDENTITY).unwrap();
            bench(criterion, model, &format!("{rig}/{len}"), &shader, len, &[]);
        }
    }
}

fn options(criterion: &mut Criterion) {
    let (lights, phong) = (points(4, FADE), Material::phong(WHITE, WHITE, 20.0));
    let mut run = |name: &str, scene: Scene<'_>, material: Material, extras: &[Extra]| {
        bench(
            criterion,
            "options",
            name,
            &Shader::new(&scene, &material, &IDENTITY).unwrap(),
            5000,
            extras,
        );
    };
    let each = |change: &dyn Fn(Light) -> Light| Vec::from_iter(lights.iter().copied().map(change));
    let spots = |cone| each(&|light| light.with_cone([0.0, -1.0, 0.0], cone));
    let rigs = [
        ("none", lights.clone()),
        ("opengl cone", spots(Cone::opengl_half_degrees(80.0, 7.0))),
        ("direct3d cone", spots(Cone::direct3d_full_radians(1.0, 2.8, 1.5))),
        ("unity cone", spots(Cone::unity_light_atten(0.1, 2.0))),
        ("gltf cone", spots(Cone::gltf_half_radians(0.5, 1.4))),
        ("range", points(4, FADE.with_range(4.0))),
        ("smooth range", points(4, FADE.with_smooth_range(4.0))),
        ("cap", points(4, FADE.with_cap(0.5))),
        ("light colors", each(&|light| light.with_ambient([0.1; 3]).with_specular([0.5; 3]))),
    ];
    rigs.iter().for_each(|(name, lights)| run(name, scene(lights), phong, &[]));

    let plain = scene(&lights);
    run("clamp", plain.with_clamp(true), phong, &[]);
    run("rescaled normals", plain.with_normals(Normals::Rescaled), phong, &[]);
    run(
        "unchanged normals, capped",
        plain.with_normals(Normals::Unchanged).with_diffuse_cap(true),
        phong,
        &[],
    );
    run(
        "harmonics",
        plain.with_harmonics(Harmonics::sky_and_ground(WHITE, WHITE, [0.1; 3])),
        phong,
        &[],
    );
    run("any facing", plain, phong.with_facing(Facing::Any), &[]);
    run("0^0", plain, Material::phong(WHITE, WHITE, 0.0).with_zero_to_the_zero_as_one(true), &[]);
    run(
        "vertex colors",
        plain,
        phong.with_source(Term::Diffuse, ColorSource::Colors),
        &[Extra::Colors],
    );
    let extras = [
        ("surface", Extra::Surface),
        ("occlusion", Extra::Occlusion),
        ("separate specular", Extra::Specular),
        ("two sides", Extra::Back),
        ("accumulation", Extra::Accumulation),
        ("rgba8", Extra::Rgba8),
        ("srgb", Extra::Srgb),
    ];
    extras.into_iter().for_each(|(name, extra)| run(name, plain, phong, &[extra]));
}

/// The property tests' generator, from fixed seeds. It also tries normal matrices and back materials.
fn combinations(criterion: &mut Criterion) {
    for seed in 1..=8_u64 {
        let step =
            |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        let bytes: Vec<_> = std::iter::successors(Some(seed), step)
            .skip(2)
            .take(3000)
            .map(|state| (state >> 56) as u8)
            .collect();
        let dice = &mut Dice::new(&bytes);
        let extras = [
            Extra::Colors,
            Extra::Surface,
            Extra::Occlusion,
            Extra::Specular,
            Extra::Back,
            Extra::Rgba8,
        ];
        let (extras, case): (Vec<_>, _) =
            (extras.into_iter().filter(|_| dice.one_in(3)).collect(), Case::generate(dice));
        let name = format!("seed {seed}, {} lights", case.lights.len());
        bench(criterion, "combinations", &name, &case.shader().unwrap(), 5000, &extras);
    }
}

fn transforms(criterion: &mut Criterion) {
    let (mesh, mut planes) = (sphere(5000), [(); 4].map(|()| vec![0.0; 5000]));
    let mut group = criterion.benchmark_group("transform");
    group.throughput(Throughput::Elements(5000));
    for backend in Backend::available() {
        for (name, transform) in [
            ("normals", Transform::normals(&IDENTITY)),
            ("clip", Transform::clip_positions(&IDENTITY)),
        ] {
            let (transform, [x, y, z, w]) = (transform.unwrap().with_backend(backend), &mut planes);
            group.bench_function(BenchmarkId::new(backend.name(), name), |bencher| {
                bencher
                    .iter(|| transform.apply(mesh.normals(), Output::planar4(x, y, z, w)).unwrap());
            });
        }
    }
}

fn main() {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600));
    let mut criterion = quick.sample_size(20).configure_from_args();
    for benches in [models, options, combinations, transforms] {
        benches(&mut criterion);
    }
    criterion.final_summary();
}
