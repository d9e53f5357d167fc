//! The contract's lines, as checks on any case.

use crate::{Case, Dice, Engine, Shaded};

/// Every channel is within the contract's bound. Returns the worst error, as a fraction of it.
pub fn accurate(engine: &Engine, case: &Case) -> f64 {
    let (reference, mut worst) = (case.reference().expect("a valid case"), 0.0_f64);
    for (index, (vertex, sides)) in case.vertices.iter().zip(engine.shade(case)).enumerate() {
        for &side in case.sides() {
            let (envelope, found) = (reference.envelope(vertex, side), sides[side as usize]);
            let error = envelope
                .error(&found.color, if case.specular_output { &found.specular } else { &[] });
            assert!(
                error <= 1.0,
                "{}: {side:?} of vertex {index} is {error:.2} times the bound out\n{found:?}\n{envelope:?}\n{:?}",
                engine.name,
                Case { vertices: vec![*vertex], ..case.clone() }
            );
            worst = worst.max(error);
        }
    }
    worst
}

/// Each vertex has the same bits after the vertices are repeated, reordered, and mixed with
/// neighbours that are NaN, infinite or anything else.
pub fn independent(engine: &Engine, case: &Case, dice: &mut Dice<'_>) {
    let expected = engine.shade(case);
    let (mut mixed, mut origins) = (case.clone(), Vec::new());
    mixed.vertices.clear();
    // Runs of one vertex let whole registers take shortcuts that they could not take before.
    while mixed.vertices.len() < 300 && (origins.is_empty() || !dice.one_in(12)) {
        let index = dice.below(case.vertices.len());
        let (mut vertex, spoiled) = (case.vertices[index], !origins.is_empty() && dice.one_in(4));
        if spoiled {
            let any = f32::from_bits(dice.bits());
            let slot = if dice.one_in(2) { &mut vertex.position } else { &mut vertex.normal };
            slot[dice.below(3)] = dice.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, any]);
        }
        for _ in 0..dice.pick(&[64, 1, 1, 3]) {
            mixed.vertices.push(vertex);
            origins.push((!spoiled).then_some(index));
        }
    }
    let bits = |sides: [Shaded; 2]| sides.map(|side| side.bits());
    let same_streams = |case: &Case| (case.surface().is_some(), case.occlusion().is_some());
    if same_streams(&mixed) != same_streams(case) {
        return;
    }
    for (at, (origin, found)) in origins.into_iter().zip(engine.shade(&mixed)).enumerate() {
        if let Some(index) = origin {
            let (name, expected) = (&engine.name, expected[index]);
            assert!(
                bits(found) == bits(expected),
                "{name}: vertex {index} changed at {at}\n{expected:?}\n{found:?}\n{case:?}"
            );
        }
    }
}

/// For a case of any finite numbers: it is refused, or every result is finite and independent.
pub fn robust(engines: &[Engine], dice: &mut Dice<'_>) {
    let mut case = Case::generate(dice);
    // The generator's own arithmetic can overflow.
    case.vertices
        .retain(|vertex| vertex.position.iter().chain(&vertex.normal).all(|c| c.is_finite()));
    assert_eq!(case.shader().is_ok(), case.reference().is_ok());
    if case.shader().is_err() || case.vertices.is_empty() {
        return;
    }
    for engine in engines {
        for found in engine.shade(&case).as_flattened() {
            let finite = found.color.iter().chain(&found.specular).all(|c| c.is_finite());
            assert!(finite, "{}: {found:?}\n{case:?}", engine.name);
        }
        independent(engine, &case, dice);
    }
}
