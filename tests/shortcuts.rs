//! Shortcuts keep the bound where their errors add up, and culling changes no bit.

use vertexlight::reference::Vertex;
use vertexlight::{Attenuation, ColorSource, Light, Material, Normals, Term, Viewer, opengl};
use vertexlight_testkit::{Case, Engine, checks};

const WHITE: [f32; 3] = [1.0; 3];

/// Normals that tilt from +z by up to `widest` radians, most of them by far less.
fn fan(count: usize, widest: f32) -> Vec<Vertex> {
    let vertex = |i: usize| {
        let tilt = widest * (i as f32 / count as f32).powi(2);
        Vertex::new(
            [0.01 * (i as f32).sin(), 0.0, 0.0],
            [tilt.sin() * 0.6, tilt.sin() * 0.8, tilt.cos()].map(|c| c * (1.0 + i as f32 / 7.0)),
        )
    };
    (0..count).map(vertex).collect()
}

/// The worst error of each backend under Phong and Blinn, with no diffuse term to widen the bound.
fn highlights(lights: &[Light], shininess: f32, vertices: &[Vertex]) -> Vec<f64> {
    let worst = |engine: &Engine| {
        let errors = [Material::phong, Material::blinn_phong].map(|model| {
            let case = Case::new(lights, model([0.0; 3], WHITE, shininess))
                .seen_by(Viewer::at([0.0, 0.0, 3.0]));
            checks::accurate(engine, &Case { vertices: vertices.to_vec(), ..case })
        });
        errors[0].max(errors[1])
    };
    Engine::backends().iter().map(worst).collect()
}

#[test]
fn a_thousand_dim_lights() {
    let light =
        |i: usize| Light::point([0.0, 0.0, 2.0 + i as f32 * 1e-3], [2e-3; 3], Attenuation::NONE);
    let lights: Vec<_> = (0..1000).map(light).collect();
    for shininess in [0.5, 10.0, 128.0] {
        highlights(&lights, shininess, &fan(40, 1.6));
    }
}

#[test]
fn one_very_bright_light() {
    for shininess in [2.0, 10.0, 128.0] {
        highlights(
            &[Light::point([0.0, 0.0, 2.0], [1e12; 3], Attenuation::INVERSE_SQUARE)],
            shininess,
            &fan(2000, 3.0),
        );
    }
}

#[test]
fn every_shininess_up_to_the_thousands() {
    let mut worst = vec![0.0_f64; Engine::backends().len()];
    for step in 0..150 {
        let (shininess, distance) = (0.5 * 1.07_f32.powi(step), 1.0 + step as f32 / 50.0);
        let light = Light::point(
            [0.0, 0.0, distance],
            [9.0; 3],
            Attenuation::inverse_polynomial(0.0, 1.0, 0.0),
        );
        let errors = highlights(&[light], shininess, &fan(300, (6.0 / shininess.sqrt()).min(2.0)));
        worst.iter_mut().zip(errors).for_each(|(worst, error)| *worst = worst.max(error));
    }
    println!("the worst errors, as fractions of the bound: {worst:.3?}");
}

/// A cone and a highlight may each have a fit, and their errors add up.
#[test]
fn every_cone_exponent_times_a_highlight() {
    let mut worst = vec![0.0_f64; Engine::backends().len()];
    let exponents = (0..60).map(|step| 0.3 * 1.108_f32.powi(step)).chain([1.0, 2.0, 3.0, 24.99]);
    for exponent in exponents {
        let spot = opengl::Light {
            position: [0.0, 0.0, 3.0, 1.0],
            spot_exponent: exponent,
            spot_cutoff_half_degrees: 90.0,
            ..opengl::Light::LIGHT0
        };
        // From the axis to nearly a right angle. Each normal points a little to one side of the light.
        let vertex = |i: usize| {
            let off_axis = 1.57 * (i as f32 / 600.0).powi(2);
            let tilt = 0.04 * (i % 5) as f32 - off_axis;
            Vertex::new([3.0 * off_axis.tan(), 0.0, 0.0], [tilt.sin(), 0.0, tilt.cos()])
        };
        let errors = highlights(&[spot.into()], 30.0, &Vec::from_iter((0..600).map(vertex)));
        worst.iter_mut().zip(errors).for_each(|(worst, error)| *worst = worst.max(error));
    }
    println!("the worst errors under a cone, as fractions of the bound: {worst:.3?}");
}

/// Random scenes are seldom plain enough for this.
#[test]
fn plain_lights_on_vertex_colors() {
    let lights = [
        Light::point([0.0, 0.0, 2.0], WHITE, Attenuation::NONE),
        Light::directional_from([0.0, 1.0, 1.0], WHITE),
    ];
    let mut vertices = fan(40, 1.6);
    vertices.iter_mut().for_each(|vertex| vertex.colors[0] = Some([0.2, 0.5, 0.9, 1.0]));
    for lights in [&lights[..1], &lights[1..], &lights] {
        for model in [Material::phong, Material::blinn_phong] {
            let case =
                Case { vertices: vertices.clone(), ..Case::new(lights, model(WHITE, WHITE, 9.0)) };
            for engine in Engine::backends() {
                checks::accurate(&engine, &case);
            }
        }
    }
}

/// Such a normal takes the base past 1, where a fit ends.
#[test]
fn every_shininess_with_normals_longer_than_one() {
    let lights = [Light::directional_from([0.0, 0.0, 1.0], WHITE)];
    for shininess in (0..40).map(|step| 0.3 * 1.15_f32.powi(step)) {
        let length = |i: i32| 8.0_f32.powf(0.7_f32.powi(i) / shininess);
        let vertices =
            Vec::from_iter((0..24).map(|i| Vertex::new([0.0; 3], [0.0, 0.0, length(i)])));
        let case = Case::new(&lights, Material::blinn_phong([0.0; 3], WHITE, shininess));
        let case = Case { scene: case.scene.with_normals(Normals::Unchanged), vertices, ..case };
        for engine in Engine::backends() {
            checks::accurate(&engine, &case);
        }
    }
}

/// The first directional lights are added before any are culled.
#[test]
fn culling_adds_no_light_twice() {
    let sun = Light::directional_from([0.0, 0.0, 1.0], [0.125; 3]);
    let lamp = Light::point([0.0, 0.0, 9.0], WHITE, Attenuation::NONE.with_range(1.0));
    for suns in 1..=4 {
        let lights = [vec![sun; suns], vec![lamp; 70], vec![sun]].concat();
        let case = Case { vertices: fan(20, 1.0), ..Case::new(&lights, Material::lambert(WHITE)) };
        Engine::backends().iter().for_each(|engine| _ = checks::accurate(engine, &case));
    }
}

#[test]
fn culling_changes_no_bit() {
    // With the longest range, every light reaches every tile.
    for (side, range) in [(6, 0.5), (24, 0.2), (24, 3.0)] {
        let at = |i: usize| 2.0 * i as f32 / side as f32 - 1.0;
        let light = |i: usize| match i % 50 {
            7 => Light::directional_from([0.3, 0.0, 1.0], [0.01; 3]),
            kind => {
                let attenuation = [
                    Attenuation::NONE.with_range(range),
                    Attenuation::NONE.with_smooth_range(range),
                ][kind % 2];
                Light::point([at(i % side), at(i / side), 0.1], [0.1; 3], attenuation)
            }
        };
        let mut case = Case::new(
            &Vec::from_iter((0..side * side).map(light)),
            Material::phong(WHITE, WHITE, 8.0),
        );
        case.model[0] = [1.2, 0.1, 0.0, 0.0];
        let vertex = |i: usize| {
            Vertex::new(
                [(i % 100) as f32 / 50.0 - 1.0, (i / 100) as f32 / 2.0 - 1.0, 0.0],
                [0.1, 0.0, 1.0],
            )
        };
        let vertices: Vec<_> = (0..400).map(vertex).collect();
        // Two far corners in every tile make its box reach every light.
        let corners = [-9.0, 9.0].map(|c| Vertex::new([c; 3], [0.0, 0.0, 1.0]));
        let padded = vertices.iter().flat_map(|&vertex| [vertex, corners[0], corners[1]]).collect();
        let (culled, unculled) =
            (Case { vertices, ..case.clone() }, Case { vertices: padded, ..case });
        for engine in Engine::backends() {
            assert!(
                engine.shade(&culled).iter().eq(engine.shade(&unculled).iter().step_by(3)),
                "{}",
                engine.name
            );
            checks::accurate(
                &engine,
                &Case { vertices: culled.vertices[150..220].to_vec(), ..culled.clone() },
            );
        }
    }
}

#[test]
fn culling_keeps_a_light_whose_range_ends_on_the_vertex() {
    // Every light is at its range from the one place where all the vertices are.
    let light = |i: usize| {
        let place = [1.1, 2.3, 3.7].map(|rate| (rate * i as f32).sin() * 1.5_f32.powi(i as i32));
        let range = place.iter().map(|&c| f64::from(c).powi(2)).sum::<f64>().sqrt() as f32;
        Light::point(place, [0.0; 3], Attenuation::NONE.with_range(range)).with_ambient([1.0; 3])
    };
    let case = Case::new(&Vec::from_iter((1..60).map(light)), Material::lambert(WHITE));
    let corners = [-1e12, 1e12].map(|c| Vertex::new([c; 3], [0.0, 0.0, 1.0]));
    let unculled =
        Case { vertices: vec![case.vertices[0], corners[0], corners[1]], ..case.clone() };
    for engine in Engine::backends() {
        let culled = engine.shade(&case)[0];
        assert_eq!(culled, engine.shade(&unculled)[0], "{}", engine.name);
        assert!((10.0..59.0).contains(&culled[0].color[0]), "{culled:?}");
    }
}

/// The vertex has the same bits in a register that skips the light, and beside one that it reaches.
#[track_caller]
fn skipping_changes_no_bit(case: &Case, unlit: Vertex) {
    let mut vertices = vec![unlit; 64];
    vertices[63].position = [0.0; 3];
    for engine in Engine::backends() {
        let shaded = engine.shade(&Case { vertices: vertices.clone(), ..case.clone() });
        assert_eq!(shaded[0][0].bits(), shaded[62][0].bits(), "{}", engine.name);
    }
}

#[test]
fn a_skipped_light_leaves_zero_with_the_same_sign() {
    // Every term is −0, until a light that is out of range adds +0 to one of them.
    let light =
        Light::point([0.0; 3], WHITE, Attenuation::NONE.with_range(1.0)).with_ambient(WHITE);
    let material = Material::lambert(WHITE)
        .with_emissive([-0.0; 3])
        .with_source(Term::Diffuse, ColorSource::Colors)
        .with_source(Term::Specular, ColorSource::Colors);
    let mut vertex = Vertex::new([5.0, 0.0, 0.0], WHITE);
    vertex.colors[0] = Some([-1.0; 4]);
    skipping_changes_no_bit(&Case::new(&[light], material).with_ambient(-0.0), vertex);

    // The same where one sum holds every term.
    let light =
        Light::point([0.0; 3], WHITE, Attenuation::NONE.with_smooth_range(1.0)).with_ambient(WHITE);
    let material = Material::lambert(WHITE).with_emissive([-0.0; 3]).with_ambient([-1.0; 3]);
    skipping_changes_no_bit(&Case::new(&[light], material), Vertex::new([5.0, 0.0, 0.0], WHITE));
}

#[test]
fn a_smooth_range_too_long_to_square_ends_where_its_shortcut_does() {
    let attenuation = Attenuation::NONE.with_smooth_range(1e20);
    let light = Light::point([0.0; 3], WHITE, attenuation).with_ambient(WHITE);
    // Its squared distance is the largest float.
    let vertex = Vertex::new([f32::MAX.sqrt(), 4.5e15, 0.0], WHITE);
    skipping_changes_no_bit(&Case::new(&[light], Material::lambert(WHITE)), vertex);
}
