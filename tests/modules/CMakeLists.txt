# The plugin of tests/packaging/modules, in the ordinary build. The library may not be position-independent, so the
# plugin takes it from the program.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
    tactus_skip("the test modules" "a native build on Linux")
    return()
endif()
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

tactus_add_program(twins SOURCES ../packaging/modules/twins_host.cpp LIBRARIES tactus_validator ${CMAKE_DL_LIBS})
set_target_properties(twins PROPERTIES ENABLE_EXPORTS ON)

add_library(twins_plugin MODULE ../packaging/modules/twins_plugin.cpp)
target_include_directories(twins_plugin PRIVATE "${PROJECT_SOURCE_DIR}/include")
tactus_warnings(twins_plugin)
add_dependencies(twins twins_plugin)
add_test(NAME modules COMMAND twins "$<TARGET_FILE:twins_plugin>")
