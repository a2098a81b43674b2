if(NOT TARGET tactus::files)
    return()
endif()
tactus_add_test(kept SOURCES camp_test.cpp LIBRARIES tactus::files)
set_source_files_properties(camp_test.cpp PROPERTIES
    COMPILE_DEFINITIONS "TACTUS_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
