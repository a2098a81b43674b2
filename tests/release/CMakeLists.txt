# A project of its own, which scripts/check-release builds against the release and against the working tree.
cmake_minimum_required(VERSION 3.21...3.31)
project(tactus_release LANGUAGES CXX)

set(TACTUS_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "The checkout of Tactus to build against")
set(TACTUS_BUILD_EXTRAS ON)
set(TACTUS_BUILD_TOOLS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_subdirectory("${TACTUS_SOURCE}" tactus)
if(NOT TARGET tactus_tool)
    message(FATAL_ERROR "The comparison needs the tactus tool, which needs nlohmann/json and CLI11")
endif()

add_executable(worlds actions.cpp callbacks.cpp charts.cpp clocks.cpp crowds.cpp main.cpp messages.cpp print.cpp
                      report.cpp tasks.cpp tweens.cpp work.cpp world.cpp)
target_link_libraries(worlds PRIVATE tactus::tactus)
# Building takes longer than running, so the worlds are one file and are not optimised.
set_target_properties(worlds PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(worlds PRIVATE -O0 -ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
