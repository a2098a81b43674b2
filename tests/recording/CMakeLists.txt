if(NOT TARGET tactus::inbox)
    return()
endif()
tactus_add_test(recording SOURCES files_test.cpp inbox_test.cpp playing_test.cpp recording_test.cpp
                LIBRARIES tactus::inbox)
