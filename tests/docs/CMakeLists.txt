# Compiles the manual's C++ blocks and runs its whole programs. README.md in this folder tells how.
if(NOT TACTUS_PYTHON)
    tactus_skip("the manual's examples" "Python 3")
    return()
endif()
find_package(glm CONFIG QUIET)

set(out "${CMAKE_CURRENT_BINARY_DIR}/pages")
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")

# A page decides which targets exist, so it is read at configure time.
set(lacking "")
foreach(page IN LISTS pages)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${page}")
    file(STRINGS "${PROJECT_SOURCE_DIR}/${page}" requests REGEX "<!-- *cpp: *needs ")
    string(REGEX MATCHALL "[A-Za-z0-9_]+::[A-Za-z0-9_]+" libraries "${requests}")
    foreach(library IN LISTS libraries)
        if(NOT TARGET ${library})
            list(APPEND lacking ${library})
        endif()
    endforeach()
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS extract.py)
execute_process(COMMAND "${TACTUS_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/extract.py" --out "${out}"
                        --lacking ${lacking} --pages ${pages}
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/tactus/*.hpp")
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT "${out}/public_headers.hpp" CONTENT "${includes}")

add_custom_target(docs)

# Makes `target` a part of the target docs_<page>.
function(docs_add_to_page page target)
    if(NOT TARGET docs_${page})
        add_custom_target(docs_${page})
        add_dependencies(docs docs_${page})
    endif()
    add_dependencies(docs_${page} ${target})
    target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:glm::glm>)
endfunction()

function(docs_add_fragments page)
    set(target docs_${page}_fragments)
    add_library(${target} OBJECT "${out}/${page}.cpp")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${out}")
    target_link_libraries(${target} PRIVATE tactus::tactus ${ARGN})
    tactus_warnings(${target})
    if(NOT MSVC)
        # A fragment shows a call and drops its result. It never runs, so optimising it is wasted.
        target_compile_options(${target} PRIVATE -O0 -g0 -fno-sanitize=all -Wno-shadow -Wno-unused
                                                 -Wno-unused-parameter -Wno-unused-variable -Wno-uninitialized)
        # After a #line, g++ takes a coroutine that holds a lambda for one that a header shares.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
    docs_add_to_page(${page} ${target})
endfunction()

function(docs_add_program page name)
    tactus_add_program(docs_${name} SOURCES "${out}/${name}.cpp" LIBRARIES ${ARGN})
    docs_add_to_page(${page} docs_${name})
    set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:docs_${name}>)
    add_test(NAME docs_${name}
             COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${command}" "-DEXPECTED=${out}/${name}.txt"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/run_program.cmake")
    set_tests_properties(docs_${name} PROPERTIES LABELS docs TIMEOUT 300)
endfunction()

include("${out}/pages.cmake")

tactus_add_python_test(docs_links links_test.py)
if(NOT MSVC)
    tactus_add_python_test(docs_extract extract_test.py ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endif()
