# Checks that the README's example carries only the code that it uses.
find_program(TACTUS_SIZE size)
if(NOT (tactus_link_option AND TACTUS_SIZE AND CMAKE_NM AND TARGET docs_README_1)
   OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    tactus_skip("the test of code size" "a native static build on Linux, and binutils")
    return()
endif()
# Instrumentation refers to code that nothing else does.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
    return()
endif()

# The example is optimised in every build, since that decides whether it refers to saving.
get_target_property(sources docs_README_1 SOURCES)
tactus_add_program(small_example SOURCES ${sources})
target_compile_options(small_example PRIVATE -O2)
# Linkers differ in how much they can drop.
target_link_options(small_example PRIVATE -fuse-ld=bfd)

set(limited "$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${TACTUS_ASSERTIONS}>>>")
tactus_add_python_test(code_size size_test.py ENVIRONMENT
    "EXAMPLE=$<TARGET_FILE:small_example>" "FULL_PROGRAM=$<TARGET_FILE:scenarios>"
    "NM=${CMAKE_NM}" "SIZE=${TACTUS_SIZE}" "RELEASE=${limited}")
