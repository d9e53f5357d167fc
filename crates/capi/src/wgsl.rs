//! The same lighting as WGSL, copied into the caller's buffers.

use std::ffi::{c_char, c_void};

use lighting::Stream;
use lighting::wgsl::{Interface, Program, parameters};

use super::shader::{entry, vertexlight_shader};
use super::status::{Failure, Result, guard, required, vertexlight_status};

/// Where the parameters are bound, and flags for the optional inputs and outputs.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct vertexlight_wgsl_interface {
    pub group: u32,
    pub binding: u32,
    pub colors: u32,
    pub second_colors: u32,
    pub surface: u32,
    pub occlusion: u32,
    pub specular: u32,
    pub back: u32,
    pub back_specular: u32,
}

impl vertexlight_wgsl_interface {
    fn convert(&self) -> Interface {
        let flags = [
            (self.colors, Stream::Colors),
            (self.second_colors, Stream::SecondColors),
            (self.surface, Stream::Surface),
            (self.occlusion, Stream::Occlusion),
            (self.specular, Stream::SpecularOutput),
            (self.back, Stream::BackOutput),
            (self.back_specular, Stream::BackSpecularOutput),
        ];
        let wanted = flags.into_iter().filter(|(flag, _)| *flag != 0).map(|(_, stream)| stream);
        wanted.fold(Interface::new(self.group, self.binding), Interface::with)
    }
}

/// WGSL that declares vertexlight_front() and one storage buffer, as a C string. It depends on the
/// shader's options, and on none of its values.
///
/// `size` holds the bytes that `text` has room for, and receives the bytes needed. If `text` is
/// null only `size` is set. This function and the next allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_wgsl_source(
    shader: *const vertexlight_shader,
    streams: *const vertexlight_wgsl_interface,
    text: *mut c_char,
    size: *mut usize,
) -> vertexlight_status {
    entry! {
        let (shader, interface) = (required("shader", shader)?, required("streams", streams)?);
        let source = Program::new(&shader.shader, interface.convert()).source() + "\0";
        copy_out(source.as_bytes(), text.cast(), size)
    }
}

/// The contents of that storage buffer. `bytes` and `size` act as `text` and `size` do above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_wgsl_parameters(
    shader: *const vertexlight_shader,
    bytes: *mut c_void,
    size: *mut usize,
) -> vertexlight_status {
    entry! {
        copy_out(&parameters(&required("shader", shader)?.shader), bytes.cast(), size)
    }
}

/// # Safety
/// `size` is null, misaligned or valid. `to` is null, or has room for `*size` bytes.
unsafe fn copy_out(bytes: &[u8], to: *mut u8, size: *mut usize) -> Result {
    // SAFETY: passed on from the caller. `*size` is read only where the caller had to set it.
    unsafe {
        required("size", size.cast::<std::mem::MaybeUninit<usize>>())?;
        if !to.is_null() {
            if *size < bytes.len() {
                return Err(Failure::Room { found: *size, needed: bytes.len() });
            }
            to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        size.write(bytes.len());
    }
    Ok(())
}
