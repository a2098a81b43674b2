if(NOT TARGET river_logic)
    return()
endif()

tactus_add_test(samples SOURCES river_test.cpp stories_test.cpp vale_test.cpp
                LIBRARIES easings_logic frontier_logic river_logic skirmish_logic swarm_logic vale_logic)

set(bin "SAMPLES_BIN=$<TARGET_FILE_DIR:river>")
if(NOT CMAKE_CROSSCOMPILING)
    tactus_add_python_test(samples_terminal terminal_test.py ENVIRONMENT "${bin}")
endif()
if(NOT TARGET tactus-samples)
    return()
endif()
tactus_add_python_test(samples_headless headless_test.py ENVIRONMENT "${bin}")

find_program(TACTUS_XVFB Xvfb)
find_program(TACTUS_XDOTOOL xdotool)
if(TACTUS_XVFB AND TACTUS_XDOTOOL)
    tactus_add_python_test(samples_mouse mouse_test.py ENVIRONMENT "${bin}")
    tactus_add_python_test(samples_keys keys_test.py ENVIRONMENT "${bin}")
else()
    tactus_skip("the tests samples_mouse and samples_keys" "Xvfb and xdotool")
endif()
