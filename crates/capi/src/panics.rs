//! What the installed libraries do in place of Rust's own handlers, where their objects are ELF.
//!
//! Those print a backtrace, and the code for that would be a third of a small program.
//! `cmake/seal.cmake` leads their callers here. Nothing else calls these.

use core::panic::PanicInfo;
use std::io::{Write, stderr};

use super::header::VERTEXLIGHT_INTERNAL_ERROR;
use super::status::fail;

/// Has the signature of a `#[panic_handler]`. It unwinds to the exported function's guard, with the
/// cause as the thread's last error.
#[unsafe(no_mangle)]
fn rust_vertexlight_panic(info: &PanicInfo<'_>) -> ! {
    std::panic::resume_unwind(Box::new(fail(
        VERTEXLIGHT_INTERNAL_ERROR,
        format_args!("the library {info}"),
    )))
}

#[unsafe(no_mangle)]
fn rust_vertexlight_out_of_memory() -> ! {
    let _ = stderr().write_all(b"vertexlight: out of memory\n");
    std::process::abort()
}
