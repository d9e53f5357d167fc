//! The buffer that a generated shader reads.

use vertexlight::{Shader, wgsl};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, Device, Queue};

use crate::Error;

/// A shader's values on the device. Bind it as read-only storage, where the
/// [`Interface`](crate::Interface) says.
#[derive(Debug)]
pub struct Parameters(Buffer);

impl Parameters {
    /// A buffer with room for as many lights as `shader` has.
    ///
    /// # Errors
    /// If they pass the device's limits.
    pub fn new(device: &Device, shader: &Shader) -> Result<Self, Error> {
        Self::holding(device, &wgsl::parameters(shader))
    }

    /// Takes the shader's new values, from the queue's next submission on. Returns `true` if more
    /// lights needed a new buffer, so that bind groups must be made again.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn update(
        &mut self,
        device: &Device,
        queue: &Queue,
        shader: &Shader,
    ) -> Result<bool, Error> {
        let bytes = wgsl::parameters(shader);
        let outgrown = bytes.len() as u64 > self.0.size();
        if outgrown {
            *self = Self::holding(device, &bytes)?;
        } else {
            queue.write_buffer(&self.0, 0, &bytes);
        }
        Ok(outgrown)
    }

    /// The buffer to bind.
    pub fn buffer(&self) -> &Buffer {
        &self.0
    }

    fn holding(device: &Device, bytes: &[u8]) -> Result<Self, Error> {
        Error::within(
            "max_storage_buffer_binding_size",
            bytes.len() as u64,
            device.limits().max_storage_buffer_binding_size,
        )?;
        upload(device, bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST).map(Self)
    }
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
