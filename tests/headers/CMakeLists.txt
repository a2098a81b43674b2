# Building this folder shows that every installed header compiles alone, and may be included twice.
get_property(libraries GLOBAL PROPERTY TACTUS_LIBRARIES)
foreach(library IN LISTS libraries)
    get_target_property(folder ${library} SOURCE_DIR)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${folder}/include" "${folder}/include/*.hpp")

    set(sources "")
    foreach(header IN LISTS headers)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
        file(CONFIGURE OUTPUT "${source}" CONTENT "#include <${header}>\n#include <${header}>\n")
        list(APPEND sources "${source}")
    endforeach()

    add_library(${library}_headers OBJECT ${sources})
    target_link_libraries(${library}_headers PRIVATE ${library})
    tactus_warnings(${library}_headers)
endforeach()
