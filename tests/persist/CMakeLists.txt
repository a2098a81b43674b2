file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(TARGET tactus::files)
    tactus_add_test(persist SOURCES ${sources} LIBRARIES tactus::files)
else()
    list(FILTER sources EXCLUDE REGEX "/tree_forgery_test\\.cpp$")
    tactus_add_test(persist SOURCES ${sources})
endif()
set_source_files_properties(kept_saves_test.cpp PROPERTIES
    COMPILE_DEFINITIONS "TACTUS_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
