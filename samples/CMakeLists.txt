if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/duel/CMakeLists.txt")
    add_subdirectory(duel)
endif()

# A sample's logic is a library, which its terminal program, the windowed program and the tests all link.
function(add_sample_logic name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    list(TRANSFORM arg_SOURCES PREPEND ${name}/)
    add_library(${name}_logic STATIC ${arg_SOURCES})
    target_include_directories(${name}_logic PUBLIC .)
    target_link_libraries(${name}_logic PUBLIC tactus::tactus ${arg_LIBRARIES})
    tactus_warnings(${name}_logic)
    tactus_exact_floats(${name}_logic)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}/main.cpp")
        tactus_add_program(${name} SOURCES ${name}/main.cpp LIBRARIES ${name}_logic)
    endif()
endfunction()

add_sample_logic(frontier SOURCES frontier.cpp)

find_package(glm CONFIG QUIET)
if(NOT (TARGET glm::glm AND TARGET tactus::files))
    tactus_skip("the samples other than frontier" "glm and tactus::files")
    return()
endif()
add_sample_logic(river SOURCES game.cpp rules.cpp session.cpp LIBRARIES glm::glm tactus::files)
target_compile_definitions(river_logic INTERFACE "RIVER_SCENE=\"${CMAKE_CURRENT_SOURCE_DIR}/river/river.json\"")
add_sample_logic(vale SOURCES bot.cpp game.cpp hero.cpp quest.cpp LIBRARIES glm::glm tactus::files)
target_compile_definitions(vale_logic INTERFACE "VALE_SCENE=\"${CMAKE_CURRENT_SOURCE_DIR}/vale/vale.json\"")
add_sample_logic(skirmish SOURCES skirmish.cpp LIBRARIES glm::glm)
add_sample_logic(easings SOURCES gallery.cpp LIBRARIES glm::glm)
add_sample_logic(swarm SOURCES swarm.cpp LIBRARIES glm::glm)

# Dear ImGui's package has its SDL back ends only as source, among its examples.
find_package(CLI11 CONFIG QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(samples_media QUIET IMPORTED_TARGET sdl2>=2.0.18 stb)
    pkg_check_modules(samples_imgui QUIET imgui)
endif()
find_path(TACTUS_IMGUI_BACKENDS NAMES imgui_impl_sdlrenderer.cpp imgui_impl_sdlrenderer2.cpp
          HINTS "${samples_imgui_PREFIX}/share/doc/libimgui-dev/examples/backends"
          DOC "The folder with the sources of Dear ImGui's back ends")
if(NOT (TARGET tactus::imgui AND TARGET CLI11::CLI11 AND TARGET PkgConfig::samples_media
        AND TACTUS_IMGUI_BACKENDS))
    tactus_skip("tactus-samples" "SDL2, stb, CLI11, and Dear ImGui with its back ends' sources")
    return()
endif()

file(GLOB back_ends "${TACTUS_IMGUI_BACKENDS}/imgui_impl_sdl.cpp" "${TACTUS_IMGUI_BACKENDS}/imgui_impl_sdl2.cpp"
                    "${TACTUS_IMGUI_BACKENDS}/imgui_impl_sdlrenderer.cpp"
                    "${TACTUS_IMGUI_BACKENDS}/imgui_impl_sdlrenderer2.cpp")
add_library(samples_back_ends STATIC ${back_ends})
target_include_directories(samples_back_ends SYSTEM PUBLIC "${samples_imgui_INCLUDEDIR}/backends"
                                                           "${TACTUS_IMGUI_BACKENDS}")
target_compile_definitions(samples_back_ends PUBLIC SDL_MAIN_HANDLED)
target_link_libraries(samples_back_ends PUBLIC tactus::imgui PkgConfig::samples_media)

tactus_add_program(tactus-samples
    SOURCES window/app.cpp window/canvas.cpp window/main.cpp window/shapes.cpp window/window.cpp
            easings/view.cpp frontier/view.cpp river/picture.cpp river/view.cpp skirmish/view.cpp swarm/view.cpp
            vale/figures.cpp vale/hud.cpp vale/landscape.cpp vale/picture.cpp vale/view.cpp
    LIBRARIES easings_logic frontier_logic river_logic skirmish_logic swarm_logic vale_logic samples_back_ends
              CLI11::CLI11)

find_file(TACTUS_SAMPLES_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF dejavu
          DOC "A TrueType font for the windowed samples")
set_property(SOURCE window/window.cpp PROPERTY COMPILE_DEFINITIONS "SAMPLES_FONT=\"${TACTUS_SAMPLES_FONT}\"")
