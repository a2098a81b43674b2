# The package's name may have any case. Imported targets belong to a folder, so each spelling starts afresh.
if(TARGET tactus::files)
    message(FATAL_ERROR "tactus::files is there before it is asked for.")
endif()

find_package(${spelling} REQUIRED COMPONENTS files OPTIONAL_COMPONENTS nonesuch)
if(NOT TARGET tactus::files OR NOT ${spelling}_files_FOUND OR ${spelling}_nonesuch_FOUND)
    message(FATAL_ERROR "find_package(${spelling}) did not load just the component that exists.")
endif()

find_package(${spelling} QUIET COMPONENTS nonesuch)
if(${spelling}_FOUND)
    message(FATAL_ERROR "find_package(${spelling}) found a component that does not exist.")
endif()
