//! What the tool does to the user's other files and to the terminal.

use serde_json::json;

use crate::builder::{Gltf, SQUARE};
use crate::folder::{Folder, RED};

fn entries(folder: &Folder) -> usize {
    std::fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_file_outside_the_models_folder_is_read_only_if_that_is_allowed() {
    let folder = Folder::new();
    let private =
        folder.png("other/private.png", &[RED]).write("model/empty", "").read("other/private.png");
    let mut names = vec![
        "../other/private.png".to_owned(),
        "%2E%2E/other/private.png".into(),
        folder.path("other/private.png").display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../other", folder.path("model/link")).unwrap();
        names.push("link/private.png".into());
    }
    for name in names {
        let mut gltf = Gltf::new(&SQUARE);
        gltf.set_base_texture(&name);
        folder.write(
            "model/m.obj",
            "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1",
        );
        folder.write("model/m.mtl", format!("newmtl a\nmap_Kd {}", name.replace("%2E", ".")));
        for model in [gltf.save(&folder, "model/m.gltf"), "model/m.obj"] {
            for flags in ["", "--allow-folder other"] {
                let printed = folder.run("bake", model, &format!("-o out.glb {flags}")).unwrap();
                let is_copied =
                    folder.read("out.glb").windows(private.len()).any(|bytes| bytes == private);
                assert_eq!(is_copied, !flags.is_empty(), "{name}");
                assert_eq!(
                    printed.contains("private.png: it is outside")
                        && printed.contains("--allow-folder"),
                    !is_copied
                );
            }
        }
    }
}

#[test]
fn a_buffer_outside_the_models_folder_is_an_error() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    gltf.save(&folder, "m.gltf");
    gltf.json["buffers"][0]["uri"] = "../m.gltf.bin".into();
    folder.refuses("model/m.gltf", gltf.json.to_string(), "--allow-folder");
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_is_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    std::fs::set_permissions(
        folder.write("a/old.png", "old").path("a/old.png"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    for target in ["old.png", "new.png"] {
        let link = format!("a/to-{target}");
        symlink(target, folder.path(&link)).unwrap();
        folder.run("render", "", &format!("--size 8x8 -o {link}")).unwrap();
        assert!(
            folder.path(&link).is_symlink()
                && folder.read(&format!("a/{target}")).starts_with(b"\x89PNG")
        );
    }
    assert_eq!(folder.path("a/old.png").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_failed_write_leaves_nothing() {
    let folder = Folder::new();
    let message =
        folder.write("out.png/inside", "").run("render", "", "--size 8x8 -o out.png").unwrap_err();
    assert!(
        message.contains("out.png: it is not a regular file") && entries(&folder) == 1,
        "{message}"
    );
}

#[test]
fn a_name_from_a_model_reaches_the_terminal_as_text() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    for list in ["extensionsUsed", "extensionsRequired"] {
        gltf.json[list] = json!(["Стена\u{1b}[31m\u{202e}\nerror: forged"]);
        let (Ok(printed) | Err(printed)) =
            folder.run("render", gltf.save(&folder, "m.gltf"), "--size 8x8 -o out.png");
        assert!(
            printed.contains(r"Стена\u{1b}[31m\u{202e}\nerror") && printed.lines().count() == 1,
            "{printed}"
        );
    }
}

#[test]
fn textures_are_counted_before_any_is_decoded_and_a_bake_decodes_none() {
    // The header of a PNG of 16,384 × 16,384 pixels, and the start of its data.
    let header =
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0@\0\0\0@\0\x08\0\0\0\0\x8c\xa3\x4f\x58\0\0\0\x01IDAT";
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    let first = gltf.primitive().clone();
    gltf.set_base_texture("a.png");
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": gltf.texture("b.png") } });
    let second =
        json!({ "attributes": first["attributes"], "material": gltf.push("materials", material) });
    gltf.json["meshes"][0]["primitives"] = json!([first, second]);
    folder.write("a.png", header).write("b.png", header);
    let message = folder.run("render", gltf.save(&folder, "m.gltf"), "-o out.png").unwrap_err();
    assert!(message.contains("its textures have 536870912 pixels"), "{message}");
    assert_eq!(folder.run("bake", "m.gltf", "-o out.glb").unwrap(), "");
}
