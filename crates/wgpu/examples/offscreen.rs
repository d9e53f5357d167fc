//! Draws a coarse sphere off screen, lit per vertex on the left and per pixel on the right.
//!
//! `cargo run -p vertexlight-wgpu --example offscreen -- out.png`

use vertexlight::{Attenuation, IDENTITY, Light, Material, Scene, Shader, Viewer};
use vertexlight_wgpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use vertexlight_wgpu::wgpu::{self, BufferUsages, TextureUsages};
use vertexlight_wgpu::{Binder, Gpu, Interface, Program, read_back};

const SIDE: u32 = 384;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// The engine's own shader. On a unit sphere a position is its own normal.
const STAGES: &str = "
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) color: vec4f,
}

@vertex fn project(@location(0) point: vec3f) -> Varyings {
    return Varyings(vec4(0.9 * point.xy, 0.5, 1.0), point, vertexlight_front(VertexlightVertex(point, point)).color);
}

@fragment fn per_vertex(in: Varyings) -> @location(0) vec4f {
    return in.color;
}

@fragment fn per_pixel(in: Varyings) -> @location(0) vec4f {
    return vertexlight_front(VertexlightVertex(in.point, in.point)).color;
}";

/// The half that faces +z, as a list of triangles.
fn hemisphere() -> Vec<[f32; 3]> {
    let point = |ring: u8, step: u8| {
        let (out, around) =
            (f32::from(ring * 15).to_radians(), (f32::from(step) * 20.0).to_radians());
        [out.sin() * around.cos(), out.sin() * around.sin(), out.cos()]
    };
    let quad = |ring: u8, step: u8| {
        [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
            .map(|(r, s): (u8, u8)| point(ring + r, step + s))
    };
    (0..6).flat_map(|ring| (0..18).flat_map(move |step| quad(ring, step))).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Gpu { device, queue, .. } = Gpu::open(|most| most)?;
    let lights = [Light::point([-2.0, 2.0, 3.0], [9.0; 3], Attenuation::INVERSE_SQUARE)];
    let scene = Scene::new(&lights, Viewer::in_direction([0.0, 0.0, 1.0])).with_ambient([0.05; 3]);
    let shader =
        Shader::new(&scene, &Material::blinn_phong([0.1, 0.3, 0.8], [1.0; 3], 60.0), &IDENTITY)?;

    let program = Program::new(&shader, Interface::new(0, 0));
    let source = program.source() + STAGES;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let mut binder = Binder::new(&device, &queue, &program, wgpu::ShaderStages::VERTEX_FRAGMENT);
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(binder.layout())],
        ..Default::default()
    });

    let mesh = hemisphere();
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let vertices = buffer(bytemuck::cast_slice(&mesh), BufferUsages::VERTEX);
    let pixels = buffer(
        &vec![0; (2 * SIDE * SIDE * 4) as usize],
        BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
    );
    let size = wgpu::Extent3d { width: 2 * SIDE, height: SIDE, depth_or_array_layers: 1 };
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });

    let (mut encoder, view) = (
        device.create_command_encoder(&Default::default()),
        target.create_view(&Default::default()),
    );
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
        store: wgpu::StoreOp::Store,
    };
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    for (left, fragment) in [(0, "per_vertex"), (SIDE, "per_pixel")] {
        let layout = wgpu::VertexBufferLayout {
            array_stride: 12,
            step_mode: Default::default(),
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&pipeline_layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(layout)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        pass.set_pipeline(&pipeline);
        binder.bind(&mut pass, &shader)?;
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_viewport(left as f32, 0.0, SIDE as f32, SIDE as f32, 0.0, 1.0);
        pass.draw(0..mesh.len() as u32, 0..1);
    }
    drop(pass);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        size,
    );
    queue.submit([encoder.finish()]);

    let path = std::env::args().nth(1).unwrap_or("out.png".to_owned());
    Ok(image::save_buffer(
        path,
        &read_back::<u8>(&device, &queue, &pixels)?,
        size.width,
        size.height,
        image::ColorType::Rgba8,
    )?)
}
