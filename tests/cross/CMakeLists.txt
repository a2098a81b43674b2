# Part of the main build, and a project of its own for scripts/cross.
cmake_minimum_required(VERSION 3.21...3.31)
if(NOT TARGET tactus::tactus)
    project(tactus_cross LANGUAGES CXX)
    add_subdirectory(../.. tactus)
endif()

add_executable(scenarios main.cpp scenarios.cpp)
target_link_libraries(scenarios PRIVATE tactus::tactus)
tactus_warnings(scenarios)

# Only Windows runs this. Elsewhere it is there for the linters.
add_executable(locked_file EXCLUDE_FROM_ALL locked_file.cpp)
target_link_libraries(locked_file PRIVATE tactus::tactus)
tactus_warnings(locked_file)

if(PROJECT_NAME STREQUAL "tactus_cross")
    # The same files as a careless user would build them. Linking so also makes the process flush denormals.
    add_executable(scenarios_fast_math EXCLUDE_FROM_ALL main.cpp scenarios.cpp)
    target_link_libraries(scenarios_fast_math PRIVATE tactus::tactus)
    target_compile_options(scenarios_fast_math PRIVATE -ffast-math -march=native)
    target_link_options(scenarios_fast_math PRIVATE -ffast-math)

    # Vale needs two libraries of headers alone. They are linked into a folder of their own, since the other
    # headers beside them are not for this target.
    set(headers "${CMAKE_CURRENT_BINARY_DIR}/headers")
    file(MAKE_DIRECTORY "${headers}")
    foreach(header glm/vec2.hpp nlohmann/json.hpp)
        cmake_path(GET header PARENT_PATH library)
        find_path(${library}_place ${header} PATHS /usr/include /usr/local/include REQUIRED)
        file(CREATE_LINK "${${library}_place}/${library}" "${headers}/${library}" SYMBOLIC)
    endforeach()
    file(GLOB sources CONFIGURE_DEPENDS ../../extras/files/src/*.cpp)
    if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
        list(TRANSFORM sources REPLACE ".*/disk\\.cpp$" wasi_disk.cpp)
    endif()
    foreach(name bot game hero quest)
        list(APPEND sources ../../samples/vale/${name}.cpp)
    endforeach()
    add_executable(vale_replay EXCLUDE_FROM_ALL vale_replay.cpp ${sources})
    target_include_directories(vale_replay PRIVATE ../../extras/files/include ../../extras/files/src ../../samples)
    target_include_directories(vale_replay SYSTEM PRIVATE "${headers}")
    target_link_libraries(vale_replay PRIVATE tactus::tactus)
    tactus_exact_floats(vale_replay)
else()
    # Only scripts/cross runs these. Here they are kept from rotting.
    if(TARGET vale_logic)
        tactus_add_program(vale_replay SOURCES vale_replay.cpp LIBRARIES vale_logic)
        add_library(wasi_disk OBJECT wasi_disk.cpp)
        target_include_directories(wasi_disk PRIVATE "${PROJECT_SOURCE_DIR}/extras/files/src")
        target_link_libraries(wasi_disk PRIVATE tactus::files)
    endif()

    target_link_libraries(scenarios PRIVATE tactus_validator)
    add_test(NAME golden_hashes COMMAND scenarios check "${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt")

    # The vector code that MSVC gets. A program that links this takes no src/motion from the library.
    if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT BUILD_SHARED_LIBS)
        set(sources ${tactus_sources})
        list(FILTER sources INCLUDE REGEX "^src/motion/")
        list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
        add_library(motion_sse2 OBJECT ${sources})
        set_target_properties(motion_sse2 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                                     EXPORT_COMPILE_COMMANDS OFF)
        target_include_directories(motion_sse2 PRIVATE "${PROJECT_SOURCE_DIR}/src")
        target_compile_definitions(motion_sse2 PRIVATE TACTUS_SSE2_INTRINSICS)
        target_link_libraries(motion_sse2 PRIVATE tactus::tactus)
        tactus_warnings(motion_sse2)
        tactus_exact_floats(motion_sse2)

        tactus_add_program(scenarios_sse2 SOURCES main.cpp scenarios.cpp LIBRARIES motion_sse2)
        add_test(NAME golden_hashes_sse2 COMMAND scenarios_sse2 check "${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt")
        tactus_add_test(easing_sse2 SOURCES ../motion/easing_test.cpp LIBRARIES motion_sse2)
    endif()
endif()
