cmake_minimum_required(VERSION 3.16)
project(vertexlight_example C)

get_filename_component(ROOT "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)
set(CARGO_TARGET_DIR "${ROOT}/target" CACHE PATH "Where cargo builds")
set(LIBRARY "${CARGO_TARGET_DIR}/release/${CMAKE_STATIC_LIBRARY_PREFIX}vertexlight${CMAKE_STATIC_LIBRARY_SUFFIX}")

add_custom_target(vertexlight
    COMMAND cargo build --release -p vertexlight-capi --target-dir "${CARGO_TARGET_DIR}"
    WORKING_DIRECTORY "${ROOT}"
    BYPRODUCTS "${LIBRARY}")

find_package(Threads REQUIRED)
add_executable(in_place in_place.c)
add_dependencies(in_place vertexlight)
set_target_properties(in_place PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(in_place PRIVATE ../include)
target_link_libraries(in_place PRIVATE "${LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS} m)
