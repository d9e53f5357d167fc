//! Small draws with new state each time, against the scalar loops that they replace.

use std::hint::black_box;

use anyhow::{Result, ensure};
use glam::{Mat4, Vec3A};
use vertexlight::{
    Attenuation, Backend, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer,
};

use crate::case::{Described, Matrix, RawScene, Workload};
use crate::mesh::{Form, Mesh};
use crate::{clock, scalar};

/// Packed positions and normals.
struct Packed(Vec<[f32; 3]>, Vec<[f32; 3]>);

type Draw<'a> = &'a mut dyn FnMut(&Mat4, &Packed, &mut [[u8; 4]]);

pub fn run(backend: Backend) -> Result<()> {
    let raw = RawScene::new(2, 32.0, 1);
    println!("\n## {}: a whole draw, Blinn, two point lights, packed to RGBA8", backend.name());
    compare(
        &[16, 64, 1000],
        &mut |model, mesh, out| {
            let raw = black_box(&raw);
            let light = |i: usize| {
                let ([x, y, z, _], [constant, linear, quadratic]) =
                    (raw.lights[i].position, raw.lights[i].attenuation);
                Light::point(
                    [x, y, z],
                    raw.lights[i].color,
                    Attenuation::inverse_polynomial(constant, linear, quadratic),
                )
            };
            let lights = [light(0), light(1)];
            let scene = Scene::new(&lights, Viewer::at(raw.eye)).with_ambient([0.1; 3]);
            let material =
                Material::blinn_phong(raw.front.diffuse, raw.front.specular, raw.shininess);
            let mut shader =
                Shader::new(&scene, &material, &model.to_cols_array_2d()).expect("a valid scene");
            shader.set_backend(backend);
            let vertices = Vertices::new(Input::packed(&mesh.0), Input::packed(&mesh.1));
            shader.shade(vertices, Output::rgba8(out)).expect("valid streams");
        },
        &mut |model, mesh, out| {
            let (raw, normal_matrix) = (black_box(&raw), scalar::normal_matrix(model));
            for ((&position, &normal), color) in mesh.0.iter().zip(&mesh.1).zip(out) {
                let (p, n) = (
                    model.transform_point3a(position.into()),
                    (normal_matrix * Vec3A::from(normal)).normalize(),
                );
                *color = scalar::rgba8(scalar::light(Workload::Blinn, raw, p, n, Vec3A::ONE)[0]);
            }
        },
    )?;

    let mut raw = RawScene::new(0, 32.0, 1);
    raw.front.specular = [0.0; 3];
    let mut shader = Described::new(&raw, Workload::Phong).shader()?.with_backend(backend);
    shader.set_material(&Material::lambert(raw.front.diffuse))?;
    let towards = Vec3A::from_slice(&raw.lights[0].position);
    let (ambient, diffuse) = (
        Vec3A::from(raw.front.ambient),
        Vec3A::from(raw.front.diffuse) * Vec3A::from(raw.lights[0].color),
    );
    println!(
        "\n## {}: a new matrix, Lambert, one directional light, packed to RGBA8",
        backend.name()
    );
    compare(
        &[4, 8, 16, 24, 32, 48, 64, 128, 1000],
        &mut |model, mesh, out| {
            shader.set_model(&model.to_cols_array_2d()).expect("a valid matrix");
            shader
                .shade(Vertices::from_normals(Input::packed(&mesh.1)), Output::rgba8(out))
                .expect("valid streams");
        },
        // It trusts the matrix to be rigid and the normals to be unit, and caches the direction.
        &mut |model, mesh, out| {
            let towards = model.transpose().transform_vector3a(towards);
            for (&normal, color) in mesh.1.iter().zip(out) {
                *color = scalar::rgba8(ambient + diffuse * towards.dot(normal.into()).max(0.0));
            }
        },
    )
}

fn compare<'a>(counts: &[usize], ours: Draw<'a>, theirs: Draw<'a>) -> Result<()> {
    println!("\n| Vertices | Ours, ns a draw | glam | Lead |\n|--:|--:|--:|--:|");
    let (poses, draws) = (Matrix::Rigid.poses(), [ours, theirs]);
    for &count in counts {
        let mesh = Mesh::generate(Form::Ball, count, false);
        let packed = |attribute| (0..count).map(|i| mesh.get(attribute, i).into()).collect();
        let (mesh, mut out) =
            (Packed(packed(0), packed(1)), [vec![[0; 4]; count], vec![[0; 4]; count]]);
        let ns = clock::race(2, |who, turn| {
            draws[who](&poses[turn % poses.len()], &mesh, &mut out[who])
        });
        (0..2).for_each(|who| draws[who](&poses[0], &mesh, &mut out[who]));
        let agree = out[0]
            .as_flattened()
            .iter()
            .zip(out[1].as_flattened())
            .all(|(a, b)| a.abs_diff(*b) <= 1);
        ensure!(agree, "the two draws of {count} vertices disagree");
        println!("| {count} | {:.0} | {:.0} | {:.2}× |", ns[0], ns[1], ns[1] / ns[0]);
    }
    Ok(())
}
