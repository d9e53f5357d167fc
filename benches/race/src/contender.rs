//! Everyone in a race behind one signature, and the check that they agree.

use anyhow::{Result, bail};
use glam::Mat4;
use libloading::Library;
use vertexlight::reference::{self, Side, Vertex};
use vertexlight::{Backend, Format, Input, Output, Outputs, Shader, Transform, Vertices};

use crate::case::{Case, Described, RawScene, Workload};
use crate::mesh::Mesh;
use crate::scalar;

/// `dst` of `rivals/scene.h`.
pub type Planes = [Vec<f32>; 6];

/// One draw: take a new model matrix, and light the mesh.
pub type Draw<'a> = Box<dyn FnMut(&Mat4, &mut Planes) + 'a>;

pub fn planes(workload: Workload, len: usize) -> Planes {
    std::array::from_fn(|plane| {
        vec![f32::NAN; if plane < workload.planes_written() { len } else { 0 }]
    })
}

pub fn ours<'a>(case: &Case, mesh: &'a Mesh, backend: Backend) -> Result<Draw<'a>> {
    let workload = case.workload;
    let mut shader = Described::new(&case.scene(), workload).shader()?.with_backend(backend);
    Ok(Box::new(move |model, out| {
        draw(workload, &mut shader, &model.to_cols_array_2d(), mesh, out)
            .expect("the race's draws are valid");
    }))
}

fn draw(
    workload: Workload,
    shader: &mut Shader,
    model: &[[f32; 4]; 4],
    mesh: &Mesh,
    [r, g, b, back_r, back_g, back_b]: &mut Planes,
) -> Result<(), vertexlight::Error> {
    let planar = || Vertices::new(mesh.input(0), mesh.input(1));
    if !workload.is_transform() {
        shader.set_model(model)?;
    }
    match workload {
        Workload::Normals => Transform::normals(model)?
            .with_backend(shader.backend())
            .apply(mesh.input(1), Output::planar(r, g, b)),
        Workload::Clip => {
            let transform = Transform::clip_positions(model)?.with_backend(shader.backend());
            transform.apply(mesh.input(0), Output::planar4(r, g, b, back_r))
        }
        Workload::Interleaved => {
            let field = |offset| Input::strided(&mesh.interleaved, Format::F32x3.at(offset));
            shader.shade(
                Vertices::new(field(0), field(12)),
                Output::rgba8(bytemuck::cast_slice_mut(r)),
            )
        }
        Workload::TwoSided => shader.shade(
            planar(),
            Outputs::new(Output::planar(r, g, b)).with_back(Output::planar(back_r, back_g, back_b)),
        ),
        Workload::Colors => {
            shader.shade(planar().with_colors(mesh.input(2)), Output::planar(r, g, b))
        }
        _ => shader.shade(planar(), Output::planar(r, g, b)),
    }
}

pub fn native<'a>(case: &Case, mesh: &'a Mesh, library: &'a Library) -> Result<Draw<'a>> {
    type Shade = unsafe extern "C" fn(*const RawScene, i32, *const *const f32, *const *mut f32);
    let (mut scene, workload) = (case.scene(), case.workload);
    // SAFETY: `rivals/scene.h` and `rivals/ours.c` give them these signatures. Only our own C
    // contender is prepared: any other takes the scene with each call.
    let (shade, is_ours) = unsafe {
        let prepare = library.get::<unsafe extern "C" fn(*const RawScene)>(b"prepare");
        (*library.get::<Shade>(b"shade")?, prepare.map(|prepare| prepare(&scene)).is_ok())
    };
    let mut src = mesh.planes.each_ref().map(|plane| plane.as_ptr());
    if workload == Workload::Interleaved {
        src[0] = mesh.interleaved.as_ptr().cast();
    }
    Ok(Box::new(move |model, out| {
        if is_ours {
            scene.model = model.to_cols_array_2d();
        } else {
            scene.set_model(model);
        }
        assert!(out[workload.planes_written() - 1].len() == mesh.len());
        let dst = out.each_mut().map(|plane| plane.as_mut_ptr());
        // SAFETY: the planes that the workload uses have one element per vertex.
        unsafe { shade(&scene, mesh.len() as i32, src.as_ptr(), dst.as_ptr()) }
    }))
}

pub fn glam<'a>(case: &Case, mesh: &'a Mesh) -> Draw<'a> {
    let (scene, workload) = (case.scene(), case.workload);
    Box::new(move |model, out| scalar::shade(workload, &scene, model, mesh, out))
}

/// Checks `out` against the f64 reference, to `slack` times our contract's bound: at a thousand
/// vertices spread over the mesh, at the last, and wherever it differs from `agreed`.
pub fn check(
    case: &Case,
    mesh: &Mesh,
    model: &Mat4,
    out: &Planes,
    agreed: &Planes,
    slack: f64,
) -> Result<()> {
    let described = Described::new(&case.scene(), case.workload);
    let (reference, matrix) = (described.reference(model)?, model.to_cols_array_2d());
    let channels = |planes: &Planes, i: usize| -> [f32; 6] {
        std::array::from_fn(|channel| match case.workload {
            Workload::Interleaved => f32::from(planes[0][i].to_ne_bytes()[channel % 3]) / 255.0,
            _ => planes[channel].get(i).copied().unwrap_or(0.0),
        })
    };
    for i in 0..mesh.len() {
        let found = channels(out, i);
        let same = found.iter().zip(channels(agreed, i)).all(|(a, b)| (a - b).abs() <= 4e-4);
        if same && i % mesh.len().div_ceil(1000) != 0 && i + 1 != mesh.len() {
            continue;
        }
        let mut vertex = Vertex::new(mesh.get(0, i).into(), mesh.get(1, i).into());
        vertex.colors[0] =
            (case.workload == Workload::Colors).then(|| mesh.get(2, i).extend(1.0).into());
        let off = |expected: &[f64]| {
            expected.iter().zip(found).map(|(e, f)| (e - f64::from(f)).abs()).sum::<f64>() / 1e-5
        };
        let mut front = reference.envelope(&vertex, Side::Front);
        let error = match case.workload {
            Workload::Normals => off(&reference::transform_normal(&matrix, vertex.normal)),
            Workload::Clip => off(&reference::clip_position(&matrix, vertex.position)),
            Workload::TwoSided => front
                .error(&found[..3], &[])
                .max(reference.envelope(&vertex, Side::Back).error(&found[3..], &[])),
            Workload::Interleaved => {
                front.low.color = front.low.color.map(|c| c.min(1.0) - 0.5 / 255.0);
                front.high.color = front.high.color.map(|c| c + 0.5 / 255.0);
                front.error(&found[..3], &[])
            }
            _ => front.error(&found[..3], &[]),
        };
        if error.is_nan() || error > slack {
            bail!("vertex {i} is {error:.1} times the bound from the reference: {found:?}");
        }
    }
    Ok(())
}
