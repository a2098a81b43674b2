# Building this folder shows that every installed header compiles alone, and may be included twice.
set(CMAKE_UNITY_BUILD OFF)
get_property(libraries GLOBAL PROPERTY TACTUS_LIBRARIES)
foreach(library IN LISTS libraries)
    get_target_property(folder ${library} SOURCE_DIR)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${folder}/include" "${folder}/include/*.hpp")
    # These two are the halves of one guard, which every other header has around it.
    list(FILTER headers EXCLUDE REGEX "/(push|pop)_macros\\.hpp$")

    set(sources "")
    foreach(header IN LISTS headers)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
        file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n#include <${header}>\n")
        list(APPEND sources "${source}")
    endforeach()

    add_library(${library}_headers OBJECT ${sources})
    target_link_libraries(${library}_headers PRIVATE ${library})
    tactus_warnings(${library}_headers)
endforeach()

# The packages' own test, so that it is compiled and linted with the rest.
if(TARGET tactus::files AND TARGET tactus::inbox)
    add_library(package_user OBJECT "${PROJECT_SOURCE_DIR}/packaging/conan/test_package/user.cpp")
    target_link_libraries(package_user PRIVATE tactus::files tactus::inbox)
    target_compile_definitions(package_user PRIVATE WITH_FILES)
    tactus_warnings(package_user)
endif()

# The test macros compiles this again after each host's headers.
target_sources(tactus_headers PRIVATE host_program.cpp)
if(MSVC)
    tactus_skip("the test macros" "GCC or Clang")
    return()
endif()
set(entt_include "")
find_package(EnTT CONFIG QUIET)
if(TARGET EnTT::EnTT)
    get_target_property(entt_include EnTT::EnTT INTERFACE_INCLUDE_DIRECTORIES)
    list(JOIN entt_include ":" entt_include)
endif()
tactus_add_python_test(macros macros_test.py ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}" "ENTT_INCLUDE=${entt_include}")
