//! The compute path beside a buffer copy of the same bytes, and beside one CPU core.

use std::time::Instant;

use vertexlight::{
    Attenuation, IDENTITY, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer,
};
use vertexlight_wgpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use vertexlight_wgpu::wgpu::{self, BufferUsages, CommandEncoder};
use vertexlight_wgpu::{Arrays, Buffers, Compute, Gpu, Strided};

/// Read and written per vertex: a position, a normal and a colour.
const BYTES: usize = 40;

/// The best of three, after one to warm up, in nanoseconds per vertex.
fn time(vertices: usize, mut work: impl FnMut()) -> f64 {
    let mut once = || {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9 / vertices as f64
    };
    (0..4).map(|_| once()).skip(1).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Gpu { device, queue, info, .. } = Gpu::open(|most| most)?;
    // Hardware needs enough work to hide a submission, and to outgrow its cache.
    let software = info.device_type == wgpu::DeviceType::Cpu;
    let (count, repeats) = if software { (100_000, 1) } else { (8_000_000, 10) };
    println!(
        "{}{}",
        info.name,
        if software { ": a software device, so these are no GPU's times" } else { "" }
    );

    let normals: Vec<[f32; 3]> =
        (0..count).map(|i| [0.3 * (i as f32).sin(), 0.3 * (i as f32 * 0.37).cos(), 1.0]).collect();
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let buffer = |contents: &[u8]| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let [positions_buffer, normals_buffer] =
        [(); 2].map(|()| buffer(bytemuck::cast_slice(&normals)));
    let [colors_buffer, copy] = [(); 2].map(|()| buffer(&vec![0; count * BYTES / 2]));
    let on_device = |record: &mut dyn FnMut(&mut CommandEncoder)| {
        time(count * repeats, || {
            let mut encoder = device.create_command_encoder(&Default::default());
            (0..repeats).for_each(|_| record(&mut encoder));
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely()).expect("the device answers");
        })
    };
    let copying = on_device(&mut |encoder| {
        encoder.copy_buffer_to_buffer(&colors_buffer, 0, &copy, 0, copy.size())
    });

    println!(
        "| Lights | Compute, ns a vertex | With transfers | One CPU core | Of the copy's speed | Times the CPU |\n|--:|--:|--:|--:|--:|--:|"
    );
    let (mut compute, mut colors) = (Compute::new(&device), vec![[0.0; 4]; count]);
    for light_count in [1, 8, 256] {
        let light = |i: u16| {
            Light::point(
                [f32::from(i).sin(), f32::from(i).cos(), 4.0],
                [0.1; 3],
                Attenuation::INVERSE_SQUARE,
            )
        };
        let lights: Vec<_> = (0..light_count).map(light).collect();
        let shader = Shader::new(
            &Scene::new(&lights, Viewer::at([0.0, 0.0, 6.0])),
            &Material::phong([0.8; 3], [0.5; 3], 20.0),
            &IDENTITY,
        )?;
        let buffers = Buffers::new(
            Strided::new(&positions_buffer, 0, 12),
            Strided::new(&normals_buffer, 0, 12),
            Strided::new(&colors_buffer, 0, 16),
        );
        let resident = on_device(&mut |encoder| {
            compute.record(encoder, &shader, count, &buffers).expect("valid buffers")
        });

        let mut returned = Vec::new();
        let transferred = time(count, || {
            returned = compute
                .shade(&queue, &shader, &Arrays::new(&normals, &normals))
                .expect("valid arrays")
                .color
        });
        let vertices = Vertices::new(Input::packed(&normals), Input::packed(&normals));
        let cpu = time(count, || {
            shader.shade(vertices, Output::packed4(&mut colors)).expect("valid streams")
        });
        assert!(
            returned
                .as_flattened()
                .iter()
                .zip(colors.as_flattened())
                .all(|(a, b)| (a - b).abs() < 2e-3),
            "the GPU and the CPU disagree"
        );
        println!(
            "| {light_count} | {resident:.3} | {transferred:.3} | {cpu:.3} | {:.0}% | {:.2}× |",
            100.0 * copying / resident,
            cpu / resident
        );
    }
    Ok(())
}
