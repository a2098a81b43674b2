# Settings for a build of Tactus itself. A project that includes Tactus makes these choices for itself.

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Installed programs and libraries find the shared libraries beside them, wherever the prefix is moved.
if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(APPLE)
        set(CMAKE_INSTALL_RPATH "@loader_path;@loader_path/${bin_to_lib}")
    else()
        set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/${bin_to_lib}")
    endif()
endif()

# These settings let checkouts in different folders share results, precompiled headers included.
option(TACTUS_CCACHE "Compile through ccache if it is installed" ON)
find_program(TACTUS_CCACHE_PROGRAM ccache)
if(TACTUS_CCACHE AND TACTUS_CCACHE_PROGRAM AND "${CMAKE_CXX_COMPILER_LAUNCHER}" MATCHES "^$|ccache$")
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
        "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        "${TACTUS_CCACHE_PROGRAM}")
endif()

# scripts/setup puts each conda-forge package in a prefix of its own, so it can shadow no other package.
set(user_cache "$ENV{XDG_CACHE_HOME}")
if(NOT user_cache)
    set(user_cache "$ENV{HOME}/.cache")
endif()
foreach(package IN ITEMS EnTT imgui)
    string(TOLOWER "${package}" folder)
    if(NOT DEFINED ${package}_ROOT AND NOT CMAKE_CROSSCOMPILING
       AND EXISTS "${user_cache}/tactus/conda/${folder}")
        set(${package}_ROOT "${user_cache}/tactus/conda/${folder}")
    endif()
endforeach()

# Most of a file's time goes into templates that its neighbours instantiate too.
set(CMAKE_UNITY_BUILD ${TACTUS_UNITY_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
if(TACTUS_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes a source that is included for a header, whose anonymous types would differ between files.
    add_compile_options(-Wno-subobject-linkage)
endif()
