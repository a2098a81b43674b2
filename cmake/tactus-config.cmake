# find_package(tactus [COMPONENTS ...]) defines tactus::tactus, and tactus::<component> for each component
# asked for. Only those components' dependencies are looked for.
#
# CMake finds this file whatever the case of the name, and names its variables as the caller wrote it.

include(CMakeFindDependencyMacro)
include("${CMAKE_CURRENT_LIST_DIR}/tactus-tactus-targets.cmake")

# A function, so that an optional component's missing dependency does not fail the whole package.
function(_tactus_load_component _tactus_name component)
    if(NOT ${_tactus_name}_FIND_REQUIRED_${component})
        set(${_tactus_name}_FIND_REQUIRED FALSE)
        set(${_tactus_name}_FIND_QUIETLY TRUE)
    endif()
    set(${_tactus_name}_NOT_FOUND_MESSAGE "This installation of Tactus has no component \"${component}\".")
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tactus-${component}-component.cmake" OPTIONAL)

    if(TARGET tactus::${component})
        set(${_tactus_name}_${component}_FOUND TRUE PARENT_SCOPE)
        return()
    endif()
    set(${_tactus_name}_${component}_FOUND FALSE PARENT_SCOPE)
    if(${_tactus_name}_FIND_REQUIRED_${component})
        set(${_tactus_name}_FOUND FALSE PARENT_SCOPE)
        set(${_tactus_name}_NOT_FOUND_MESSAGE "${${_tactus_name}_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
    endif()
endfunction()

foreach(_tactus_component IN LISTS ${CMAKE_FIND_PACKAGE_NAME}_FIND_COMPONENTS)
    _tactus_load_component(${CMAKE_FIND_PACKAGE_NAME} ${_tactus_component})
endforeach()
unset(_tactus_component)
