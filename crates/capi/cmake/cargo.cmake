# Makes the target `vertexlight`, which builds both libraries into `lib`. It sets the names of their
# files, and the system libraries that the archive needs.

find_program(VERTEXLIGHT_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT VERTEXLIGHT_CARGO)
    message(FATAL_ERROR "Building vertexlight needs cargo, which https://rustup.rs installs.")
endif()

set(target "${VERTEXLIGHT_RUST_TARGET}")
if(NOT target)
    execute_process(COMMAND "${VERTEXLIGHT_CARGO}" -vV OUTPUT_VARIABLE about)
    string(REGEX REPLACE ".*host: ([^\r\n]+).*" "\\1" target "${about}")
    if(CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "To cross-compile vertexlight, set VERTEXLIGHT_RUST_TARGET to Rust's name for the target.")
    elseif(CMAKE_SIZEOF_VOID_P EQUAL 4)
        string(REGEX REPLACE "^x86_64" "i686" target "${target}")
    endif()
endif()

# The files that a program links against and that it loads, and what cargo calls them.
set(crate_types staticlib,cdylib)
if(MSVC)
    set(VERTEXLIGHT_ARCHIVE vertexlight.lib)
    set(VERTEXLIGHT_LINKED vertexlight.dll.lib)
    set(VERTEXLIGHT_LOADED vertexlight.dll)
    set(VERTEXLIGHT_SYSTEM_LIBS kernel32 ntdll userenv ws2_32 dbghelp)
elseif(WIN32)
    set(VERTEXLIGHT_ARCHIVE libvertexlight.a)
    set(VERTEXLIGHT_LINKED libvertexlight.dll.a)
    set(VERTEXLIGHT_LOADED vertexlight.dll)
    set(VERTEXLIGHT_SYSTEM_LIBS -lkernel32 -lntdll -luserenv -lws2_32 -ldbghelp -ladvapi32)
elseif(APPLE)
    set(VERTEXLIGHT_ARCHIVE libvertexlight.a)
    set(VERTEXLIGHT_LINKED libvertexlight.dylib)
    set(VERTEXLIGHT_LOADED libvertexlight.${ABI_VERSION}.dylib)
    set(VERTEXLIGHT_SYSTEM_LIBS -lm)
    set(VERTEXLIGHT_SONAME "@rpath/${VERTEXLIGHT_LOADED}")
    set(link_flags "-Clink-arg=-Wl,-install_name,${VERTEXLIGHT_SONAME}")
else()
    set(VERTEXLIGHT_ARCHIVE libvertexlight.a)
    set(VERTEXLIGHT_LINKED libvertexlight.so)
    set(VERTEXLIGHT_LOADED libvertexlight.so.${ABI_VERSION})
    set(VERTEXLIGHT_SYSTEM_LIBS -pthread -ldl -lm)
    set(VERTEXLIGHT_SONAME "${VERTEXLIGHT_LOADED}")
    set(crate_types staticlib)
endif()
if(CMAKE_CROSSCOMPILING AND NOT MSVC)
    list(APPEND link_flags "-Clinker=${CMAKE_C_COMPILER}")
endif()

set(built "${PROJECT_BINARY_DIR}/cargo/${target}/c")
set(lib "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${lib}")
separate_arguments(cargo_flags NATIVE_COMMAND "${VERTEXLIGHT_CARGO_FLAGS}")

# The archive's objects become one, in which every symbol but ours is local.
set(pack COMMAND "${CMAKE_COMMAND}" -E remove -f "${lib}/${VERTEXLIGHT_ARCHIVE}"
    COMMAND "${CMAKE_AR}" rcs "${lib}/${VERTEXLIGHT_ARCHIVE}" merged.o)
if(WIN32)
    # Merging does not suit this object format, and here Rust's runtime defines no C maths.
    set(seal COMMAND "${CMAKE_COMMAND}" -E copy "${built}/${VERTEXLIGHT_ARCHIVE}" "${built}/${VERTEXLIGHT_LINKED}" "${built}/${VERTEXLIGHT_LOADED}" "${lib}")
else()
    separate_arguments(c_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
    if(APPLE)
        set(seal COMMAND "${CMAKE_C_COMPILER}" ${c_flags} -r -nostdlib -o merged.o "${built}/${VERTEXLIGHT_ARCHIVE}"
            -u _vertexlight_version "-Wl,-exported_symbol,_vertexlight_*" ${pack}
            COMMAND "${CMAKE_COMMAND}" -E copy "${built}/${VERTEXLIGHT_LINKED}" "${lib}/${VERTEXLIGHT_LOADED}")
    else()
        # Cargo's shared library would also export the handlers of src/panics.rs.
        set(seal COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=${built}/${VERTEXLIGHT_ARCHIVE}" -DOBJECT=merged.o
            "-DHEADER=${PROJECT_SOURCE_DIR}/crates/capi/include/vertexlight.h" "-DC_COMPILER=${CMAKE_C_COMPILER}"
            "-DC_FLAGS=${CMAKE_C_FLAGS}" "-DREADELF=${CMAKE_READELF}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
            -P "${CMAKE_CURRENT_LIST_DIR}/seal.cmake" ${pack}
            COMMAND "${CMAKE_C_COMPILER}" ${c_flags} -shared -o "${lib}/${VERTEXLIGHT_LOADED}" merged.o
                ${VERTEXLIGHT_SYSTEM_LIBS} "-Wl,-soname,${VERTEXLIGHT_SONAME},--gc-sections,-z,relro,-z,now")
    endif()
    list(APPEND seal COMMAND "${CMAKE_COMMAND}" -E create_symlink "${VERTEXLIGHT_LOADED}" "${lib}/${VERTEXLIGHT_LINKED}")
endif()

# Cargo knows best whether anything has changed, so it always runs.
add_custom_target(vertexlight_cargo
    COMMAND "${VERTEXLIGHT_CARGO}" rustc --locked --manifest-path "${PROJECT_SOURCE_DIR}/crates/capi/Cargo.toml" --profile c
        --target "${target}" --target-dir "${PROJECT_BINARY_DIR}/cargo" --crate-type ${crate_types} ${cargo_flags} -- ${link_flags}
    BYPRODUCTS "${built}/${VERTEXLIGHT_ARCHIVE}" VERBATIM)
set(libraries "${lib}/${VERTEXLIGHT_ARCHIVE}" "${lib}/${VERTEXLIGHT_LINKED}" "${lib}/${VERTEXLIGHT_LOADED}")
add_custom_command(OUTPUT ${libraries} ${seal} DEPENDS "${built}/${VERTEXLIGHT_ARCHIVE}" "${CMAKE_CURRENT_LIST_DIR}/seal.cmake" VERBATIM)
add_custom_target(vertexlight ALL DEPENDS ${libraries})
add_dependencies(vertexlight vertexlight_cargo)
