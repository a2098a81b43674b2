# Every installed component finds its dependencies, every installed header compiles, and all of it links.
# The dependencies' headers are not written for these warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED OFF)

set(major ${tactus_VERSION_MAJOR})
set(minor ${tactus_VERSION_MINOR})
set(folder "${tactus_DIR}")
math(EXPR next "${minor} + 1")
find_package(tactus ${major}.${next} QUIET PATHS "${folder}" NO_DEFAULT_PATH)
if(tactus_FOUND)
    message(FATAL_ERROR "Version ${major}.${minor} was accepted as ${major}.${next}.")
endif()
find_package(tactus 0.0.1 REQUIRED)
find_package(tactus ${major}.${minor} REQUIRED)

find_package(tactus QUIET COMPONENTS nonesuch)
if(tactus_FOUND)
    message(FATAL_ERROR "A component that does not exist was found.")
endif()
find_package(tactus REQUIRED OPTIONAL_COMPONENTS nonesuch)

file(GLOB components RELATIVE "${tactus_DIR}" "${tactus_DIR}/tactus-*-component.cmake")
list(TRANSFORM components REPLACE "^tactus-(.*)-component.cmake$" "\\1")
find_package(tactus REQUIRED COMPONENTS files imgui inbox ${components})
list(TRANSFORM components PREPEND "tactus::")

get_target_property(include_folder tactus::tactus INTERFACE_INCLUDE_DIRECTORIES)
list(GET include_folder 0 include_folder)
file(GLOB_RECURSE headers RELATIVE "${include_folder}" "${include_folder}/*.hpp")
list(FILTER headers EXCLUDE REGEX "/detail/")
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
string(JOIN "" source ${headers})
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${source}")

add_executable(components main.cpp "${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp")
speak(components ${DIALECT})
target_link_libraries(components PRIVATE ${components})
add_test(NAME components COMMAND components)
