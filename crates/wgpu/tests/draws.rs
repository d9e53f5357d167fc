//! The generated shader in the vertex stage of a render pass, with several draws in one submit.

use vertexlight::{Attenuation, Light, Material, Shader};
use vertexlight_testkit::Case;
use vertexlight_wgpu::wgpu::{self, BufferUsages, Limits, RenderPass, TextureUsages};
use vertexlight_wgpu::{Binder, Gpu, Interface, Parameters, Program, read_back};

const WIDTH: u32 = 256;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Vertex `i` is at the origin and faces +z, and becomes pixel `i`.
const STAGES: &str = "
struct Varyings { @builtin(position) clip: vec4f, @location(0) color: vec4f }

@vertex fn light(@builtin(vertex_index) index: u32) -> Varyings {
    let lit = vertexlight_front(VertexlightVertex(vec3(0.0), vec3(0.0, 0.0, 1.0)));
    return Varyings(vec4((f32(index) + 0.5) / 128.0 - 1.0, 0.0, 0.5, 1.0), lit.color);
}

@fragment fn paint(in: Varyings) -> @location(0) vec4f { return in.color; }";

fn open(limits: Limits) -> Gpu {
    Gpu::open(|_| limits).unwrap_or_else(|error| panic!("{error}"))
}

/// Lights that add up to white.
fn shader(lights: usize, color: [f32; 3]) -> Shader {
    let light = Light::directional_from([0.0, 0.0, 1.0], [1.0 / lights as f32; 3]);
    Case::new(&vec![light; lights], Material::lambert(color)).shader().unwrap()
}

/// The row of pixels that `record` draws, in one pass and one submit.
fn draw(
    Gpu { device, queue, .. }: &Gpu,
    program: &Program,
    layout: Option<&wgpu::BindGroupLayout>,
    record: impl FnOnce(&mut RenderPass<'_>, &wgpu::RenderPipeline),
) -> Vec<[u8; 4]> {
    let source = wgpu::ShaderSource::Wgsl((program.source() + STAGES).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = layout.map(|group| {
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(group)],
            ..Default::default()
        })
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: layout.as_ref(),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let size = wgpu::Extent3d { width: WIDTH, ..Default::default() };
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
    let usage = BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    let pixels = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * WIDTH).into(),
        usage,
        mapped_at_creation: false,
    });

    let (mut encoder, view) = (
        device.create_command_encoder(&Default::default()),
        target.create_view(&Default::default()),
    );
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    record(&mut pass, &pipeline);
    drop(pass);
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout: Default::default() },
        size,
    );
    queue.submit([encoder.finish()]);
    read_back(device, queue, &pixels).unwrap()
}

/// One draw for each shader.
fn draw_each(gpu: &Gpu, interface: Interface, shaders: &[Shader]) -> Vec<[u8; 4]> {
    let program = Program::new(&shaders[0], interface);
    let mut binder = Binder::new(&gpu.device, &gpu.queue, &program, wgpu::ShaderStages::VERTEX);
    let pixels = draw(gpu, &program, Some(&binder.layout().clone()), |pass, _| {
        for (index, shader) in (0..).zip(shaders) {
            binder.bind(pass, shader).unwrap();
            pass.draw(index..index + 1, 0..1);
        }
    });
    pixels[..shaders.len()].to_vec()
}

#[test]
fn two_draws_before_one_submit() {
    let shaders = [shader(1, [1.0, 0.0, 0.0]), shader(1, [0.0, 0.0, 1.0])];
    assert_eq!(draw_each(&open(Limits::default()), Interface::new(0, 0), &shaders), [RED, BLUE]);
}

#[test]
fn many_draws_whose_lights_outgrow_their_buffer_and_under_webgl2_limits() {
    let shaders =
        Vec::from_iter((0..200).map(|i| shader(1 + i / 50 * 2 % 5, [i as f32 / 255.0, 0.0, 0.0])));
    let expected = Vec::from_iter((0..200).map(|red| [red, 0, 0, 255]));
    let (plain, webgl2) = (Interface::new(0, 0), Limits::downlevel_webgl2_defaults());
    assert_eq!(webgl2.max_storage_buffers_per_shader_stage, 0);
    assert_eq!(draw_each(&open(Limits::default()), plain, &shaders), expected);
    assert_eq!(draw_each(&open(webgl2), plain.with_uniform_lights(8), &shaders), expected);
}

#[test]
fn values_that_do_not_fit_are_refused_or_magenta() {
    let (gpu, white) = (open(Limits::default()), [1.0; 3]);
    let lamp = Case::new(
        &[Light::point([0.0, 0.0, 1.0], white, Attenuation::NONE)],
        Material::lambert(white),
    )
    .shader()
    .unwrap();
    let shiny =
        Case::new(&[Light::directional_from(white, white)], Material::phong(white, white, 2.0))
            .shader()
            .unwrap();
    let program = Program::new(&shader(1, white), Interface::new(0, 0).with_uniform_lights(2));
    let mut binder = Binder::new(&gpu.device, &gpu.queue, &program, wgpu::ShaderStages::VERTEX);
    for (shader, reason) in [
        (&lamp, "it has another kind of light"),
        (&shiny, "its material has other options"),
        (&shader(3, white), "it has more lights than the uniform buffer holds"),
    ] {
        assert_eq!(
            binder.push(shader).unwrap_err().to_string(),
            format!("the shader needs a new WGSL program: {reason}")
        );
    }

    // A buffer of the engine's own gets no such check, so the GPU shows the mistake.
    let program = Program::new(&shader(1, white), Interface::new(0, 0));
    let pixels = draw(&gpu, &program, None, |pass, pipeline| {
        for (index, shader) in (0..).zip([&shader(2, [1.0, 0.0, 0.0]), &lamp, &shiny]) {
            let parameters = Parameters::new(&gpu.device, shader).unwrap();
            let entries = &[wgpu::BindGroupEntry {
                binding: 0,
                resource: parameters.buffer().as_entire_binding(),
            }];
            let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries,
            });
            pass.set_bind_group(0, &group, &[]);
            pass.draw(index..index + 1, 0..1);
        }
    });
    assert_eq!(pixels[..3], [RED, [255, 0, 255, 255], [255, 0, 255, 255]]);
}
