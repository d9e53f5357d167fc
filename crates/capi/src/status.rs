//! Statuses, their messages, and the checks on what C hands over.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{Arguments, Display};
use std::io::Write;
use std::num::NonZeroU8;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lighting::Error;

use super::header::*;

/// A status other than OK, whose message has been recorded. It is as small as an enum, so that a result
/// with one is two values, and not one word to pack and unpack.
#[derive(Clone, Copy)]
pub(super) struct Failure(NonZeroU8);

pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

/// Returns a failure with this status and message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $status:expr, $($message:tt)*) => {
        if !$condition {
            return Err(super::status::fail($status, format_args!($($message)*)));
        }
    };
}

/// Runs the body of an exported function, and gives its status.
macro_rules! entry {
    ($($body:tt)*) => {
        // SAFETY: C vouches for its pointers, and those that are null or misaligned are refused.
        super::status::guard(|| unsafe { $($body)* })
    };
}

/// Builds one struct from the fields of another that have the same names, and then any others.
macro_rules! copy_fields {
    ($from:expr => $($to:ident)::+ { $($field:ident),* $(; $($rest:tt)*)? }) => {
        $($to)::+ { $($field: $from.$field,)* $($($rest)*)? }
    };
}

thread_local!(static MESSAGE: RefCell<[u8; 256]> = const { RefCell::new([0; 256]) });

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_version() -> u32 {
    VERTEXLIGHT_VERSION
}

#[unsafe(no_mangle)]
pub extern "C" fn vertexlight_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cold]
#[inline(never)]
pub(super) fn fail(status: vertexlight_status, why: Arguments<'_>) -> Failure {
    MESSAGE.with_borrow_mut(|message| {
        message.fill(0);
        // The last byte stays 0. No message is as long as the rest.
        let _ = (&mut message[..255]).write_fmt(why);
    });
    Failure(NonZeroU8::new(status as u8).expect("a failure is not OK"))
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let is_parameter = matches!(
            error,
            Error::Parameter { .. } | Error::NoSuchLight { .. } | Error::Misfit { .. }
        );
        fail(
            if is_parameter { VERTEXLIGHT_BAD_PARAMETER } else { VERTEXLIGHT_BAD_STREAM },
            format_args!("{error}"),
        )
    }
}

/// Turns a call's outcome, a panic included, into a status.
#[inline(always)]
pub(super) fn guard(call: impl FnOnce() -> Result) -> vertexlight_status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => VERTEXLIGHT_OK,
        Ok(Err(failure)) => failure.0.get().into(),
        Err(payload) => panicked(payload).0.get().into(),
    }
}

#[cold]
fn panicked(payload: Box<dyn Any + Send>) -> Failure {
    let recorded = payload.downcast_ref::<Failure>().copied();
    recorded
        .unwrap_or_else(|| fail(VERTEXLIGHT_INTERNAL_ERROR, format_args!("the library panicked")))
}

#[cold]
pub(super) fn bad_enum(owner: impl Display, field: &str, value: u32) -> Failure {
    fail(VERTEXLIGHT_BAD_ENUM, format_args!("{owner}: {field} cannot be {value}"))
}

/// The choice that an enum's value stands for, where they are numbered from `first`.
#[inline(always)]
pub(super) fn choose<T: Copy>(
    owner: impl Display,
    field: &str,
    value: u32,
    first: u32,
    choices: &[T],
) -> Result<T> {
    choices
        .get(value.wrapping_sub(first) as usize)
        .copied()
        .ok_or_else(|| bad_enum(owner, field, value))
}

#[inline(always)]
pub(super) fn check_reserved(owner: impl Display, reserved: &[u32]) -> Result {
    #[cold]
    fn not_zero(owner: impl Display) -> Failure {
        fail(
            VERTEXLIGHT_BAD_PARAMETER,
            format_args!(
                "{owner}: reserved must be 0; if it is, the program needs a newer library"
            ),
        )
    }
    if reserved.iter().fold(0, |all, word| all | word) != 0 {
        return Err(not_zero(owner));
    }
    Ok(())
}

/// What a default constructor puts in `made_by_default`. Stale memory is unlikely to hold it.
pub(super) const MADE_BY_DEFAULT: u32 = u32::from_be_bytes(*b"vtxl");

/// Checks the marks of a struct that must start as `vertexlight_default_<name>()`.
#[inline(always)]
pub(super) fn check_made(
    owner: impl Display,
    name: &str,
    made_by_default: u32,
    reserved: &[u32],
) -> Result {
    #[cold]
    fn not_made(owner: impl Display, name: &str) -> Failure {
        fail(
            VERTEXLIGHT_BAD_PARAMETER,
            format_args!("{owner}: it must start as vertexlight_default_{name}()"),
        )
    }
    if made_by_default != MADE_BY_DEFAULT {
        return Err(not_made(owner, name));
    }
    check_reserved(owner, reserved)
}

/// Refuses a field that was filled in, but would be ignored for want of the one that `enables` it.
#[inline(always)]
pub(super) fn check_unused(
    owner: impl Display,
    field: &str,
    values: &[f32],
    enables: &str,
) -> Result {
    ensure!(
        values.iter().all(|&value| value == 0.0),
        VERTEXLIGHT_BAD_PARAMETER,
        "{owner}: {field} is set, but {enables} is 0"
    );
    Ok(())
}

#[inline(always)]
pub(super) fn check_pointer<T>(name: impl Display, pointer: *const T) -> Result {
    #[cold]
    fn bad_pointer(name: impl Display) -> Failure {
        fail(VERTEXLIGHT_BAD_POINTER, format_args!("{name} is null or misaligned"))
    }
    if pointer.is_null() || !pointer.is_aligned() { Err(bad_pointer(name)) } else { Ok(()) }
}

/// # Safety
/// The pointer is null, misaligned, or valid for `count` values during `'a`.
#[inline(always)]
pub(super) unsafe fn slice<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(name, pointer)?;
    #[cold]
    fn too_long(name: &str, count: usize) -> Failure {
        fail(VERTEXLIGHT_BAD_PARAMETER, format_args!("{name}: no array has {count} elements"))
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(too_long(name, count));
    }
    // SAFETY: passed on from the caller.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// # Safety
/// As [`slice`], for one value.
#[inline(always)]
pub(super) unsafe fn required<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: passed on from the caller.
    check_pointer(name, pointer).map(|()| unsafe { &*pointer })
}

/// # Safety
/// As [`required`], and nothing else uses the value.
#[inline(always)]
pub(super) unsafe fn required_mut<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: passed on from the caller.
    check_pointer(name, pointer).map(|()| unsafe { &mut *pointer })
}

/// # Safety
/// As [`required`].
#[inline(always)]
pub(super) unsafe fn optional<'a, T>(name: &str, pointer: *const T) -> Result<Option<&'a T>> {
    // SAFETY: passed on from the caller.
    (!pointer.is_null()).then(|| unsafe { required(name, pointer) }).transpose()
}
