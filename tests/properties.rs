//! The contract on random cases. The fuzz targets run the same generators and checks for longer.

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};

use approx::assert_abs_diff_eq;
use vertexlight::reference::{self, Side};
use vertexlight::{Format, Input, Light, Output, Outputs, Shader, Stream, Transform};
use vertexlight_testkit::layouts::{Call, Misaligned};
use vertexlight_testkit::{Case, Dice, Engine, backends, checks, for_all, geometry};

#[test]
fn every_backend_is_within_the_bound() {
    for engine in Engine::backends() {
        // `.ci/mutants` reads the digest, to tell whether a mutant changes any bit.
        let (worst, digest) = (Cell::new(0.0_f64), RefCell::new(DefaultHasher::new()));
        for_all(3000, |bytes| {
            let case = Case::generate(&mut Dice::new(bytes));
            worst.set(worst.get().max(checks::accurate(&engine, &case)));
            for shaded in engine.shade(&case).as_flattened() {
                shaded.bits().hash(&mut *digest.borrow_mut());
            }
        });
        let (name, worst, digest) = (&engine.name, worst.get(), digest.borrow().finish());
        println!("{name}: the worst error is {worst:.3} of the bound; digest {digest:x}");
    }
}

/// The envelope is the oracle of every other test, so it is checked from both sides.
#[test]
fn the_envelope_holds_the_reference_and_is_nearly_always_tight() {
    let (tight, all) = (Cell::new(0), Cell::new(0));
    for_all(1000, |bytes| {
        let case = Case::generate(&mut Dice::new(bytes));
        assert!(checks::accurate(&Engine::reference(), &case) < 1e-3);
        let reference = case.reference().unwrap();
        for vertex in &case.vertices {
            let (envelope, lit) =
                (reference.envelope(vertex, Side::Front), reference.shade(vertex, Side::Front));
            let spoiled = [lit.color[0] + 1.2 * envelope.tolerance[0]].map(|red| red as f32);
            tight.set(tight.get() + u32::from(envelope.error(&spoiled, &[]) > 1.0));
            all.set(all.get() + 1);
        }
    });
    assert!(
        tight.get() > all.get() / 10 * 9,
        "only {tight:?} of {all:?} would show an error of 1.2 times the bound"
    );
}

#[test]
fn a_vertex_depends_on_itself_alone() {
    let engines = Engine::backends();
    for_all(1000, |bytes| {
        let dice = &mut Dice::new(bytes);
        let case = Case::generate(dice);
        engines.iter().for_each(|engine| checks::independent(engine, &case, dice));
    });
}

const COLORS: [Stream; 4] =
    [Stream::Output, Stream::SpecularOutput, Stream::BackOutput, Stream::BackSpecularOutput];

/// Those of [`COLORS`] that are asked for, each element in the first of four words or in all four.
fn colors(case: &Case, shader: &Shader, format: Format, asked: [bool; 4]) -> [Vec<[u32; 4]>; 4] {
    let mut results = [(); 4].map(|()| vec![[0; 4]; case.vertices.len()]);
    let mut outputs = Outputs::default();
    for (index, result) in results.iter_mut().enumerate().filter(|to| asked[to.0]) {
        outputs.set(COLORS[index], Output::strided(result, format.at(0)));
    }
    case.run(|vertices, _| shader.shade(vertices, outputs)).unwrap();
    results
}

#[test]
fn a_color_has_the_same_bits_whichever_others_are_asked_for() {
    for_all(2000, |bytes| {
        let dice = &mut Dice::new(bytes);
        let (is_separate, some) = (dice.one_in(2), [(); 4].map(|()| dice.one_in(2)));
        let format = dice.pick(&[Format::Rgba8, Format::F32x4]);
        let mut case = Case::generate(dice);
        case.scene = case.scene.with_separate_specular(is_separate);
        for shader in backends().map(|backend| case.shader().unwrap().with_backend(backend)) {
            let [of_all, of_some] =
                [[true; 4], some].map(|asked| colors(&case, &shader, format, asked));
            for index in (0..4).filter(|&index| some[index]) {
                assert_eq!(of_some[index], of_all[index], "{} of {some:?}", COLORS[index]);
            }
        }
    });
}

#[test]
fn bytes_are_the_floats_rounded() {
    for_all(2000, |bytes| {
        let dice = &mut Dice::new(bytes);
        let (asked, case) = ([(); 4].map(|()| !dice.one_in(3)), Case::generate(dice));
        for shader in backends().map(|backend| case.shader().unwrap().with_backend(backend)) {
            let [bytes, floats] = [Format::Rgba8, Format::F32x4]
                .map(|format| colors(&case, &shader, format, asked).concat());
            for (word, floats) in bytes.iter().zip(floats) {
                let expected = floats.map(|bits| 255.0 * f32::from_bits(bits).clamp(0.0, 1.0));
                assert_abs_diff_eq!(
                    word[0].to_le_bytes().map(f32::from)[..],
                    expected,
                    epsilon = 0.5001
                );
            }
        }
    });
}

/// They change which lights come first, and so which stage adds each.
#[test]
fn black_lights_change_no_bit() {
    let engines = Engine::backends();
    for_all(600, |bytes| {
        let dice = &mut Dice::new(bytes);
        let case = Case::generate(dice);
        let mut crowded = case.clone();
        for _ in 0..33 + dice.below(64) {
            let black = Light::directional_from([0.0, 0.0, 1.0], [0.0; 3]);
            crowded.lights.insert(dice.below(crowded.lights.len() + 1), black);
        }
        for engine in &engines {
            assert_eq!(engine.shade(&crowded), engine.shade(&case), "{}", engine.name);
        }
    });
}

#[test]
fn finite_in_finite_out() {
    let engines = Engine::backends();
    for_all(3000, |bytes| checks::robust(&engines, &mut Dice::wild(bytes)));
}

#[test]
fn every_layout_gives_the_same_bits_split_anywhere() {
    for_all(1500, |bytes| {
        let dice = &mut Dice::new(bytes);
        let call = Call::generate(dice);
        backends().for_each(|backend| call.check(backend, &mut Misaligned(dice.below(64))));
    });
}

#[test]
fn positions_codes_and_fog_keep_their_bounds() {
    for_all(1500, |bytes| geometry::accurate(&mut Dice::new(bytes)));
}

#[test]
fn positions_and_fog_are_finite_and_change_no_other_bit() {
    for_all(1500, |bytes| geometry::robust(&mut Dice::wild(bytes)));
}

#[test]
fn one_new_light_or_viewer_is_as_a_new_scene() {
    for_all(1000, |bytes| {
        let dice = &mut Dice::new(bytes);
        let (mut case, other) = (Case::generate(dice), Case::generate(dice));
        let mut shader = case.shader().unwrap();
        for (index, light) in
            other.lights.iter().enumerate().take(case.lights.len()).filter(|_| !dice.one_in(3))
        {
            shader.set_light(index, light).unwrap();
            case.lights[index] = *light;
        }
        if dice.one_in(2) {
            shader.set_viewer(other.scene.viewer()).unwrap();
            case.scene = case.scene.with_viewer(other.scene.viewer());
        }
        let kept = case.run(|vertices, outputs| shader.shade(vertices, outputs)).unwrap();
        assert_eq!(kept, Engine::backend(shader.backend()).shade(&case));
    });
}

#[test]
fn a_kept_shader_becomes_what_a_new_one_would_be() {
    for_all(1000, |bytes| {
        let dice = &mut Dice::new(bytes);
        let (mut shader, mut case) = (Case::generate(dice).shader().unwrap(), Case::generate(dice));
        // A matrix is checked against the scene of the moment, and only some scenes take every one.
        let start = if case.model.map(|column| column[3]) == [0.0, 0.0, 0.0, 1.0] {
            dice.below(4)
        } else {
            0
        };
        case.vertices.truncate(20);
        for step in start..start + 4 {
            match (step % 4, &case.normal_matrix) {
                (0, _) => shader.set_scene(&case.scene.with_lights(&case.lights)),
                (1, _) => shader.set_material(&case.material),
                (2, _) => shader.set_back_material(case.back_material.as_ref()),
                (_, Some(normals)) => shader.set_model_and_normal_matrix(&case.model, normals),
                (_, None) => shader.set_model(&case.model),
            }
            .unwrap();
        }
        let kept = case.run(|vertices, outputs| shader.shade(vertices, outputs)).unwrap();
        assert_eq!(kept, Engine::backend(shader.backend()).shade(&case));
    });
}

/// Planes have a loop of their own. A channel that is not written is 0.
fn in_planes(transform: &Transform, vectors: &[[f32; 3]], channels: usize) -> Vec<[f32; 4]> {
    let [x, y, z] = [0, 1, 2].map(|axis| Vec::from_iter(vectors.iter().map(|v| v[axis])));
    let mut planes = [(); 4].map(|()| vec![0.0; vectors.len()]);
    let [a, b, c, d] = &mut planes;
    let output = if channels == 3 { Output::planar(a, b, c) } else { Output::planar4(a, b, c, d) };
    transform.apply(Input::planar(&x, &y, &z), output).unwrap();
    (0..vectors.len()).map(|i| planes.each_ref().map(|plane| plane[i])).collect()
}

#[test]
fn transforms_match_the_reference() {
    for_all(500, |bytes| {
        let dice = &mut Dice::new(bytes);
        let matrix =
            |dice: &mut Dice<'_>| [(); 4].map(|()| [(); 4].map(|()| dice.between(-2.0, 2.0)));
        let (mvp, mut model, scale) = (matrix(dice), matrix(dice), dice.magnitude(1e-15, 1e15));
        for (axis, column) in model.iter_mut().enumerate() {
            // A heavy diagonal of either sign keeps it well conditioned.
            column[axis] += dice.pick(&[8.0, -8.0]);
            *column =
                [column[0] * scale, column[1] * scale, column[2] * scale, f32::from(axis == 3)];
        }
        let positions: Vec<[f32; 3]> =
            (0..dice.below(100)).map(|_| dice.vector(2.0).into()).collect();
        let lengths = [1.0, 1e-12, 1e12, 0.0];
        let normals: Vec<[f32; 3]> =
            positions.iter().map(|_| (dice.direction() * dice.pick(&lengths)).into()).collect();

        for backend in backends() {
            let [mut clip, mut unit] = [(); 2].map(|()| vec![[9.0; 4]; positions.len()]);
            let transform = Transform::clip_positions(&mvp).unwrap().with_backend(backend);
            transform.apply(Input::packed(&positions), Output::packed4(&mut clip)).unwrap();
            assert_eq!(in_planes(&transform, &positions, 4), clip);
            let transform = Transform::normals(&model).unwrap().with_backend(backend);
            transform.apply(Input::packed(&normals), Output::packed4(&mut unit)).unwrap();
            assert_eq!(in_planes(&transform, &normals, 3), unit);
            for i in 0..positions.len() {
                let [x, y, z] = reference::transform_normal(&model, normals[i]);
                assert_abs_diff_eq!(unit[i].map(f64::from)[..], [x, y, z, 0.0], epsilon = 1e-6);
                assert_abs_diff_eq!(
                    clip[i].map(f64::from)[..],
                    reference::clip_position(&mvp, positions[i]),
                    epsilon = 3e-6
                );
            }
        }
    });
}

#[test]
fn transforms_stay_finite() {
    for_all(500, |bytes| {
        let dice = &mut Dice::wild(bytes);
        let matrix = [0.0, 0.0, 0.0, 1.0].map(|w| dice.vector(1e30).extend(w).into());
        let vectors: Vec<[f32; 3]> = (0..50).map(|_| dice.vector(1e20).into()).collect();
        for transform in
            [Transform::normals(&matrix).unwrap(), Transform::clip_positions(&matrix).unwrap()]
        {
            for backend in backends() {
                let mut results = [[0.0; 4]; 50];
                transform
                    .with_backend(backend)
                    .apply(Input::packed(&vectors), Output::packed4(&mut results))
                    .unwrap();
                assert!(results.as_flattened().iter().all(|c| c.is_finite()), "{results:?}");
            }
        }
    });
}
