# A game in two parts, a program and a shared library, must agree on which type is which. Both hide their
# symbols by default, which is the hard case.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# These two export no types. Clang then needs RTTI to tell which is which.
set(dialect ${DIALECT})
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    string(REPLACE "_bare" "" dialect ${dialect})
endif()
add_library(twins_plugin MODULE twins_plugin.cpp)
speak(twins_plugin ${dialect})
add_executable(twins twins_host.cpp)
speak(twins ${dialect})
target_link_libraries(twins PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME twins COMMAND twins "$<TARGET_FILE:twins_plugin>")

# The rest export their types, which DLLs cannot.
if(WIN32)
    return()
endif()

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
