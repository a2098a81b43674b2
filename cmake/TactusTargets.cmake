# Functions that declare the project's libraries and programs. README.md in this folder shows their use.

# Records that a part is left out, for the summary at the end of the configure step.
function(tactus_skip part needs)
    set_property(GLOBAL APPEND PROPERTY TACTUS_SKIPPED "${part} (needs ${needs})")
endfunction()

function(tactus_report_skipped)
    get_property(skipped GLOBAL PROPERTY TACTUS_SKIPPED)
    foreach(line IN LISTS skipped)
        message(STATUS "Tactus: skipped ${line}")
    endforeach()
endfunction()

function(tactus_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive- $<$<BOOL:${TACTUS_WERROR}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                                                 $<$<BOOL:${TACTUS_WERROR}>:-Werror>)
        # When it optimises, GCC 12 sees overlapping copies in std::string's own operator+.
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-Wno-restrict>)
        endif()
    endif()
endfunction()

# Makes a target's float arithmetic give the same bits everywhere. These flags follow a parent project's on
# the command line, so they win; -fno-fast-math comes first because it resets the other three.
function(tactus_exact_floats target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise
                                                 $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    else()
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                                 -fno-trapping-math)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL "SHARED_LIBRARY")
            # Linking with -ffast-math adds start-up code that changes the whole process's float mode.
            target_link_options(${target} PRIVATE -fno-fast-math)
        endif()
    endif()
endfunction()

# Makes `target` available as tactus::<name>, with the current folder's include/ as its public headers.
function(tactus_publish_library target name)
    add_library(tactus::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})

    get_target_property(type ${target} TYPE)
    set(scope INTERFACE)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
        set(scope PUBLIC)
        # Before 1.0, a new minor version may change the binary interface.
        set_target_properties(${target} PROPERTIES
            VERSION ${tactus_VERSION}
            SOVERSION ${tactus_VERSION_MAJOR}.${tactus_VERSION_MINOR}
            CXX_VISIBILITY_PRESET default
            WINDOWS_EXPORT_ALL_SYMBOLS ON)
        tactus_warnings(${target})
        tactus_exact_floats(${target})
        # With a section each, a linker can leave out the functions and data that a program does not use.
        if(MSVC)
            target_compile_options(${target} PRIVATE /Gy /Gw)
        else()
            target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
            # GCC would guess where a virtual call goes, and so link the code of trees into every program.
            target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
        endif()
    endif()
    target_compile_features(${target} ${scope} cxx_std_20)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    set_property(GLOBAL APPEND PROPERTY TACTUS_LIBRARIES ${target})

    if(TACTUS_INSTALL)
        install(TARGETS ${target} EXPORT tactus-${name}-targets)
        install(DIRECTORY include/ TYPE INCLUDE)
        install(EXPORT tactus-${name}-targets NAMESPACE tactus::
                DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/tactus")
    endif()
endfunction()

# tactus_add_component(<name> [SOURCES <file>...] [PUBLIC <library>...] [PRIVATE <library>...]
#                      [DEPENDS "<find_dependency arguments>"...] [FIND_CODE <CMake code>])
# Declares the optional library tactus_<name>, known to users as tactus::<name>.
function(tactus_add_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FIND_CODE" "SOURCES;PUBLIC;PRIVATE;DEPENDS")
    set(target tactus_${name})
    if(arg_SOURCES)
        add_library(${target} ${arg_SOURCES})
        target_link_libraries(${target} PUBLIC tactus::tactus ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    else()
        add_library(${target} INTERFACE)
        target_link_libraries(${target} INTERFACE tactus::tactus ${arg_PUBLIC})
    endif()
    tactus_publish_library(${target} ${name})

    if(TACTUS_INSTALL)
        # find_dependency() leaves this file when it fails, so the target then stays undefined.
        set(code "")
        foreach(dependency IN LISTS arg_DEPENDS)
            string(APPEND code "find_dependency(${dependency})\n")
        endforeach()
        string(APPEND code "${arg_FIND_CODE}\n"
                           "include(\"\${CMAKE_CURRENT_LIST_DIR}/tactus-${name}-targets.cmake\")\n")
        set(loader "${CMAKE_CURRENT_BINARY_DIR}/tactus-${name}-component.cmake")
        file(WRITE "${loader}" "${code}")
        install(FILES "${loader}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/tactus")
    endif()
endfunction()

# tactus_add_program(<name> SOURCES <file>... [LIBRARIES <library>...] [INSTALL])
function(tactus_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "INSTALL" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE tactus::tactus ${arg_LIBRARIES})
    tactus_warnings(${name})
    if(arg_INSTALL AND TACTUS_INSTALL)
        install(TARGETS ${name})
    endif()
endfunction()
