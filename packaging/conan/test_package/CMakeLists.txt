# A user of the package, for Conan and vcpkg alike.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)

find_package(tactus CONFIG REQUIRED COMPONENTS inbox OPTIONAL_COMPONENTS files)
add_executable(user user.cpp)
target_compile_features(user PRIVATE cxx_std_20)
target_link_libraries(user PRIVATE tactus::tactus tactus::inbox)
if(TARGET tactus::files)
    target_link_libraries(user PRIVATE tactus::files)
    target_compile_definitions(user PRIVATE WITH_FILES)
endif()
