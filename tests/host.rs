//! What the crate asks of its host: no heap, little stack, and any floating-point mode.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use vertexlight::{Attenuation, Light, Shader};
use vertexlight_testkit::{Case, Dice, Engine, backends, checks, for_all, geometry};

struct Counting;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

// SAFETY: it is the system's allocator, with a count beside it.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let before = ALLOCATIONS.get();
    let result = work();
    (ALLOCATIONS.get() - before, result)
}

/// Enough ranged lights to be culled in several rounds.
fn crowd() -> Vec<Light> {
    vec![Light::point([0.0; 3], [0.1; 3], Attenuation::NONE.with_range(1e30)); 600]
}

#[test]
fn only_more_than_eight_lights_allocate_and_only_once() {
    for_all(300, |bytes| {
        let dice = &mut Dice::new(bytes);
        let mut case = Case::generate(dice);
        if dice.one_in(20) {
            case.lights = crowd();
        }
        let (count, mut shader) = allocations(|| case.shader().unwrap());
        assert_eq!(count > 0, case.lights.len() > 8, "{count} for {} lights", case.lights.len());

        let scene = case.scene.with_lights(&case.lights);
        let change = || {
            shader
                .set_scene(&scene)
                .and(shader.set_material(&case.material))
                .and(shader.set_model(&case.model))
        };
        assert_eq!(allocations(change), (0, Ok(())));
        for backend in backends() {
            shader.set_backend(backend);

            let shaded = case.run(|vertices, outputs| {
                let (count, result) = allocations(|| shader.shade(vertices, outputs));
                assert_eq!(count, 0);
                result
            });
            shaded.unwrap();
        }
    });
}

#[test]
fn a_shader_is_send_and_sync() {
    let case = Case::new(&crowd(), vertexlight::Material::lambert([1.0; 3]))
        .with_vertex([0.0, 0.0, -1.0], [0.0, 0.0, 1.0]);
    let shader: Shader =
        std::thread::scope(|scope| scope.spawn(|| case.shader().unwrap()).join().unwrap());
    let shade = || case.run(|vertices, outputs| shader.shade(vertices, outputs)).unwrap();
    assert_eq!(std::thread::scope(|scope| scope.spawn(shade).join().unwrap()), shade());
}

#[test]
#[cfg_attr(
    any(debug_assertions, not(unix)),
    ignore = "the stack is measured in a release build on Unix"
)]
fn shade_uses_under_32_kb_of_stack() {
    const PAINTED: usize = 96 << 10;

    /// Paints the stack below the caller, and returns the lowest address painted.
    #[inline(never)]
    fn paint() -> usize {
        std::hint::black_box(&mut [0xA5_u8; PAINTED]).as_ptr().expose_provenance()
    }

    /// The bytes of it that have since been used. It has no frame of its own to speak of.
    #[inline(never)]
    fn used(lowest: usize) -> usize {
        // SAFETY: this thread's own stack, which stays mapped. The reads are volatile.
        let painted = |at| unsafe {
            std::ptr::with_exposed_provenance::<u8>(lowest + at).read_volatile() == 0xA5
        };
        PAINTED - (0..PAINTED).take_while(|&at| painted(at)).count()
    }

    let deepest = Cell::new(0);
    for_all(100, |bytes| {
        let case = Case::generate(&mut Dice::new(bytes));
        for backend in backends() {
            let shader = case.shader().unwrap().with_backend(backend);
            let measure = case.run(|vertices, outputs| {
                let lowest = paint();
                let result = shader.shade(vertices, outputs);
                deepest.set(deepest.get().max(used(lowest)));
                result
            });
            measure.unwrap();
        }
    });
    println!("the deepest call used {} bytes", deepest.get());
    assert!((4 << 10..32 << 10).contains(&deepest.get()), "{deepest:?}");
}

/// `.ci/run` also runs this with the library unoptimised, where it takes the most.
#[test]
fn everything_runs_on_a_thread_of_128_kb() {
    let work = || {
        for_all(60, |bytes| {
            let case = Case::generate(&mut Dice::new(bytes));
            for engine in Engine::backends() {
                checks::accurate(&engine, &case);
            }
            geometry::robust(&mut Dice::new(bytes));
        });
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

/// Reads the mode register, after setting it if there is a new value.
fn float_mode(new: Option<u64>) -> u64 {
    let mut mode = 0_u64;
    // SAFETY: only this thread's handling of denormals changes, and it is put back.
    unsafe {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            new.inspect(|new| std::arch::asm!("ldmxcsr [{}]", in(reg) new));
            std::arch::asm!("stmxcsr [{}]", in(reg) &mut mode);
            // The low bits are sticky flags, not the mode.
            mode &= !0x3F;
        }
        #[cfg(target_arch = "aarch64")]
        {
            new.inspect(|&new| std::arch::asm!("msr fpcr, {}", in(reg) new));
            std::arch::asm!("mrs {}, fpcr", inout(reg) mode);
        }
    }
    mode
}

#[test]
#[cfg_attr(
    not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")),
    ignore = "no known mode register"
)]
fn results_hold_with_denormals_flushed() {
    // FTZ and DAZ, or FZ.
    const FLUSH: u64 = if cfg!(target_arch = "aarch64") { 1 << 24 } else { 0x8040 };
    for backend in backends() {
        let plain = Engine::backend(backend);
        let flushing = Engine::new(backend.name(), move |case| {
            let usual = float_mode(None);
            float_mode(Some(usual | FLUSH));
            let flushed = std::hint::black_box(f32::MIN_POSITIVE) / 2.0;
            let (flushed, shaded) = (std::hint::black_box(flushed), plain.shade(case));
            let after = float_mode(None);
            float_mode(Some(usual));
            assert_eq!((flushed, after), (0.0, usual | FLUSH));
            shaded
        });
        for_all(500, |bytes| {
            checks::accurate(&flushing, &Case::generate(&mut Dice::new(bytes)));
            checks::robust(std::slice::from_ref(&flushing), &mut Dice::wild(bytes));
        });
        vertexlight_testkit::edge_cases::light_edge_on(&flushing);
        vertexlight_testkit::edge_cases::extreme_units(&flushing);
    }
}
