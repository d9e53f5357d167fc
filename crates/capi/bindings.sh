#!/usr/bin/env bash
# Prints `src/header.rs`, which is the header as Rust sees it.
set -euo pipefail
cd "$(dirname "$0")"
bindgen include/vertexlight.h --allowlist-file '.*vertexlight.h' --blocklist-type vertexlight_shader \
    --no-prepend-enum-name --no-layout-tests --with-derive-default --merge-extern-blocks --use-core \
    --translate-enum-integer-types --rust-target 1.100 --rust-edition 2024 --disable-header-comment \
    --raw-line "//! Generated from \`include/vertexlight.h\` by \`bindings.sh\`." --raw-line '' \
    --raw-line '#![allow(improper_ctypes, clippy::undocumented_unsafe_blocks)]' --raw-line '' \
    --raw-line 'use super::shader::vertexlight_shader;' | rustfmt --edition 2024
