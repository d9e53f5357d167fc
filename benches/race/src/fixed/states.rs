//! The states of the fixed-function race.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    /// What the kernel is tuned on.
    Tuned,
    /// Tuned on too, but with other matrices and layouts, and on another mesh.
    Varied,
    /// Run on that other mesh, and never used for tuning.
    Untuned,
    /// An engine's whole vertex loop.
    WholeLoop,
}

/// The matrix that each draw turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Rigid,
    /// By the same factor along each axis.
    Enlarged,
    Stretched,
    Mirrored,
}

/// The macros of `rivals/fixed_function.h`, as bits.
pub mod option {
    macro_rules! options {
        ($($name:ident = $bit:literal),*) => {
            $(pub const $name: u32 = 1 << $bit;)*
            pub const NAMES: &[(u32, &str)] = &[$(($name, stringify!($name))),*];
        };
    }
    options!(
        DIRECT3D = 0,
        SPOTS = 1,
        SPECULAR = 2,
        LOCAL_VIEWER = 3,
        NORMALIZE = 4,
        RESCALE = 5,
        COLORS = 6,
        SEPARATE = 7,
        TWO_SIDED = 8,
        SNORM8 = 9,
        IN_PLACE = 10,
        SOFTWARE_GL = 11,
        N64 = 12,
        PROCESS_VERTICES = 13
    );
}
use option::*;

pub struct Spec {
    pub name: &'static str,
    pub set: Set,
    pub directionals: usize,
    pub points: usize,
    /// In bytes.
    pub stride: usize,
    pub model: Model,
    options: u32,
}

impl Spec {
    const fn new(
        name: &'static str,
        [directionals, points]: [usize; 2],
        stride: usize,
        options: u32,
    ) -> Self {
        Self { name, set: Set::Tuned, directionals, points, stride, model: Model::Rigid, options }
    }

    const fn varied(self, model: Model) -> Self {
        Self { set: Set::Varied, model, ..self }
    }

    const fn untuned(self, model: Model) -> Self {
        Self { set: Set::Untuned, model, ..self }
    }

    const fn whole_loop(self) -> Self {
        Self { set: Set::WholeLoop, ..self }
    }

    /// Whether it has any of these options.
    pub const fn has(&self, options: u32) -> bool {
        self.options & options != 0
    }

    pub const fn color_offset(&self) -> usize {
        if self.has(SNORM8) { 16 } else { 24 }
    }

    /// The bytes of each vertex in the first output.
    pub const fn result_size(&self) -> usize {
        match self.set {
            Set::WholeLoop if self.has(SOFTWARE_GL) => 48,
            Set::WholeLoop => 32,
            _ => 4,
        }
    }

    pub fn defines(&self) -> Vec<String> {
        let numbers = [
            ("DIRECTIONALS", self.directionals),
            ("POINTS", self.points),
            ("STRIDE", self.stride / 4),
        ];
        let options = NAMES
            .iter()
            .filter(|option| self.has(option.0))
            .map(|option| format!("-D{}", option.1));
        numbers.iter().map(|(name, value)| format!("-D{name}={value}")).chain(options).collect()
    }
}

#[rustfmt::skip]
pub const SPECS: [Spec; 27] = [
    Spec::new("OpenGL, 1 directional, diffuse", [1, 0], 32, 0),
    Spec::new("OpenGL, 2 directional, colour material", [2, 0], 32, COLORS),
    Spec::new("OpenGL, 2 directional, highlights", [2, 0], 32, SPECULAR),
    Spec::new("OpenGL, 3 directional, highlights, normalised, two sides", [3, 0], 32, SPECULAR | NORMALIZE | TWO_SIDED),
    Spec::new("OpenGL, 1 directional + 2 point, colour material, highlights, normalised", [1, 2], 36, COLORS | SPECULAR | NORMALIZE),
    Spec::new("Direct3D, 3 directional, vertex colours", [3, 0], 36, DIRECT3D | COLORS),
    Spec::new("Direct3D, 1 directional + 3 ranged point, vertex colours", [1, 3], 32, DIRECT3D | COLORS),
    Spec::new("Direct3D, the same lights, local viewer, specular output", [1, 3], 32, DIRECT3D | COLORS | SPECULAR | LOCAL_VIEWER | SEPARATE),

    Spec::new("OpenGL, 2 spots, highlights", [0, 2], 44, SPOTS | SPECULAR).varied(Model::Rigid),
    Spec::new("OpenGL, stretched, 1 directional + 1 point, highlights, normalised", [1, 1], 32, SPECULAR | NORMALIZE).varied(Model::Stretched),
    Spec::new("Direct3D, mirrored, 2 directional + 1 ranged point", [2, 1], 40, DIRECT3D).varied(Model::Mirrored),
    Spec::new("OpenGL, enlarged, rescaled normals, 2 directional, highlights", [2, 0], 48, SPECULAR | RESCALE).varied(Model::Enlarged),
    Spec::new("OpenGL, local viewer, 3 directional, highlights", [3, 0], 64, SPECULAR | LOCAL_VIEWER).varied(Model::Rigid),
    Spec::new("OpenGL, 8-bit normals, 2 directional, colour material, highlights", [2, 0], 28, SNORM8 | COLORS | SPECULAR).varied(Model::Rigid),
    Spec::new("Direct3D, in place, 1 directional + 1 ranged point", [1, 1], 36, DIRECT3D | IN_PLACE).varied(Model::Rigid),
    Spec::new("OpenGL, 8 point, two sides, colour material", [0, 8], 52, TWO_SIDED | COLORS).varied(Model::Rigid),

    Spec::new("a software OpenGL, 1 directional + 1 point, highlights", [1, 1], 32, SOFTWARE_GL | SPECULAR).whole_loop(),
    Spec::new("an N64 port, 2 directional", [2, 0], 16, N64).whole_loop(),
    Spec::new("ProcessVertices, 1 directional + 2 ranged point, highlights", [1, 2], 36,
        PROCESS_VERTICES | DIRECT3D | COLORS | SPECULAR | LOCAL_VIEWER | SEPARATE).whole_loop(),

    Spec::new("OpenGL, 4 directional + 1 point, colour material, normalised", [4, 1], 40, COLORS | NORMALIZE).varied(Model::Rigid),
    Spec::new("Direct3D, enlarged, 2 ranged point, local viewer, specular output, normalised", [0, 2], 44,
        DIRECT3D | SPECULAR | LOCAL_VIEWER | SEPARATE | NORMALIZE).varied(Model::Enlarged),
    Spec::new("OpenGL, 3 spots, colour material", [0, 3], 48, SPOTS | COLORS).varied(Model::Rigid),
    Spec::new("OpenGL, stretched, 1 directional, normalised, two sides", [1, 0], 32, NORMALIZE | TWO_SIDED).varied(Model::Stretched),

    Spec::new("Direct3D, 2 directional, normalised, vertex colours", [2, 0], 44, DIRECT3D | COLORS | NORMALIZE).untuned(Model::Rigid),
    Spec::new("OpenGL, mirrored, 1 directional + 4 point", [1, 4], 56, 0).untuned(Model::Mirrored),
    Spec::new("OpenGL, local viewer, 1 spot, colour material, highlights, normalised", [0, 1], 36,
        SPOTS | COLORS | SPECULAR | LOCAL_VIEWER | NORMALIZE).untuned(Model::Rigid),
    Spec::new("OpenGL, enlarged, 8-bit normals, 1 directional + 1 point, normalised, two sides", [1, 1], 28,
        SNORM8 | NORMALIZE | TWO_SIDED).untuned(Model::Enlarged),
];
