# An overlay port, which builds the checkout that it is in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# An optional library is built when its dependency is found, which must not be left to chance.
vcpkg_check_features(OUT_FEATURE_OPTIONS features INVERTED_FEATURES
    entt CMAKE_DISABLE_FIND_PACKAGE_EnTT
    files CMAKE_DISABLE_FIND_PACKAGE_nlohmann_json)

vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS ${features}
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DTACTUS_CCACHE=OFF -DTACTUS_BUILD_TOOLS=OFF
    -DTACTUS_BUILD_SAMPLES=OFF -DTACTUS_BUILD_BENCHMARKS=OFF -DTACTUS_BUILD_TESTS=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/tactus)
vcpkg_fixup_pkgconfig()
vcpkg_copy_pdbs()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
                    "${CURRENT_PACKAGES_DIR}/share/doc")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
