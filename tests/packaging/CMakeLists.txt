# A user's project. scripts/check-packaging copies it out of the checkout, beside the manual's programs.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)
enable_testing()

set(CMAKE_CXX_EXTENSIONS OFF)
# Otherwise the compiler hides warnings in the installed headers.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

if(METHOD STREQUAL "find_package")
    find_package(tactus REQUIRED)
elseif(METHOD STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(tactus GIT_REPOSITORY "${TACTUS_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(tactus)
else()
    add_subdirectory("${TACTUS_SOURCE}" tactus)
endif()

if(NOT METHOD STREQUAL "find_package" AND NOT TACTUS_BUILD_EXTRAS)
    get_target_property(folder tactus SOURCE_DIR)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
    get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
    get_property(missing GLOBAL PROPERTY PACKAGES_NOT_FOUND)
    list(APPEND packages ${missing})
    list(REMOVE_ITEM packages Git)
    if(NOT targets STREQUAL "tactus" OR subfolders OR packages)
        message(FATAL_ERROR "A subproject must be the core alone, but has: ${targets} ${subfolders} ${packages}")
    endif()
endif()

foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS LINK_LIBRARIES)
    get_target_property(value tactus::tactus INTERFACE_${property})
    list(REMOVE_ITEM value "-Wl,--gc-sections")
    if(value)
        message(FATAL_ERROR "tactus::tactus passes ${property} to its users: ${value}")
    endif()
endforeach()

# A dialect is cxx20 or cxx23, with _bare added for no exceptions and no RTTI.
function(speak target dialect)
    string(REGEX MATCH "[0-9]+" standard ${dialect})
    set(features -fexceptions -frtti)
    if(dialect MATCHES "_bare$")
        set(features -fno-exceptions -fno-rtti)
    endif()
    set_target_properties(${target} PROPERTIES CXX_STANDARD ${standard} CXX_STANDARD_REQUIRED ON)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror ${features})
    target_link_libraries(${target} PRIVATE tactus::tactus)
endfunction()

function(add_manual_program name dialect)
    add_executable(${name}_${dialect} ${name}.cpp)
    speak(${name}_${dialect} ${dialect})
    add_test(NAME ${name}_${dialect}
             COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${name}_${dialect}>"
                     "-DEXPECTED=${PROJECT_SOURCE_DIR}/${name}.txt" -P "${PROJECT_SOURCE_DIR}/run_program.cmake")
endfunction()

# Each way of installing takes one dialect, so that between them they compile every program in all four.
file(GLOB programs RELATIVE "${PROJECT_SOURCE_DIR}" *_[0-9].cpp)
list(TRANSFORM programs REPLACE "\\.cpp$" "")
foreach(name IN LISTS programs)
    add_manual_program(${name} ${DIALECT})
endforeach()

if(MODULES)
    add_subdirectory(modules)
endif()
if(METHOD STREQUAL "find_package")
    add_subdirectory(components)
endif()
