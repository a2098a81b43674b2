# Functions that declare tests. README.md in this folder shows their use.

# Finds the test libraries and declares tactus_test_support, which every test executable links.
function(tactus_prepare_tests)
    set(TACTUS_TEST_SEED 1 CACHE STRING "The seed of the property tests")
    # Debian's Python modules belong to the system's interpreter, which need not be the first on the PATH.
    find_program(TACTUS_PYTHON NAMES python3 python HINTS /usr/bin)

    # A program that links this validates its runtimes after their updates.
    add_library(tactus_validator OBJECT ${tactus_validator_sources} tests/support/validation.cpp)
    target_include_directories(tactus_validator PRIVATE src)
    target_link_libraries(tactus_validator PRIVATE tactus::tactus)
    target_compile_options(tactus_validator PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-psabi>)
    tactus_warnings(tactus_validator)
    # Unoptimised, it would take most of the tests' time.
    target_compile_options(tactus_validator PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2>)

    find_package(GTest CONFIG QUIET)
    find_package(glm CONFIG QUIET)
    if(NOT (TARGET GTest::gmock_main AND TARGET glm::glm))
        tactus_skip("the unit tests" "GoogleTest, GoogleMock and glm")
        return()
    endif()

    # The empty source lets the target carry the precompiled header whatever tests/support holds.
    set(anchor "${PROJECT_BINARY_DIR}/test_support_anchor.cpp")
    file(CONFIGURE OUTPUT "${anchor}" CONTENT "")
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/support/*.cpp")
    list(FILTER sources EXCLUDE REGEX "/validation\\.cpp$")
    add_library(tactus_test_support OBJECT "${anchor}" ${sources})
    target_include_directories(tactus_test_support PUBLIC "${PROJECT_SOURCE_DIR}/src"
                                                          "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(tactus_test_support PUBLIC tactus::tactus GTest::gmock_main glm::glm)
    tactus_warnings(tactus_test_support)

    # Only GCC falls back to the plain headers when a test's flags differ from the precompiled ones.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_precompile_headers(tactus_test_support PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
    endif()
endfunction()

# tactus_add_test(<name> SOURCES <file>... [LIBRARIES <library>...] [LABELS <label>...])
# Declares the executable <name>_tests and the CTest test <name>, unless the unit tests are left out.
function(tactus_add_test name)
    if(NOT TARGET tactus_test_support)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
    set(target ${name}_tests)
    tactus_add_program(${target} SOURCES ${arg_SOURCES}
                       LIBRARIES tactus_test_support tactus_validator ${arg_LIBRARIES})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_precompile_headers(${target} REUSE_FROM tactus_test_support)
        target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
    endif()

    # One process for the whole executable: under the sanitizers, starting costs more than most cases do.
    add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES
        LABELS "unit;${arg_LABELS}" ENVIRONMENT "TACTUS_TEST_SEED=${TACTUS_TEST_SEED}" TIMEOUT 900)

    # tests_<label> builds just what `ctest -L <label>` runs.
    foreach(label IN ITEMS unit ${arg_LABELS})
        if(NOT TARGET tests_${label})
            add_custom_target(tests_${label})
        endif()
        add_dependencies(tests_${label} ${target})
    endforeach()
endfunction()

# tactus_add_python_test(<name> <script> [ENVIRONMENT <variable>=<value>...])
# Declares the CTest test <name>, which passes when the script exits with 0.
function(tactus_add_python_test name script)
    if(NOT TACTUS_PYTHON)
        tactus_skip("the test ${name}" "Python 3")
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT")
    add_test(NAME ${name} COMMAND "${TACTUS_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
    set_tests_properties(${name} PROPERTIES LABELS scripts ENVIRONMENT "${arg_ENVIRONMENT}" TIMEOUT 900)
endfunction()
