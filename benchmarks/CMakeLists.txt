# What is inlined into a row must not depend on its neighbours.
set(CMAKE_UNITY_BUILD OFF)

add_library(tactus_bench_game OBJECT game/tactus_game.cpp)
target_link_libraries(tactus_bench_game PRIVATE tactus::tactus)
tactus_warnings(tactus_bench_game)

find_path(TACTUS_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(TACTUS_VALGRIND_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING)
    tactus_add_program(tactus-instructions
        SOURCES instructions/bases.cpp instructions/bystanders.cpp instructions/main.cpp
        LIBRARIES tactus_bench_game)
    target_include_directories(tactus-instructions SYSTEM PRIVATE "${TACTUS_VALGRIND_INCLUDE_DIR}")
else()
    tactus_skip("the instruction counts" "Valgrind")
endif()

find_package(benchmark CONFIG QUIET)
find_package(Threads QUIET)
if(NOT (benchmark_FOUND AND Threads_FOUND))
    tactus_skip("the benchmarks" "Google Benchmark")
    return()
endif()

tactus_add_program(tactus-bench
    SOURCES main.cpp harness.cpp
            game/frames.cpp game/recording.cpp game/state.cpp
            growth/actions.cpp growth/core.cpp growth/machines.cpp growth/messages.cpp growth/scale.cpp
            parts/clocks.cpp parts/messages.cpp parts/motions.cpp parts/plays.cpp parts/transitions.cpp
            durable.cpp effects.cpp machines.cpp messages.cpp processes.cpp state.cpp trees.cpp tweens.cpp
            unoptimised.cpp
    LIBRARIES tactus_bench_game benchmark::benchmark Threads::Threads)
set_source_files_properties(unoptimised.cpp PROPERTIES COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/Od,-O0>)

if(TARGET vale_logic)
    target_sources(tactus-bench PRIVATE vale.cpp)
    target_link_libraries(tactus-bench PRIVATE vale_logic)
endif()

# The peers are headers. A row whose peer is not installed is reported as missing.
find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
    target_link_libraries(tactus-bench PRIVATE EnTT::EnTT)
    target_compile_definitions(tactus-bench PRIVATE BENCH_HAS_ENTT)
endif()

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
    add_library(tactus_bench_msm OBJECT msm_peer.cpp)
    set_target_properties(tactus_bench_msm PROPERTIES CXX_STANDARD 17)
    target_link_libraries(tactus_bench_msm PRIVATE Boost::headers)
    tactus_warnings(tactus_bench_msm)
    target_link_libraries(tactus-bench PRIVATE tactus_bench_msm)
    target_compile_definitions(tactus-bench PRIVATE BENCH_HAS_MSM)
endif()
