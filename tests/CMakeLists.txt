# A folder either describes itself in a CMakeLists.txt, or is one GoogleTest executable.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt */*.cpp)
list(TRANSFORM files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
# The packaging and release tests are projects of their own, which their scripts build.
list(REMOVE_ITEM folders support packaging release)

foreach(folder IN LISTS folders)
    if("${folder}/CMakeLists.txt" IN_LIST files)
        add_subdirectory(${folder})
    else()
        set(sources ${files})
        list(FILTER sources INCLUDE REGEX "^${folder}/")
        tactus_add_test(${folder} SOURCES ${sources})
    endif()
endforeach()
