# The C library: the header, an archive, a shared library, a CMake package and a pkg-config file.
# Building it needs cargo. Using an installed copy does not.
cmake_minimum_required(VERSION 3.16)

file(STRINGS Cargo.toml version REGEX "^version = \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(vertexlight VERSION ${version} LANGUAGES C)
# It changes only when a compiled program would break.
set(ABI_VERSION 1)

set(VERTEXLIGHT_RUST_TARGET "" CACHE STRING "Rust's name for the target, if that is not the host")
set(VERTEXLIGHT_CARGO_FLAGS "" CACHE STRING "More arguments for cargo")

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(crates/capi/cmake/cargo.cmake)

# What the targets are made of, here and then once installed.
set(VERTEXLIGHT_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/crates/capi/include")
set(VERTEXLIGHT_LIB_DIR "${PROJECT_BINARY_DIR}/lib")
set(VERTEXLIGHT_BIN_DIR "${PROJECT_BINARY_DIR}/lib")
set(VERTEXLIGHT_SCOPE GLOBAL)
include(crates/capi/cmake/targets.cmake)
add_dependencies(vertexlight::static vertexlight)
add_dependencies(vertexlight::shared vertexlight)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/vertexlight")
configure_package_config_file(crates/capi/cmake/config.cmake.in vertexlight-config.cmake
    INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(vertexlight-config-version.cmake COMPATIBILITY SameMajorVersion)

# Relative paths let `cmake --install --prefix` choose the prefix later.
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN VERTEXLIGHT_SYSTEM_LIBS " " system_libs)
configure_file(crates/capi/cmake/vertexlight.pc.in vertexlight.pc @ONLY)

install(FILES crates/capi/include/vertexlight.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/vertexlight.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/vertexlight-config.cmake" "${PROJECT_BINARY_DIR}/vertexlight-config-version.cmake"
    crates/capi/cmake/targets.cmake DESTINATION "${package_dir}")
install(FILES "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_ARCHIVE}" "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_LINKED}" TYPE LIB)
if(WIN32)
    install(PROGRAMS "${VERTEXLIGHT_BIN_DIR}/${VERTEXLIGHT_LOADED}" TYPE BIN)
else()
    install(PROGRAMS "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_LOADED}" TYPE LIB)
endif()
