//! The buffers that a generated shader reads.

use std::num::NonZeroU64;

use vertexlight::{Shader, wgsl};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{
    BindGroup, BindGroupLayout, Buffer, BufferBindingType, BufferUsages, Device, Queue, RenderPass,
    ShaderStages,
};

use crate::{Error, Program};

/// The draws that share a buffer, unless it would pass the device's limit.
const DRAWS_PER_BUFFER: u64 = 64;

/// Gives each draw its own copy of a shader's values. It owns the bind group that the program's
/// [`Interface`](crate::Interface) names.
///
/// Values are never overwritten, so any number of draws may be recorded before any is submitted.
/// wgpu frees a buffer once the draws that use it are done.
#[derive(Debug)]
pub struct Binder {
    device: Device,
    queue: Queue,
    program: Program,
    layout: BindGroupLayout,
    open: Option<Slots>,
}

/// A buffer of equal slots, of which those before `next` are taken.
#[derive(Debug)]
struct Slots {
    buffer: Buffer,
    group: BindGroup,
    /// The bytes that are bound, and those from one slot to the next.
    size: u64,
    pitch: u64,
    next: u64,
}

impl Binder {
    /// For pipelines that were compiled from `program`. `stages` are those that call it.
    pub fn new(device: &Device, queue: &Queue, program: &Program, stages: ShaderStages) -> Self {
        let interface = program.interface();
        let ty = if interface.uniform_lights().is_some() {
            BufferBindingType::Uniform
        } else {
            BufferBindingType::Storage { read_only: true }
        };
        let entry = wgpu::BindGroupLayoutEntry {
            binding: interface.binding(),
            visibility: stages,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None },
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("vertexlight"),
            entries: &[entry],
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            program: program.clone(),
            layout,
            open: None,
        }
    }

    /// The layout of its bind group, for the pipeline's layout.
    pub fn layout(&self) -> &BindGroupLayout {
        &self.layout
    }

    /// Has the pass's next draws use the shader's values as they are now.
    ///
    /// # Errors
    /// If the shader needs another program, or its values pass the device's limits.
    pub fn bind(&mut self, pass: &mut RenderPass<'_>, shader: &Shader) -> Result<(), Error> {
        let index = self.program.interface().group();
        self.push(shader).map(|(group, offset)| pass.set_bind_group(index, group, &[offset]))
    }

    /// [`bind`](Self::bind) for anything else that has `set_bind_group`, such as a compute pass.
    /// Returns the bind group and its dynamic offset.
    ///
    /// # Errors
    /// As [`bind`](Self::bind).
    pub fn push(&mut self, shader: &Shader) -> Result<(&BindGroup, u32), Error> {
        let bytes = self.program.parameters(shader).map_err(Error::Lighting)?;
        let size = bytes.len() as u64;
        let slots = match self
            .open
            .take()
            .filter(|slots| size <= slots.size && slots.next < slots.buffer.size())
        {
            Some(slots) => slots,
            None => self.allocate(size)?,
        };
        let (offset, slots) = (slots.next, self.open.insert(slots));
        self.queue.write_buffer(&slots.buffer, offset, &bytes);
        slots.next += slots.pitch;
        Ok((&slots.group, offset as u32))
    }

    fn allocate(&self, size: u64) -> Result<Slots, Error> {
        let (limits, interface) = (self.device.limits(), self.program.interface());
        let (usage, alignment) = if interface.uniform_lights().is_some() {
            Error::within(
                "max_uniform_buffer_binding_size",
                size,
                limits.max_uniform_buffer_binding_size,
            )?;
            (BufferUsages::UNIFORM, limits.min_uniform_buffer_offset_alignment)
        } else {
            Error::within(
                "max_storage_buffer_binding_size",
                size,
                limits.max_storage_buffer_binding_size,
            )?;
            (BufferUsages::STORAGE, limits.min_storage_buffer_offset_alignment)
        };
        let pitch = size.next_multiple_of(alignment.into());
        // A dynamic offset has 32 bits.
        let draws =
            (limits.max_buffer_size.min(u32::MAX.into()) / pitch).clamp(1, DRAWS_PER_BUFFER);
        let buffer = create(&self.device, draws * pitch, usage | BufferUsages::COPY_DST)?;
        let slot = wgpu::BufferBinding { buffer: &buffer, offset: 0, size: NonZeroU64::new(size) };
        let entry = wgpu::BindGroupEntry {
            binding: interface.binding(),
            resource: wgpu::BindingResource::Buffer(slot),
        };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("vertexlight"),
            layout: &self.layout,
            entries: &[entry],
        });
        Ok(Slots { buffer, group, size, pitch, next: 0 })
    }
}

/// A shader's values as they were when it was made, in a storage buffer for a bind group of your
/// own. For values that change, use a [`Binder`].
#[derive(Debug)]
pub struct Parameters(Buffer);

impl Parameters {
    /// Uploads them.
    ///
    /// # Errors
    /// If the shader's lights pass the device's limits.
    pub fn new(device: &Device, shader: &Shader) -> Result<Self, Error> {
        let bytes = wgsl::parameters(shader);
        Error::within(
            "max_storage_buffer_binding_size",
            bytes.len() as u64,
            device.limits().max_storage_buffer_binding_size,
        )?;
        upload(device, &bytes, BufferUsages::STORAGE).map(Self)
    }

    /// The buffer to bind, as read-only storage.
    pub fn buffer(&self) -> &Buffer {
        &self.0
    }
}

pub(crate) fn create(device: &Device, size: u64, usage: BufferUsages) -> Result<Buffer, Error> {
    Error::within("max_buffer_size", size, device.limits().max_buffer_size)?;
    Ok(device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("vertexlight"),
        size,
        usage,
        mapped_at_creation: false,
    }))
}

pub(crate) fn upload(
    device: &Device,
    contents: &[u8],
    usage: BufferUsages,
) -> Result<Buffer, Error> {
    Error::within("max_buffer_size", contents.len() as u64, device.limits().max_buffer_size)?;
    Ok(device.create_buffer_init(&BufferInitDescriptor {
        label: Some("vertexlight"),
        contents,
        usage,
    }))
}
