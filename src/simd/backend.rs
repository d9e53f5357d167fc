//! CPU detection: the only way to an x86 register.

use core::fmt;

use super::{Portable, Register};
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use super::{avx2::Avx2, avx512::Avx512};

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
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2,
    Portable,
}

/// Work that is written once and compiled for each instruction set.
pub(crate) trait Task {
    type Output;
    fn run<R: Register>(self) -> Self::Output;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
macro_rules! cpu_has {
    ($($feature:tt),*) => {
        cfg_select! {
            // Every such CPU has BMI1, but a build that names its features may leave it out.
            feature = "std" => std::is_x86_feature_detected!("bmi1") $(&& std::is_x86_feature_detected!($feature))*,
            _ => cfg!(all($(target_feature = $feature),*)),
        }
    };
}

impl Isa {
    const BEST_FIRST: &[Self] = &[
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Self::Avx512,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Self::Avx2,
        Self::Portable,
    ];

    #[inline(always)]
    fn is_present(self) -> bool {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => cpu_has!("avx2", "fma", "avx512f", "avx512bw", "avx512dq", "avx512vl"),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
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
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx512 => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx2 => "avx2",
            Isa::Portable => "portable",
        }
    }

    /// Runs code that is written for four lanes in the shorter instructions that AVX has for it. The
    /// closure must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn enter<A, B, T>(self, a: A, b: B, body: impl FnOnce(A, B) -> T) -> T {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx512 | Isa::Avx2 => Avx2::enter(a, b, body),
            Isa::Portable => Portable::enter(a, b, body),
        }
    }

    #[inline(always)]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx512 => task.run::<Avx512>(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx2 => task.run::<Avx2>(),
            Isa::Portable => task.run::<Portable>(),
        }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
