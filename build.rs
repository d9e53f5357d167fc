//! Tells the crate when it is not being optimised.
//!
//! Inlined code then gives every temporary its own stack slot, and a kernel's frame would pass a
//! megabyte. So in such a build the kernel's functions stay calls.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
