# A game in two parts, a program and a shared library, must agree on which type is which. Both hide their
# symbols by default, which is the hard case.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(module SHARED module.cpp)
speak(module ${DIALECT})

add_executable(linked host.cpp)
speak(linked ${DIALECT})
target_link_libraries(linked PRIVATE module)
add_test(NAME linked COMMAND linked)

add_executable(opened host.cpp)
speak(opened ${DIALECT})
set_target_properties(opened PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(opened PRIVATE "PLUGIN=\"$<TARGET_FILE:module>\"")
target_link_libraries(opened PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME opened COMMAND opened)
