//! The scalar glam loop that an engine would otherwise have.

use glam::{Mat3A, Mat4, Vec3, Vec3A};

use crate::case::{RawScene, Workload};
use crate::contender::Planes;
use crate::mesh::Mesh;

pub fn shade(workload: Workload, scene: &RawScene, model: &Mat4, mesh: &Mesh, out: &mut Planes) {
    // Each arm is compiled for its own workload.
    match workload {
        Workload::Phong => each_vertex(Workload::Phong, scene, model, mesh, out),
        Workload::Blinn => each_vertex(Workload::Blinn, scene, model, mesh, out),
        Workload::Spot => each_vertex(Workload::Spot, scene, model, mesh, out),
        Workload::Colors => each_vertex(Workload::Colors, scene, model, mesh, out),
        Workload::TwoSided => each_vertex(Workload::TwoSided, scene, model, mesh, out),
        Workload::Interleaved => each_vertex(Workload::Interleaved, scene, model, mesh, out),
        Workload::Normals => each_vertex(Workload::Normals, scene, model, mesh, out),
        Workload::Clip => each_vertex(Workload::Clip, scene, model, mesh, out),
    }
}

#[inline(always)]
fn each_vertex(workload: Workload, scene: &RawScene, model: &Mat4, mesh: &Mesh, out: &mut Planes) {
    let normal_matrix = normal_matrix(model);
    for (i, vertex) in mesh.interleaved.iter().enumerate() {
        let (position, normal) =
            (Vec3A::from_slice(&vertex[..3]), Vec3A::from_slice(&vertex[3..6]));
        let (p, n) = (model.transform_point3a(position), (normal_matrix * normal).normalize());
        let tint = if workload == Workload::Colors { mesh.get(2, i) } else { Vec3::ONE };
        let mut write = |first: usize, values: &[f32]| {
            out[first..].iter_mut().zip(values).for_each(|(plane, &value)| plane[i] = value);
        };
        match workload {
            Workload::Normals => write(0, &n.to_array()),
            Workload::Clip => write(0, &(*model * position.extend(1.0)).to_array()),
            _ => {
                let [front, back] = light(workload, scene, p, n, tint.into());
                if workload == Workload::Interleaved {
                    write(0, &[bytemuck::cast(rgba8(front))]);
                } else {
                    write(0, &front.to_array());
                }
                if workload == Workload::TwoSided {
                    write(3, &back.to_array());
                }
            }
        }
    }
}

#[inline(always)]
pub fn normal_matrix(model: &Mat4) -> Mat3A {
    Mat3A::from_mat4(*model).inverse().transpose()
}

#[inline(always)]
pub fn rgba8(color: Vec3A) -> [u8; 4] {
    let [r, g, b] = (color.clamp(Vec3A::ZERO, Vec3A::ONE) * 255.0 + 0.5).to_array();
    [r as u8, g as u8, b as u8, 255]
}

/// The front colour, and for a two-sided workload the back.
#[inline(always)]
pub fn light(workload: Workload, scene: &RawScene, p: Vec3A, n: Vec3A, tint: Vec3A) -> [Vec3A; 2] {
    let v = (Vec3A::from(scene.eye) - p).normalize();
    let (mut front, mut back) =
        (Vec3A::from(scene.front.ambient) * tint, Vec3A::from(scene.back.ambient));
    for light in scene.lights() {
        let (mut l, mut attenuation) = (Vec3A::from_slice(&light.position), 1.0);
        if light.position[3] != 0.0 {
            let (d, [constant, linear, quadratic]) = ((l - p).length(), light.attenuation);
            (l, attenuation) = ((l - p) / d, 1.0 / (constant + d * (linear + d * quadratic)));
        }
        if workload == Workload::Spot {
            let ramp =
                (-l.dot(light.axis.into()) - light.cos_outer) / (light.cos_inner - light.cos_outer);
            if ramp <= 0.0 {
                continue;
            }
            attenuation *= ramp.min(1.0).powi(2);
        }
        let n_dot_l = n.dot(l);
        if n_dot_l < 0.0 && workload != Workload::TwoSided {
            continue;
        }
        let base = if workload == Workload::Blinn {
            n.dot((l + v).normalize())
        } else {
            (2.0 * n_dot_l * n - l).dot(v)
        };
        let highlight = if base > 0.0 { base.powf(scene.shininess) } else { 0.0 };
        let (side, sum) =
            if n_dot_l < 0.0 { (&scene.back, &mut back) } else { (&scene.front, &mut front) };
        let reflected = Vec3A::from(side.diffuse) * tint * n_dot_l.abs()
            + Vec3A::from(side.specular) * highlight;
        *sum += Vec3A::from(light.color) * reflected * attenuation;
    }
    [front, back]
}
