set(TACTUS_IMGUI_TARGET "" CACHE STRING "The target of your own copy of Dear ImGui; by default pkg-config's")

set(find_code "")
if(TACTUS_IMGUI_TARGET)
    set(dear_imgui "$<BUILD_INTERFACE:${TACTUS_IMGUI_TARGET}>")
else()
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
        pkg_check_modules(tactus_dear_imgui QUIET IMPORTED_TARGET imgui>=1.86)
    endif()
    if(NOT TARGET PkgConfig::tactus_dear_imgui)
        tactus_skip("tactus::imgui" "Dear ImGui 1.86 or later")
        return()
    endif()
    set(dear_imgui PkgConfig::tactus_dear_imgui)
    set(find_code [[
find_dependency(PkgConfig)
pkg_check_modules(tactus_dear_imgui QUIET IMPORTED_TARGET imgui>=1.86)
if(NOT TARGET PkgConfig::tactus_dear_imgui)
    set(tactus_NOT_FOUND_MESSAGE "tactus::imgui needs Dear ImGui, which pkg-config did not find.")
    return()
endif()]])
endif()

# Always static: a shared library would get a copy of Dear ImGui's globals that the game never sets.
set(BUILD_SHARED_LIBS OFF)
set(sources src/events_panel.cpp src/history.cpp src/inspector.cpp src/outline.cpp src/selected_panel.cpp
            src/time_panels.cpp src/timeline.cpp src/widgets.cpp src/work_panels.cpp)
tactus_add_component(imgui SOURCES ${sources} PUBLIC ${dear_imgui} FIND_CODE "${find_code}")

if(NOT TACTUS_BUILD_TESTS)
    return()
endif()

# The tests read the screen through the font atlas, which 1.92 replaced.
if(NOT TACTUS_IMGUI_TARGET AND tactus_dear_imgui_VERSION VERSION_LESS 1.92)
    tactus_add_test(imgui SOURCES tests/inspector_test.cpp tests/screen.cpp tests/timeline_test.cpp
                    LIBRARIES tactus::imgui)
    tactus_add_program(inspector_frames SOURCES tests/frames.cpp tests/screen.cpp LIBRARIES tactus::imgui)
else()
    tactus_skip("the inspector's tests" "pkg-config's Dear ImGui, before 1.92")
endif()

# Building this shows that the inspector also compiles against a recent Dear ImGui.
if(imgui_ROOT AND EXISTS "${imgui_ROOT}/include/imgui.h")
    add_library(tactus_imgui_recent OBJECT ${sources})
    target_include_directories(tactus_imgui_recent PRIVATE include)
    target_include_directories(tactus_imgui_recent SYSTEM PRIVATE "${imgui_ROOT}/include")
    target_compile_definitions(tactus_imgui_recent PRIVATE IMGUI_DISABLE_OBSOLETE_FUNCTIONS)
    target_link_libraries(tactus_imgui_recent PRIVATE tactus::tactus)
    tactus_warnings(tactus_imgui_recent)
endif()
