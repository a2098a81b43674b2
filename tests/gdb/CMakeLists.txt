find_program(TACTUS_GDB gdb)
if(NOT TACTUS_GDB OR MSVC OR CMAKE_CROSSCOMPILING)
    tactus_skip("the test of the gdb printers" "gdb and a native build")
    return()
endif()

tactus_add_program(gdb_values SOURCES values.cpp)
target_compile_options(gdb_values PRIVATE -O0 -g2)
if(tactus_link_option)
    # Nothing refers to its variables.
    target_link_libraries(gdb_values PRIVATE -Wl,--no-gc-sections)
endif()
tactus_add_python_test(gdb printers_test.py ENVIRONMENT "GDB=${TACTUS_GDB}" "PROGRAM=$<TARGET_FILE:gdb_values>")
