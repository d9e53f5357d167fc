//! For data that starts and ends on the CPU.

use vertexlight::{Shader, Stream};
use wgpu::{Buffer, BufferUsages, Device, Queue};

use crate::compute::{ByStream, STREAMS};
use crate::parameters::{create, upload};
use crate::{Buffers, Compute, Error, Strided};

/// A device, for programs that have none of their own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// What it runs on.
    pub info: wgpu::AdapterInfo,
    /// The device.
    pub device: Device,
    /// Its queue.
    pub queue: Queue,
}

impl Gpu {
    /// Opens the fastest adapter. `limits` is given all that it allows, and returns what to ask for.
    ///
    /// # Errors
    /// If there is no adapter, or it refuses the limits.
    pub fn open(limits: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self, Error> {
        let failed = |cause: &dyn std::fmt::Display| Error::NoDevice(cause.to_string());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&options))
            .map_err(|cause| failed(&cause))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| failed(&cause))?;
        Ok(Self { info: adapter.get_info(), device, queue })
    }
}

/// The streams of [`Compute::shade`], all of one length.
#[derive(Clone, Copy, Debug)]
pub struct Arrays<'a> {
    /// An output that is wanted has an empty slice.
    floats: ByStream<&'a [f32]>,
    count: usize,
}

impl<'a> Arrays<'a> {
    /// Positions and normals, in the model's space.
    pub fn new(positions: &'a [[f32; 3]], normals: &'a [[f32; 3]]) -> Self {
        let none = Self { floats: ByStream::NONE, count: positions.len() };
        none.with_input(Stream::Positions, positions)
            .with_input(Stream::Normals, normals)
            .with_output(Stream::Output)
    }

    /// Adds RGBA colours or, as arrays of one float, occlusion.
    #[must_use]
    pub fn with_input<const N: usize>(mut self, stream: Stream, values: &'a [[f32; N]]) -> Self {
        self.floats = self.floats.with(stream, values.as_flattened());
        self
    }

    /// Asks for a specular or back output too.
    #[must_use]
    pub fn with_output(self, stream: Stream) -> Self {
        self.with_input::<4>(stream, &[])
    }
}

/// One RGBA colour per vertex in each output that was asked for. The others are empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Colors {
    /// The main output.
    pub color: Vec<[f32; 4]>,
    /// The separate highlight.
    pub specular: Vec<[f32; 4]>,
    /// The back side's colour.
    pub back: Vec<[f32; 4]>,
    /// The back side's separate highlight.
    pub back_specular: Vec<[f32; 4]>,
}

impl Compute {
    /// Uploads the arrays, lights them, waits, and reads the colours back.
    ///
    /// # Errors
    /// If an array has the wrong length, a device limit is passed, or the device is lost.
    pub fn shade(
        &mut self,
        queue: &Queue,
        shader: &Shader,
        arrays: &Arrays<'_>,
    ) -> Result<Colors, Error> {
        let (device, count) = (self.device.clone(), arrays.count as u64);
        arrays.floats.check()?;
        let mut owned = Vec::new();
        for ((stream, width, output), floats) in STREAMS.into_iter().zip(arrays.floats.rows) {
            let Some(floats) = floats else { continue };
            if floats.len() as u64 != if output.is_some() { 0 } else { count * width } {
                return Err(Error::Unusable {
                    stream,
                    reason: "its array does not have one element per position",
                });
            }
            let buffer = match output {
                Some(_) => {
                    create(&device, 16 * count, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?
                }
                None => upload(&device, bytemuck::cast_slice(floats), BufferUsages::STORAGE)?,
            };
            owned.push((stream, buffer, 4 * width));
        }
        let buffers =
            owned.iter().fold(Buffers(ByStream::NONE), |all, (stream, buffer, stride)| {
                all.with(*stream, Strided::new(buffer, 0, *stride))
            });
        let mut encoder = device.create_command_encoder(&Default::default());
        self.record(&mut encoder, shader, arrays.count, &buffers)?;
        queue.submit([encoder.finish()]);

        let read = |wanted| {
            owned
                .iter()
                .find(|entry| entry.0 == wanted)
                .map_or(Ok(Vec::new()), |entry| read_back(&device, queue, &entry.1))
        };
        Ok(Colors {
            color: read(Stream::Output)?,
            specular: read(Stream::SpecularOutput)?,
            back: read(Stream::BackOutput)?,
            back_specular: read(Stream::BackSpecularOutput)?,
        })
    }
}

/// Waits for the queue, and returns the contents of a buffer that has [`BufferUsages::COPY_SRC`].
///
/// # Errors
/// If the device is lost.
pub fn read_back<T: bytemuck::Pod>(
    device: &Device,
    queue: &Queue,
    buffer: &Buffer,
) -> Result<Vec<T>, Error> {
    if buffer.size() == 0 {
        return Ok(Vec::new());
    }
    let failed = |cause: &dyn std::fmt::Display| Error::ReadBack(cause.to_string());
    let staging = create(device, buffer.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
    queue.submit([encoder.finish()]);

    let (sender, receiver) = std::sync::mpsc::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |mapped| drop(sender.send(mapped)));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(|cause| failed(&cause))?;
    receiver.recv().map_err(|cause| failed(&cause))?.map_err(|cause| failed(&cause))?;
    Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).map_err(|cause| failed(&cause))?))
}
