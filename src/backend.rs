//! CPU detection, and the entry points that switch an instruction set on.

#![allow(unsafe_code)]

use core::fmt;

use crate::simd::{Register, portable::Portable};
#[cfg(target_arch = "x86_64")]
use crate::simd::{avx2::Avx2, avx512::Avx512};

/// An instruction set that this CPU has. Holding the value is the proof.
///
/// ```
/// for backend in vertexlight::Backend::available() {
///     println!("{}", backend.name());
/// }
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(Isa);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

/// Work that is written once and compiled for each instruction set.
///
/// `run` and everything that it calls with a register must be `#[inline(always)]`: that is how
/// they come to be compiled with the entry point's instructions.
pub(crate) trait Task {
    fn run<R: Register>(self);
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
macro_rules! cpu_has {
    ($($feature:tt),*) => { $(std::is_x86_feature_detected!($feature))&&* };
}

#[cfg(all(target_arch = "x86_64", not(feature = "std")))]
macro_rules! cpu_has {
    ($($feature:tt),*) => { cfg!(all($(target_feature = $feature),*)) };
}

impl Isa {
    const BEST_FIRST: &[Self] = &[
        #[cfg(target_arch = "x86_64")]
        Self::Avx512,
        #[cfg(target_arch = "x86_64")]
        Self::Avx2,
        Self::Portable,
    ];

    #[inline(always)]
    fn is_present(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => cpu_has!("avx512f", "avx512bw", "avx512dq", "avx512vl"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => cpu_has!("avx2", "fma"),
            Self::Portable => true,
        }
    }
}

impl Backend {
    /// The backends that this CPU can run, best first. There is always one.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        Isa::BEST_FIRST.iter().copied().filter(|isa| isa.is_present()).map(Self)
    }

    /// The fastest backend on this CPU, which every [`Shader`](crate::Shader) starts with.
    #[inline]
    pub fn best() -> Self {
        Self(*Isa::BEST_FIRST.iter().find(|isa| isa.is_present()).unwrap_or(&Isa::Portable))
    }

    /// `"avx512"`, `"avx2"` or `"portable"`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => "avx2",
            Isa::Portable => "portable",
        }
    }

    /// The lanes of one register.
    pub(crate) fn lanes(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => Avx512::LANES,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => Avx2::LANES,
            Isa::Portable => Portable::LANES,
        }
    }

    #[inline]
    pub(crate) fn run(self, task: impl Task) {
        match self.0 {
            // SAFETY: only `available` makes this value, and it saw the four features.
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => unsafe { avx512::run(task) },
            // SAFETY: only `available` makes this value, and it saw both features.
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => unsafe { avx2::run(task) },
            Isa::Portable => portable::run(task),
        }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Aligns the caller's stack frame to a cache line, which LLVM does not do for spilled registers
/// alone. They would straddle lines, and now and then a page, which slows a loop by up to 60%.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn align_frame() {
    #[repr(align(64))]
    struct CacheLine(#[allow(dead_code)] u8);
    core::hint::black_box(&mut CacheLine(0));
}

// A module each, because a module is what the compiler gives to a thread.

#[cfg(target_arch = "x86_64")]
mod avx512 {
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    pub(super) fn run(task: impl super::Task) {
        super::align_frame();
        task.run::<super::Avx512>();
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn run(task: impl super::Task) {
        super::align_frame();
        task.run::<super::Avx2>();
    }
}

mod portable {
    #[inline(never)]
    pub(super) fn run(task: impl super::Task) {
        task.run::<super::Portable>();
    }
}
