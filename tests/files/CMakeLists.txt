if(TARGET tactus::files)
    tactus_add_test(files SOURCES behaviour_test.cpp load_test.cpp LIBRARIES tactus::files)
endif()
