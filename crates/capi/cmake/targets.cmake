# Defines vertexlight::static, vertexlight::shared and vertexlight::vertexlight, which is the shared
# library if BUILD_SHARED_LIBS is on and otherwise the archive.
if(TARGET vertexlight::vertexlight)
    return()
endif()

add_library(vertexlight::static STATIC IMPORTED ${VERTEXLIGHT_SCOPE})
set_target_properties(vertexlight::static PROPERTIES
    IMPORTED_LOCATION "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_ARCHIVE}"
    INTERFACE_INCLUDE_DIRECTORIES "${VERTEXLIGHT_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${VERTEXLIGHT_SYSTEM_LIBS}")

add_library(vertexlight::shared SHARED IMPORTED ${VERTEXLIGHT_SCOPE})
set_target_properties(vertexlight::shared PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${VERTEXLIGHT_INCLUDE_DIR}"
    INTERFACE_COMPILE_DEFINITIONS VERTEXLIGHT_SHARED)
if(WIN32)
    set_target_properties(vertexlight::shared PROPERTIES
        IMPORTED_LOCATION "${VERTEXLIGHT_BIN_DIR}/${VERTEXLIGHT_LOADED}"
        IMPORTED_IMPLIB "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_LINKED}")
else()
    set_target_properties(vertexlight::shared PROPERTIES
        IMPORTED_LOCATION "${VERTEXLIGHT_LIB_DIR}/${VERTEXLIGHT_LOADED}"
        IMPORTED_SONAME "${VERTEXLIGHT_SONAME}")
endif()

add_library(vertexlight::vertexlight INTERFACE IMPORTED ${VERTEXLIGHT_SCOPE})
if(BUILD_SHARED_LIBS)
    target_link_libraries(vertexlight::vertexlight INTERFACE vertexlight::shared)
else()
    target_link_libraries(vertexlight::vertexlight INTERFACE vertexlight::static)
endif()
