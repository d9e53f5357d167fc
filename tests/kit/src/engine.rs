//! Anything that can light a [`Case`]: a backend, the reference or a GPU.

use std::io::Write;

use vertexlight::Backend;

use crate::{Case, Shaded};

pub struct Engine {
    pub name: String,
    #[allow(clippy::type_complexity)]
    shade: Box<dyn Fn(&Case) -> Vec<[Shaded; 2]>>,
}

impl Engine {
    pub fn new(name: &str, shade: impl Fn(&Case) -> Vec<[Shaded; 2]> + 'static) -> Self {
        Self { name: name.to_owned(), shade: Box::new(shade) }
    }

    pub fn backend(backend: Backend) -> Self {
        Self::new(backend.name(), move |case| {
            let shader = case.shader().expect("a valid case").with_backend(backend);
            case.run(|vertices, outputs| shader.shade(vertices, outputs)).expect("valid streams")
        })
    }

    pub fn reference() -> Self {
        Self::new("reference", |case| {
            let reference = case.reference().expect("a valid case");
            let shade = |vertex| {
                let mut sides = [Shaded::default(); 2];
                for &side in case.sides() {
                    let lit = reference.shade(vertex, side);
                    let [r, g, b] = lit.specular;
                    sides[side as usize] = Shaded {
                        color: lit.color.map(|c| c as f32),
                        specular: [r, g, b, lit.specular_alpha].map(|c| c as f32),
                    };
                }
                sides
            };
            case.vertices.iter().map(shade).collect()
        })
    }

    /// Every backend that the CPU has.
    pub fn backends() -> Vec<Self> {
        backends().map(Self::backend).collect()
    }

    /// The reference, and every backend.
    pub fn all() -> Vec<Self> {
        backends().map(Self::backend).chain([Self::reference()]).collect()
    }

    pub fn shade(&self, case: &Case) -> Vec<[Shaded; 2]> {
        (self.shade)(case)
    }
}

/// Every backend that the CPU has. The first call names them, past the test harness's capture.
pub fn backends() -> impl Iterator<Item = Backend> + Clone {
    static ANNOUNCE: std::sync::Once = std::sync::Once::new();
    ANNOUNCE.call_once(|| {
        let names: Vec<_> = Backend::available().map(Backend::name).collect();
        let mut stderr = std::io::stderr();
        writeln!(stderr, "backends under test: {}", names.join(", ")).expect("stderr is open");
    });
    Backend::available()
}
