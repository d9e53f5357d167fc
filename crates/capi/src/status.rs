//! Statuses, their messages, and the checks on what C hands over.

use std::cell::RefCell;
use std::ffi::c_char;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type vertexlight_status = u32;

pub const VERTEXLIGHT_OK: vertexlight_status = 0;
/// A pointer is null or misaligned.
pub const VERTEXLIGHT_BAD_POINTER: vertexlight_status = 1;
/// A kind, format, flag or name is not one of those listed.
pub const VERTEXLIGHT_BAD_ENUM: vertexlight_status = 2;
/// A number is outside its domain.
pub const VERTEXLIGHT_BAD_PARAMETER: vertexlight_status = 3;
/// A stream is missing, or its stride or format does not suit it.
pub const VERTEXLIGHT_BAD_STREAM: vertexlight_status = 4;
/// A fault in the library.
pub const VERTEXLIGHT_INTERNAL_ERROR: vertexlight_status = 5;

pub(super) enum Failure {
    Pointer(&'static str),
    Enum(&'static str, u32),
    Backend,
    Room { found: usize, needed: usize },
    Lighting(lighting::Error),
}

pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<lighting::Error> for Failure {
    fn from(error: lighting::Error) -> Self {
        Self::Lighting(error)
    }
}

thread_local!(static MESSAGE: RefCell<[u8; 256]> = const { RefCell::new([0; 256]) });

/// Why this thread's latest failed call failed. Valid until its next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// Turns a call's outcome, a panic included, into a status and a message.
#[inline]
pub(super) fn guard(call: impl FnOnce() -> Result) -> vertexlight_status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => VERTEXLIGHT_OK,
        Ok(Err(failure)) => report(Some(failure)),
        Err(_) => report(None),
    }
}

#[cold]
fn report(failure: Option<Failure>) -> vertexlight_status {
    MESSAGE.with_borrow_mut(|message| {
        message.fill(0);
        // The last byte stays 0. No message is as long as the rest.
        let mut text = &mut message[..255];
        let (status, _) = match failure {
            Some(Failure::Pointer(name)) => {
                (VERTEXLIGHT_BAD_POINTER, write!(text, "{name} is null or misaligned"))
            }
            Some(Failure::Enum(name, value)) => {
                (VERTEXLIGHT_BAD_ENUM, write!(text, "{name} cannot be {value}"))
            }
            Some(Failure::Backend) => {
                (VERTEXLIGHT_BAD_ENUM, write!(text, "this CPU has no backend of that name"))
            }
            Some(Failure::Room { found, needed }) => (
                VERTEXLIGHT_BAD_PARAMETER,
                write!(text, "size must be at least {needed}, found {found}"),
            ),
            Some(Failure::Lighting(error @ lighting::Error::Parameter { .. })) => {
                (VERTEXLIGHT_BAD_PARAMETER, write!(text, "{error}"))
            }
            Some(Failure::Lighting(error)) => (VERTEXLIGHT_BAD_STREAM, write!(text, "{error}")),
            None => (VERTEXLIGHT_INTERNAL_ERROR, write!(text, "the library panicked")),
        };
        status
    })
}

/// The choice that an enum's value indexes.
pub(super) fn choose<T: Copy>(name: &'static str, value: u32, choices: &[T]) -> Result<T> {
    choices.get(value as usize).copied().ok_or(Failure::Enum(name, value))
}

/// # Safety
/// The pointer is null, misaligned, or valid for `count` values during `'a`.
pub(super) unsafe fn slice<'a, T>(
    name: &'static str,
    pointer: *const T,
    count: usize,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if pointer.is_null() || !pointer.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::Pointer(name));
    }
    // SAFETY: passed on from the caller.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// # Safety
/// As [`slice`], for one value.
pub(super) unsafe fn required<'a, T>(name: &'static str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: passed on from the caller.
    Ok(&unsafe { slice(name, pointer, 1) }?[0])
}

/// # Safety
/// As [`required`].
pub(super) unsafe fn optional<'a, T>(
    name: &'static str,
    pointer: *const T,
) -> Result<Option<&'a T>> {
    // SAFETY: passed on from the caller.
    (!pointer.is_null()).then(|| unsafe { required(name, pointer) }).transpose()
}
