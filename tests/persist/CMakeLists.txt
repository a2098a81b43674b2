file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tactus_add_test(persist SOURCES ${sources})
set_source_files_properties(kept_saves_test.cpp PROPERTIES
    COMPILE_DEFINITIONS "TACTUS_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
