//! The tool's readers and writers: no file makes them panic, and what they bake can be read again.

#![no_main]

use clap::Parser;
use vertexlight_cli::arguments::Command;
use vertexlight_cli::bake::{Baked, Format};
use vertexlight_cli::load::{Files, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Command::Bake(bake) = Command::parse_from(["vertexlight", "bake", "model", "-o", "baked"])
    else {
        unreachable!()
    };
    let (format, baked_extension) =
        if bytes.len().is_multiple_of(2) { (Format::Glb, "glb") } else { (Format::Ply, "ply") };
    // An OBJ may name itself as its library, so that MTL is reached too. No file on disk is allowed.
    let files = || Files::in_memory("self.mtl", bytes);
    for extension in ["gltf", "obj", "ply", "stl"] {
        let Ok(mut model) = parse(extension, bytes.to_vec(), files()) else { continue };
        let Ok(baked) = Baked::new(&mut model, &bake.options, format) else { continue };
        let mut file = Vec::new();
        if baked.write(&model, &mut file).is_ok() {
            let again = parse(baked_extension, file, Files::default()).expect("a bake can be read");
            assert!(again.triangle_count() >= model.triangle_count());
        }
    }
});
