//! Every layout at every length, in buffers that begin or end against an unmapped page.

use vertexlight::Format;
use vertexlight_testkit::backends;
use vertexlight_testkit::layouts::{Call, Layout, Misaligned, OUTPUTS};

/// More than one tile, and a vertex.
#[cfg(unix)]
const LONGEST: usize = 513;

/// Each layout in each stream that can have it, with the others planar.
fn calls(len: usize) -> Vec<Call> {
    // Dense, odd, a whole number of words, and too wide for two in a cache line.
    let layouts = |formats: &'static [Format]| {
        let strided = formats.iter().flat_map(|&format| {
            [0, 1, 32 - format.size(), 64].map(|gap| Layout::strided(format, gap))
        });
        strided.chain(
            formats.iter().copied().map(Layout::planar).filter(|layout| layout.may_be_planar()),
        )
    };
    let plain = Call::planar(len);
    let mut calls: Vec<_> = layouts(&Layout::VECTORS)
        .map(|layout| Call { positions: layout, normals: Some(layout), ..plain })
        .collect();
    for layout in layouts(&Layout::COLORS) {
        let add = matches!(layout.format, Format::F32x3 | Format::F32x4);
        calls.push(Call {
            colors: Some(layout),
            output: Layout { keep_alpha: true, add, ..layout },
            ..plain
        });
    }
    // The other outputs are stored as colours are, so fewer lengths do for them.
    for (role, formats) in
        OUTPUTS.into_iter().take(if len < 70 || len % 64 == 1 { OUTPUTS.len() } else { 1 })
    {
        calls.extend(layouts(formats).map(|output| Call { role, output, ..plain }));
    }
    let output = Layout::strided(Format::Rgba8, 0);
    calls.extend([12, 13, 20].map(|gap| Call {
        positions: Layout::strided(Format::F32x3, gap),
        normals: None,
        output,
        ..plain
    }));
    calls
}

#[test]
fn every_misalignment() {
    for (misalignment, len) in (0..64).flat_map(|offset| [1, 15, 33, 1100].map(|len| (offset, len)))
    {
        for call in calls(len) {
            backends().for_each(|backend| call.check(backend, &mut Misaligned(misalignment)));
        }
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "guard pages are made with mmap")]
fn every_length_against_an_unmapped_page() {
    #[cfg(unix)]
    for at_end in [false, true] {
        let mut pages = pages::Guarded::new(at_end);
        for call in (0..=LONGEST).flat_map(calls) {
            backends().for_each(|backend| call.check(backend, &mut pages));
        }
    }
}

/// The APIs' default state has a loop of its own, which the scene of those calls does not reach.
#[test]
#[cfg(unix)]
fn directional_light_alone_against_an_unmapped_page() {
    use vertexlight::{IDENTITY, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer};
    use vertexlight_testkit::layouts::Memory;

    let lights = [Light::directional_from([0.0, 0.0, 1.0], [1.0; 3])];
    let scene = Scene::new(&lights, Viewer::at([0.0; 3]));
    let shader = Shader::new(&scene, &Material::lambert([1.0; 3]), &IDENTITY).unwrap();
    let layouts = [(12, false), (13, false), (64, false), (16, true), (33, true), (64, true)];
    for (at_end, backend) in backends().flat_map(|backend| [(false, backend), (true, backend)]) {
        let (shader, mut pages) =
            (shader.clone().with_backend(backend), pages::Guarded::new(at_end));
        for (len, (stride, has_colors)) in
            (1..=LONGEST).flat_map(|len| layouts.map(|layout| (len, layout)))
        {
            // Every third vertex faces away, and each has its own colour.
            let color = |i: usize| if has_colors { [i as u8, 2, 3, 4] } else { [255; 4] };
            let size = if has_colors { 16 } else { 12 };
            let (mut bytes, mut lit) =
                (pages.take((len - 1) * stride + size, 1), pages.take(4 * len, 1));
            for (i, vertex) in bytes.chunks_mut(stride).enumerate() {
                let normal = [0.0, 0.0, if i % 3 == 0 { -1.0_f32 } else { 1.0 }];
                vertex[..size]
                    .copy_from_slice(&[bytemuck::bytes_of(&normal), &color(i)].concat()[..size]);
            }
            let field =
                |format: Format, offset| Input::bytes(&bytes, stride, len, format.at(offset));
            let mut vertices = Vertices::from_normals(field(Format::F32x3, 0));
            if has_colors {
                vertices = vertices.with_colors(field(Format::Rgba8, 12));
            }
            shader.shade(vertices, Output::rgba8(lit.as_chunks_mut().0)).unwrap();
            let expected =
                (0..len).flat_map(|i| if i % 3 == 0 { [0, 0, 0, color(i)[3]] } else { color(i) });
            assert!(
                lit.iter().copied().eq(expected),
                "{backend:?}, {len} vertices, stride {stride}"
            );
        }
    }
}

#[cfg(unix)]
mod pages {
    use std::cell::RefCell;
    use std::ops::{Deref, DerefMut};
    use std::rc::Rc;

    use vertexlight_testkit::layouts::Memory;

    /// A whole number of pages of any size, and more than the longest buffer.
    const SPAN: usize = 1 << 16;

    /// Spans of memory that have an inaccessible one on each side.
    type Pool = Rc<RefCell<Vec<&'static mut [u8]>>>;

    pub struct Guarded {
        at_end: bool,
        pool: Pool,
    }

    impl Guarded {
        pub fn new(at_end: bool) -> Self {
            Self { at_end, pool: Pool::default() }
        }
    }

    fn map() -> &'static mut [u8] {
        // SAFETY: a fresh mapping, which is never unmapped. Its middle third is made accessible.
        unsafe {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let all = libc::mmap(std::ptr::null_mut(), 3 * SPAN, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(all, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(all.add(SPAN), SPAN, libc::PROT_READ | libc::PROT_WRITE), 0);
            std::slice::from_raw_parts_mut(all.add(SPAN).cast(), SPAN)
        }
    }

    pub struct Loan {
        span: &'static mut [u8],
        range: std::ops::Range<usize>,
        pool: Pool,
    }

    impl Memory for Guarded {
        type Buffer = Loan;
        fn take(&mut self, len: usize, _align: usize) -> Loan {
            let span = self.pool.borrow_mut().pop().unwrap_or_else(map);
            Loan {
                span,
                range: if self.at_end { SPAN - len..SPAN } else { 0..len },
                pool: self.pool.clone(),
            }
        }
    }

    impl Drop for Loan {
        fn drop(&mut self) {
            self.pool.borrow_mut().push(std::mem::take(&mut self.span));
        }
    }

    impl Deref for Loan {
        type Target = [u8];
        fn deref(&self) -> &[u8] {
            &self.span[self.range.clone()]
        }
    }

    impl DerefMut for Loan {
        fn deref_mut(&mut self) -> &mut [u8] {
            &mut self.span[self.range.clone()]
        }
    }
}
