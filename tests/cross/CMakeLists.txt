# Part of the main build, and a project of its own for scripts/cross.
cmake_minimum_required(VERSION 3.21...3.31)
if(NOT TARGET tactus::tactus)
    project(tactus_cross LANGUAGES CXX)
    add_subdirectory(../.. tactus)
endif()

add_executable(scenarios main.cpp scenarios.cpp)
target_link_libraries(scenarios PRIVATE tactus::tactus)
tactus_warnings(scenarios)

if(PROJECT_NAME STREQUAL "tactus_cross")
    # The same files as a careless user would build them. Linking so also makes the process flush denormals.
    add_executable(scenarios_fast_math EXCLUDE_FROM_ALL main.cpp scenarios.cpp)
    target_link_libraries(scenarios_fast_math PRIVATE tactus::tactus)
    target_compile_options(scenarios_fast_math PRIVATE -ffast-math -march=native)
    target_link_options(scenarios_fast_math PRIVATE -ffast-math)
else()
    target_link_libraries(scenarios PRIVATE tactus_validator)
    add_test(NAME golden_hashes COMMAND scenarios check "${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt")
endif()
