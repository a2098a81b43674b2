if(NOT TARGET tactus_tool)
    return()
endif()

# The tool, with the validator.
tactus_add_program(validated_tool SOURCES $<TARGET_OBJECTS:tactus_tool> LIBRARIES tactus_preview tactus_validator)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.py)
foreach(script IN LISTS scripts)
    string(REPLACE "_test.py" "" name "${script}")
    tactus_add_python_test(scene_${name} ${script} ENVIRONMENT "TACTUS_TOOL=$<TARGET_FILE:validated_tool>")
endforeach()
