# Run with `cmake -P`. Merges the ELF objects of Rust's ARCHIVE into OBJECT, in which only the HEADER's
# functions are global and only what they reach is kept. The archive also exports Rust's runtime, which
# would replace the program's own `sqrt` and `floor`.

function(run)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}: ${status}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

file(READ "${HEADER}" header)
string(REGEX MATCHALL "\nVERTEXLIGHT_API [^(]+" roots "${header}")
list(TRANSFORM roots REPLACE ".*(vertexlight_[a-z0-9_]+)$" "-Wl,-u,\\1")

# See src/panics.rs. Each version of Rust puts its own prefix on these two names.
run("${READELF}" --syms --wide "${ARCHIVE}")
set(theirs rust_begin_unwind __rust_alloc_error_handler)
set(ours rust_vertexlight_panic rust_vertexlight_out_of_memory)
foreach(index 0 1)
    list(GET theirs ${index} name)
    list(GET ours ${index} replacement)
    if(output MATCHES " UND ([A-Za-z0-9_]*${name})\n")
        list(APPEND roots "-Wl,--wrap=${CMAKE_MATCH_1},--defsym=__wrap_${CMAKE_MATCH_1}=${replacement},-u,${replacement}")
    endif()
endforeach()

separate_arguments(flags NATIVE_COMMAND "${C_FLAGS}")
run("${C_COMPILER}" ${flags} -r -nostdlib -o "${OBJECT}" "${ARCHIVE}" ${roots} -Wl,--gc-sections,--force-group-allocation)
# The code that is gone leaves its imports behind, and a static link would warn of `getaddrinfo`.
run("${OBJCOPY}" --strip-debug -R .llvmbc -R .llvmcmd --wildcard --strip-unneeded-symbol=get* --keep-global-symbol=vertexlight_* "${OBJECT}")
