file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tactus_add_test(gameplay SOURCES ${sources} ../persist/forgery.cpp)
