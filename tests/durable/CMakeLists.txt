tactus_add_test(durable SOURCES errors_test.cpp patch_test.cpp rollback_test.cpp running_test.cpp skip_test.cpp
                                ../persist/forgery.cpp ../persist/saga.cpp ../persist/world.cpp)

if(NOT MSVC)
    tactus_add_program(durable_without_exceptions SOURCES without_exceptions.cpp)
    target_compile_options(durable_without_exceptions PRIVATE -fno-exceptions)
    add_test(NAME durable_without_exceptions COMMAND durable_without_exceptions)
    add_test(NAME durable_loop_without_exceptions COMMAND durable_without_exceptions loop)
    set_tests_properties(durable_loop_without_exceptions PROPERTIES PASS_REGULAR_EXPRESSION "loops without waiting")
endif()
