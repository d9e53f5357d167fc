//! The binary, on small files that are made here.

mod bake;
mod basics;
mod builder;
mod folder;
mod gltf_geometry;
mod gltf_looks;
mod machine;
mod text_formats;
