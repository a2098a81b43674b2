# A project of its own, which scripts/check-release builds against the release and against the working tree.
cmake_minimum_required(VERSION 3.21...3.31)
project(tactus_release LANGUAGES CXX)

set(TACTUS_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "The checkout of Tactus to build against")
set(TACTUS_LIBRARY "" CACHE FILEPATH "A library that was built from that checkout, to spare building it again")

if(TACTUS_LIBRARY)
    add_library(tactus::tactus UNKNOWN IMPORTED)
    set_target_properties(tactus::tactus PROPERTIES
        IMPORTED_LOCATION "${TACTUS_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${TACTUS_SOURCE}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_20)
else()
    add_subdirectory("${TACTUS_SOURCE}" tactus)
endif()

add_executable(worlds actions.cpp callbacks.cpp charts.cpp clocks.cpp crowds.cpp main.cpp messages.cpp print.cpp
                      report.cpp tasks.cpp tweens.cpp work.cpp world.cpp)
target_link_libraries(worlds PRIVATE tactus::tactus)
# Building takes longer than running, so the worlds are one file and are not optimised.
set_target_properties(worlds PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(worlds PRIVATE -O0 -ffp-contract=off -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
