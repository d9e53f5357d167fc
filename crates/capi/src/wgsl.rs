//! The same lighting as WGSL, copied into the caller's buffers.

use std::ffi::{c_char, c_void};

use lighting::Stream;
use lighting::wgsl::{Interface, Program};

use super::header::*;
use super::shader::vertexlight_shader;
use super::status::{Result, check_pointer, check_reserved, required};

impl vertexlight_wgsl_interface {
    fn convert(&self) -> Result<Interface> {
        check_reserved("WGSL interface", &self.reserved)?;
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
        let interface = wanted.fold(Interface::new(self.group, self.binding), Interface::with);
        // No device binds a larger uniform buffer, and each light takes memory here.
        const MOST_LIGHTS: u32 = 1 << 16;
        ensure!(
            self.uniform_lights <= MOST_LIGHTS,
            VERTEXLIGHT_BAD_PARAMETER,
            "WGSL interface: uniform_lights must be at most {MOST_LIGHTS}, found {}",
            self.uniform_lights
        );
        Ok(if self.uniform_lights == 0 {
            interface
        } else {
            interface.with_uniform_lights(self.uniform_lights)
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_default_wgsl_interface() -> vertexlight_wgsl_interface {
    vertexlight_wgsl_interface::default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_wgsl_source(
    shader: *const vertexlight_shader,
    streams: *const vertexlight_wgsl_interface,
    text: *mut c_char,
    size: *mut usize,
) -> vertexlight_status {
    entry! {
        let (shader, interface) = (&required("shader", shader)?.shader, required("streams", streams)?.convert()?);
        copy_out((Program::new(shader, interface).source() + "\0").as_bytes(), text.cast(), size)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vertexlight_wgsl_parameters(
    shader: *const vertexlight_shader,
    streams: *const vertexlight_wgsl_interface,
    bytes: *mut c_void,
    size: *mut usize,
) -> vertexlight_status {
    entry! {
        let (shader, interface) = (&required("shader", shader)?.shader, required("streams", streams)?.convert()?);
        copy_out(&Program::new(shader, interface).parameters(shader)?, bytes.cast(), size)
    }
}

/// # Safety
/// `size` is null, misaligned or valid. `to` is null, or has room for `*size` bytes.
unsafe fn copy_out(bytes: &[u8], to: *mut u8, size: *mut usize) -> Result {
    check_pointer("size", size)?;
    let needed = bytes.len();
    // SAFETY: passed on from the caller. `*size` is read only where the caller had to set it.
    unsafe {
        let room = (!to.is_null()).then(|| size.read());
        size.write(needed);
        if let Some(room) = room {
            ensure!(
                room >= needed,
                VERTEXLIGHT_BAD_PARAMETER,
                "size must be at least {needed}, found {room}"
            );
            to.copy_from_nonoverlapping(bytes.as_ptr(), needed);
        }
    }
    Ok(())
}
