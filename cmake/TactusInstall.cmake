# The package around the installed libraries: CMake config, pkg-config file, licence, gdb printers and archive.

include(CMakePackageConfigHelpers)
# A program that is written against one release works with every later one.
write_basic_package_version_file(tactus-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tactus-config.cmake "${PROJECT_BINARY_DIR}/tactus-config-version.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/tactus")

# Paths start from the .pc file's own folder, so the prefix can be moved.
file(RELATIVE_PATH pc_to_lib "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/tactus.pc.in tactus.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tactus.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/tactus")
install(FILES tools/gdb/tactus_gdb.py DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/tactus")

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_PACKAGE_VENDOR "The Tactus authors")
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build[^/]*|\\.cache)/")
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
