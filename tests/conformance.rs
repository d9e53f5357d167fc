//! The reference and every backend, against what Mesa and Wine computed.

use vertexlight::{Input, Output, Transform, reference};
use vertexlight_testkit::{Engine, backends, conformance};

#[test]
fn unity_vertex_phong() {
    conformance::run("unity_vertex_phong", &Engine::all());
}

#[test]
fn opengl() {
    conformance::run("opengl", &Engine::all());
}

#[test]
fn direct3d9() {
    conformance::run("direct3d9", &Engine::all());
}

#[test]
fn opengl_unnormalized() {
    conformance::run("opengl_unnormalized", &Engine::all());
}

#[test]
fn opengl_rescaled() {
    conformance::run("opengl_rescaled", &Engine::all());
}

#[test]
fn opengl_view() {
    conformance::run("opengl_view", &Engine::all());
}

#[test]
fn direct3d9_view() {
    conformance::run("direct3d9_view", &Engine::all());
}

#[test]
fn opengl_clip_positions() {
    conformance::opengl_clip_positions();
}

#[test]
fn direct3d9_windows_and_fog() {
    conformance::direct3d9_windows_and_fog();
}

#[test]
fn unity_clip_positions() {
    conformance::clip_positions("reference", |mvp, positions| {
        positions
            .iter()
            .map(|&position| reference::clip_position(mvp, position).map(|c| c as f32))
            .collect()
    });
    for backend in backends() {
        conformance::clip_positions(backend.name(), |mvp, positions| {
            let mut clip = vec![[0.0; 4]; positions.len()];
            let transform = Transform::clip_positions(mvp).unwrap().with_backend(backend);
            transform.apply(Input::packed(positions), Output::packed4(&mut clip)).unwrap();
            clip
        });
    }
}
