//! The generated shader on a real wgpu device. Without an adapter these fail, and say what to install.

use std::io::Write;
use std::sync::{LazyLock, Mutex};

use vertexlight::{Attenuation, Light, Material, Stream};
use vertexlight_testkit::{Case, Dice, Engine, Shaded, checks, conformance, for_all};
use vertexlight_wgpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use vertexlight_wgpu::wgpu::{self, BufferUsages, Limits};
use vertexlight_wgpu::{Arrays, Buffers, Compute, Gpu, Interface, Program, Strided, read_back};

fn open(limits: impl FnOnce(Limits) -> Limits) -> Gpu {
    Gpu::open(limits).unwrap_or_else(|error| panic!("{error}"))
}

fn engine() -> Engine {
    static SHARED: LazyLock<Mutex<(Gpu, Compute)>> = LazyLock::new(|| {
        let gpu = open(|most| most);
        // Past the test harness's capture.
        let mut stderr = std::io::stderr();
        writeln!(stderr, "device under test: {}", gpu.info.name).unwrap();
        let compute = Compute::new(&gpu.device);
        Mutex::new((gpu, compute))
    });
    Engine::new("gpu", |case| {
        let (positions, normals): (Vec<_>, Vec<_>) =
            case.vertices.iter().map(|vertex| (vertex.position, vertex.normal)).unzip();
        let colors = [
            (Stream::Colors, case.colors(0)),
            (Stream::SecondColors, case.colors(1)),
            (Stream::Surface, case.surface()),
        ];
        let occlusion = case.occlusion();
        let mut arrays = Arrays::new(&positions, &normals);
        for (stream, values) in &colors {
            if let Some(values) = values {
                arrays = arrays.with_input(*stream, values);
            }
        }
        if let Some(values) = &occlusion {
            arrays = arrays.with_input(Stream::Occlusion, values.as_chunks::<1>().0);
        }
        let outputs = [
            (Stream::SpecularOutput, case.specular_output),
            (Stream::BackOutput, case.two_sided),
            (Stream::BackSpecularOutput, case.two_sided && case.specular_output),
        ];
        arrays = outputs
            .into_iter()
            .filter(|output| output.1)
            .fold(arrays, |arrays, output| arrays.with_output(output.0));

        let (gpu, compute) = &mut *SHARED.lock().unwrap();
        let lit = compute.shade(&gpu.queue, &case.shader().unwrap(), &arrays).unwrap();
        let side = |color: &[[f32; 4]], specular: &[[f32; 4]], i: usize| {
            let [color, specular] =
                [color, specular].map(|all| all.get(i).copied().unwrap_or_default());
            Shaded { color, specular }
        };
        (0..positions.len())
            .map(|i| [side(&lit.color, &lit.specular, i), side(&lit.back, &lit.back_specular, i)])
            .collect()
    })
}

mod edge_cases {
    vertexlight_testkit::edge_case_tests!([super::engine()]);
}

#[test]
fn conformance_suites() {
    conformance::SUITES.into_iter().for_each(|suite| conformance::run(suite, &[engine()]));
}

#[test]
fn random_cases_are_within_the_bound() {
    for_all(200, |bytes| {
        checks::accurate(&engine(), &Case::generate(&mut Dice::new(bytes)));
    });
}

fn lamp(height: f32) -> Light {
    Light::point([0.0, 0.0, height], [1.0; 3], Attenuation::INVERSE_SQUARE.with_range(2.0 * height))
}

fn storage(gpu: &Gpu, floats: &[f32]) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    gpu.device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(floats),
        usage,
    })
}

#[test]
fn new_values_compile_nothing() {
    let (gpu, mut programs) = (open(|most| most), Vec::new());
    let mut compute = Compute::new(&gpu.device);
    let mut case = Case::new(&[lamp(1.0)], Material::phong([1.0; 3], [1.0; 3], 20.0));
    for (step, shininess) in [0.0, 2.0, 2.5, 90.0].into_iter().enumerate() {
        case.lights = vec![lamp(1.0 + shininess); 1 + step / 2];
        case.material = Material::phong([1.0; 3], [step as f32; 3], shininess);
        (case.model[0][0], case.model[1][0]) = ([1.0, 2.0, 0.0, -1.0][step], step as f32 / 2.0);
        let shader = case.shader().unwrap();
        compute.shade(&gpu.queue, &shader, &Arrays::new(&[[0.0; 3]], &[[0.0, 0.0, 1.0]])).unwrap();
        programs.push(Program::new(&shader, Interface::new(0, 0)));
        assert!(programs[0].parameters(&shader).is_ok());
    }
    assert_eq!(compute.compiled(), 1);

    let source = programs[0].source();
    assert!(source.contains("let to_light = light.place - position;"), "{source}");
    assert!(
        ["halfway", "chord", "frame.harmonics", "vertexlight_back"]
            .iter()
            .all(|unused| !source.contains(unused)),
        "{source}"
    );
    case.material = Material::lambert([1.0; 3]);
    assert_ne!(Program::new(&case.shader().unwrap(), Interface::new(0, 0)), programs[0]);
}

#[test]
fn interleaved_buffers_past_one_dispatch_and_one_binding() {
    const COUNT: usize = 1000;
    let few_groups = |most| Limits { max_compute_workgroups_per_dimension: 2, ..most };
    let small_bindings = |most| Limits { max_storage_buffer_binding_size: 2048, ..most };
    for gpu in [open(few_groups), open(small_bindings)] {
        let vertices = Vec::from_iter(
            (0..COUNT).flat_map(|i| [7.0, 0.0, 0.0, -1e-3 * i as f32, 0.0, 0.0, 1.0]),
        );
        let (input, outputs) =
            (storage(&gpu, &vertices), [(); 2].map(|()| storage(&gpu, &[7.0; 5 * COUNT])));
        let (mut compute, mut encoder) =
            (Compute::new(&gpu.device), gpu.device.create_command_encoder(&Default::default()));
        // Two shaders in one encoder each keep their own values.
        for (height, output) in [1.0, 2.0].into_iter().zip(&outputs) {
            let shader = Case::new(&[lamp(height)], Material::lambert([1.0; 3])).shader().unwrap();
            let buffers = Buffers::new(
                Strided::new(&input, 4, 28),
                Strided::new(&input, 16, 28),
                Strided::new(output, 4, 20),
            );
            compute.record(&mut encoder, &shader, COUNT, &buffers).unwrap();
        }
        gpu.queue.submit([encoder.finish()]);
        for (height, output) in [1.0, 2.0].into_iter().zip(&outputs) {
            let lit: Vec<[f32; 5]> = read_back(&gpu.device, &gpu.queue, output).unwrap();
            assert_eq!(lit.len(), COUNT);
            for (i, [other, red, .., alpha]) in lit.into_iter().enumerate() {
                assert_eq!((other, alpha), (7.0, 1.0));
                assert!((red - (height + 1e-3 * i as f32).powi(-2)).abs() < 1e-5, "{red} at {i}");
            }
        }
    }
}

#[test]
fn errors_name_their_cause() {
    let gpu = open(|most| Limits {
        max_storage_buffers_per_shader_stage: 4,
        max_storage_buffers_in_vertex_stage: 4,
        max_storage_buffers_in_fragment_stage: 4,
        max_buffer_size: 4096,
        ..most
    });
    let shader = Case::new(&[], Material::lambert([1.0; 3])).shader().unwrap();
    let (input, output) = (storage(&gpu, &[0.0; 12]), storage(&gpu, &[0.0; 16]));
    let uniform = gpu.device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: &[0; 64],
        usage: BufferUsages::UNIFORM,
    });
    let read = Strided::new(&input, 0, 12);
    let plain = Buffers::new(read, read, Strided::new(&output, 0, 16));
    let cases = [
        (
            plain.with(Stream::Normals, Strided::new(&input, 4, 12)),
            "normals: needs 52 bytes, but its buffer has 48",
        ),
        (
            plain.with(Stream::Normals, Strided::new(&input, 0, 6)),
            "normals: its offset and stride must be multiples of 4",
        ),
        (
            plain.with(Stream::Output, Strided::new(&uniform, 0, 16)),
            "output: its buffer lacks BufferUsages::STORAGE",
        ),
        (
            plain.with(Stream::Output, Strided::new(&output, 0, 12)),
            "output: its stride is less than an element's 16 bytes",
        ),
        (
            plain.with(Stream::Colors, Strided::new(&output, 0, 16)),
            "output: an output cannot share its buffer with another stream",
        ),
        (
            plain.with(Stream::Occlusion, read),
            "the call needs a max_storage_buffers_per_shader_stage of 5, but the device's is 4",
        ),
    ];
    let (mut compute, mut encoder) =
        (Compute::new(&gpu.device), gpu.device.create_command_encoder(&Default::default()));
    for (buffers, message) in cases {
        assert_eq!(
            compute.record(&mut encoder, &shader, 4, &buffers).unwrap_err().to_string(),
            message
        );
    }
    let mut shade = |positions: usize, normals: usize| {
        compute.shade(
            &gpu.queue,
            &shader,
            &Arrays::new(&vec![[0.0; 3]; positions], &vec![[0.0; 3]; normals]),
        )
    };
    assert_eq!(
        shade(2, 3).unwrap_err().to_string(),
        "normals: its array does not have one element per position"
    );
    assert_eq!(
        shade(400, 400).unwrap_err().to_string(),
        "the call needs a max_buffer_size of 4800, but the device's is 4096"
    );
    assert_eq!(shade(0, 0), Ok(Default::default()));
    let refused = Gpu::open(|most| Limits { max_bind_groups: u32::MAX, ..most }).unwrap_err();
    assert!(refused.to_string().contains("mesa-vulkan-drivers"));
}
