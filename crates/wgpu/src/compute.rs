//! Lighting buffers that are already on the device.

use std::fmt::Write;
use std::num::NonZeroU64;

use vertexlight::{Shader, Stream};
use wgpu::{
    BindGroupEntry, BindingResource, Buffer, BufferBinding, BufferUsages, CommandEncoder,
    ComputePipeline, Device, Limits,
};

use crate::parameters::upload;
use crate::{Error, Interface, Parameters, Program};

const WORKGROUP: u64 = 128;

/// Bindings 0 and 1 are the parameters and the dispatch's own numbers.
const FIRST_STREAM_BINDING: u32 = 2;

/// Each stream with its floats per vertex and, for an output, its value. Inputs are in the order
/// of `VertexlightVertex`.
pub(crate) const STREAMS: [(Stream, u64, Option<&str>); 10] = [
    (Stream::Positions, 3, None),
    (Stream::Normals, 3, None),
    (Stream::Colors, 4, None),
    (Stream::SecondColors, 4, None),
    (Stream::Surface, 4, None),
    (Stream::Occlusion, 1, None),
    (Stream::Output, 4, Some("front.color")),
    (Stream::SpecularOutput, 4, Some("vec4(front.specular, front.specular_alpha)")),
    (Stream::BackOutput, 4, Some("back.color")),
    (Stream::BackSpecularOutput, 4, Some("vec4(back.specular, back.specular_alpha)")),
];

/// A value for each row of [`STREAMS`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByStream<T> {
    pub(crate) rows: [Option<T>; STREAMS.len()],
    /// A stream that was given and has no row.
    stray: Option<Stream>,
}

impl<T: Copy> ByStream<T> {
    pub(crate) const NONE: Self = Self { rows: [None; _], stray: None };

    pub(crate) fn with(mut self, stream: Stream, value: T) -> Self {
        match STREAMS.iter().position(|row| row.0 == stream) {
            Some(row) => self.rows[row] = Some(value),
            None => self.stray = Some(stream),
        }
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.stray.map_or(Ok(()), |stream| {
            Err(Error::Unusable { stream, reason: "the GPU computes only colors" })
        })
    }
}

/// Floats in a buffer that has [`BufferUsages::STORAGE`]: three for a vector, four for a colour,
/// one for occlusion.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a> {
    buffer: &'a Buffer,
    offset: u64,
    stride: u64,
}

impl<'a> Strided<'a> {
    /// The first element is `offset` bytes in, and the rest are `stride` bytes apart. Both are
    /// multiples of 4. For an input, stride 0 repeats one element.
    pub fn new(buffer: &'a Buffer, offset: u64, stride: u64) -> Self {
        Self { buffer, offset, stride }
    }
}

/// The streams of one call. Inputs may share a buffer, but each output has its own.
#[derive(Clone, Copy, Debug)]
pub struct Buffers<'a>(pub(crate) ByStream<Strided<'a>>);

impl<'a> Buffers<'a> {
    /// Positions and normals in the model's space, and where the RGBA colours go.
    pub fn new(positions: Strided<'a>, normals: Strided<'a>, output: Strided<'a>) -> Self {
        Self(ByStream::NONE)
            .with(Stream::Positions, positions)
            .with(Stream::Normals, normals)
            .with(Stream::Output, output)
    }

    /// Adds an optional input or output.
    #[must_use]
    pub fn with(self, stream: Stream, buffer: Strided<'a>) -> Self {
        Self(self.0.with(stream, buffer))
    }

    fn present(&self) -> impl Iterator<Item = Bound<'a>> {
        let bound = |(row, (&(stream, floats, value), data)): (u32, (_, Option<Strided<'a>>))| {
            Some(Bound { row, stream, size: 4 * floats, value, data: data? })
        };
        (0..).zip(STREAMS.iter().zip(self.0.rows)).filter_map(bound)
    }
}

struct Bound<'a> {
    /// Of [`STREAMS`].
    row: u32,
    stream: Stream,
    /// Of one element, in bytes.
    size: u64,
    value: Option<&'static str>,
    data: Strided<'a>,
}

impl Bound<'_> {
    /// The byte after the element of the last of `count` vertices.
    fn end(&self, count: u64) -> u64 {
        (count - 1)
            .saturating_mul(self.data.stride)
            .saturating_add(self.data.offset)
            .saturating_add(self.size)
    }

    fn check(&self, count: u64, all: &Buffers<'_>) -> Result<(), Error> {
        let (stream, Strided { buffer, offset, stride }) = (self.stream, self.data);
        let reason = if !buffer.usage().contains(BufferUsages::STORAGE) {
            "its buffer lacks BufferUsages::STORAGE"
        } else if offset % 4 != 0 || stride % 4 != 0 {
            "its offset and stride must be multiples of 4"
        } else if self.value.is_some() && stride < self.size {
            "its stride is less than an element's 16 bytes"
        } else if self.value.is_some()
            && all.present().any(|other| other.stream != stream && other.data.buffer == buffer)
        {
            "an output cannot share its buffer with another stream"
        } else if self.end(count) > buffer.size() {
            return Err(Error::TooSmall { stream, needed: self.end(count), size: buffer.size() });
        } else {
            return Ok(());
        };
        Err(Error::Unusable { stream, reason })
    }
}

/// The compute path on one device. It keeps a pipeline for each [`Program`] that it has met.
#[derive(Debug)]
pub struct Compute {
    pub(crate) device: Device,
    pipelines: Vec<(Program, ComputePipeline)>,
}

impl Compute {
    /// Compiles nothing yet.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), pipelines: Vec::new() }
    }

    /// The pipelines compiled so far. New values never add one.
    pub fn compiled(&self) -> usize {
        self.pipelines.len()
    }

    /// Records the lighting of `count` vertices, in as many dispatches as the device needs. The
    /// shader's values are copied now, so it may change before the encoder is submitted.
    ///
    /// # Errors
    /// If a stream is unusable or too small, or a device limit is passed. Nothing is then recorded.
    pub fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        shader: &Shader,
        count: usize,
        buffers: &Buffers<'_>,
    ) -> Result<(), Error> {
        buffers.0.check()?;
        if count == 0 {
            return Ok(());
        }
        let (count, limits) = (count as u64, self.device.limits());
        buffers.present().try_for_each(|bound| bound.check(count, buffers))?;
        let per_dispatch = per_dispatch(&limits, buffers)?;
        let (parameters, pipeline) =
            (Parameters::new(&self.device, shader)?, self.pipeline(shader, buffers));

        let mut dispatches = Vec::new();
        for first in (0..count).step_by(per_dispatch as usize) {
            let end = count.min(first + per_dispatch);
            let mut numbers = [[0; 4]; 1 + STREAMS.len()];
            numbers[0][0] = (end - first) as u32;
            let mut entries = vec![BindGroupEntry {
                binding: 0,
                resource: parameters.buffer().as_entire_binding(),
            }];
            for bound in buffers.present() {
                // A binding starts at an aligned offset, and the shader adds the rest.
                let start = bound.data.offset + first * bound.data.stride;
                let offset = start - start % u64::from(limits.min_storage_buffer_offset_alignment);
                numbers[1 + bound.row as usize] =
                    [(start - offset) / 4, bound.data.stride / 4, 0, 0].map(|n| n as u32);
                let range = BufferBinding {
                    buffer: bound.data.buffer,
                    offset,
                    size: NonZeroU64::new(bound.end(end) - offset),
                };
                entries.push(BindGroupEntry {
                    binding: FIRST_STREAM_BINDING + bound.row,
                    resource: BindingResource::Buffer(range),
                });
            }
            let numbers =
                upload(&self.device, bytemuck::cast_slice(&numbers), BufferUsages::UNIFORM)?;
            entries.push(BindGroupEntry { binding: 1, resource: numbers.as_entire_binding() });
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            };
            dispatches.push((
                self.device.create_bind_group(&descriptor),
                (end - first).div_ceil(WORKGROUP) as u32,
            ));
        }

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("vertexlight"),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        for (bindings, workgroups) in &dispatches {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
        Ok(())
    }

    fn pipeline(&mut self, shader: &Shader, buffers: &Buffers<'_>) -> ComputePipeline {
        let program = Program::new(
            shader,
            buffers.present().map(|bound| bound.stream).fold(Interface::new(0, 0), Interface::with),
        );
        if let Some((_, pipeline)) = self.pipelines.iter().find(|known| known.0 == program) {
            return pipeline.clone();
        }
        let source = wgpu::ShaderSource::Wgsl((program.source() + &entry_point(buffers)).into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("vertexlight"),
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("vertexlight"),
                source,
            }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        self.pipelines.push((program, pipeline.clone()));
        pipeline
    }
}

/// The most vertices that one dispatch can reach, and one binding of each stream can hold.
fn per_dispatch(limits: &Limits, buffers: &Buffers<'_>) -> Result<u64, Error> {
    Error::within(
        "max_storage_buffers_per_shader_stage",
        1 + buffers.present().count() as u64,
        limits.max_storage_buffers_per_shader_stage,
    )?;
    Error::within(
        "max_compute_invocations_per_workgroup",
        WORKGROUP,
        limits.max_compute_invocations_per_workgroup,
    )?;
    Error::within("max_compute_workgroup_size_x", WORKGROUP, limits.max_compute_workgroup_size_x)?;
    Error::within(
        "max_compute_workgroups_per_dimension",
        1,
        limits.max_compute_workgroups_per_dimension,
    )?;
    // The shader counts vertices and floats in 32 bits.
    let mut most =
        (u64::from(limits.max_compute_workgroups_per_dimension) * WORKGROUP).min(1 << 31);
    let binding = limits.max_storage_buffer_binding_size.min(1 << 32);
    for bound in buffers.present() {
        let one = u64::from(limits.min_storage_buffer_offset_alignment) + bound.size;
        Error::within("max_storage_buffer_binding_size", one, binding)?;
        most =
            (binding - one).checked_div(bound.data.stride).map_or(most, |more| most.min(1 + more));
    }
    Ok(most)
}

/// Loads a vertex, calls the generated functions, and stores what they return.
fn entry_point(buffers: &Buffers<'_>) -> String {
    let (mut declarations, mut offsets, mut stores) = (String::new(), String::new(), String::new());
    let mut members = Vec::new();
    for Bound { row, size, value, .. } in buffers.present() {
        let (n, access) = (row, if value.is_some() { "read_write" } else { "read" });
        let binding = FIRST_STREAM_BINDING + n;
        let _ = writeln!(
            declarations,
            "@group(0) @binding({binding}) var<storage, {access}> stream{n}: array<f32>;"
        );
        let _ = writeln!(
            offsets,
            "    let at{n} = dispatch.streams[{n}].x + id.x * dispatch.streams[{n}].y;"
        );
        let floats = (0..size / 4).map(|i| format!("stream{n}[at{n} + {i}]"));
        match value {
            Some(value) => stores.extend(
                floats.enumerate().map(|(i, float)| format!("    {float} = {value}[{i}];\n")),
            ),
            None if size == 4 => members.extend(floats),
            None => members.push(format!("vec{}({})", size / 4, Vec::from_iter(floats).join(", "))),
        }
    }
    let back =
        if stores.contains("back.") { "    let back = vertexlight_back(vertex);\n" } else { "" };
    let (members, streams) = (members.join(", "), STREAMS.len());
    format!(
        "
// For each stream, its first float and its stride in floats.
struct Dispatch {{ count: u32, streams: array<vec4u, {streams}> }}
@group(0) @binding(1) var<uniform> dispatch: Dispatch;
{declarations}
@compute @workgroup_size({WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u) {{
    if id.x >= dispatch.count {{ return; }}
{offsets}    let vertex = VertexlightVertex({members});
    let front = vertexlight_front(vertex);
{back}{stores}}}
"
    )
}
