# The same cases run on the build's own forms and on the POSIX ones, which every system can compile.
threadscope_test(test-platform.c)

file(GLOB posix_forms CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/platform/posix-*.c)
add_executable(test-platform-posix test-platform.c ${PROJECT_SOURCE_DIR}/src/platform/files.c
                                   ${posix_forms})
target_link_libraries(test-platform-posix PRIVATE ts-platform)
target_compile_definitions(test-platform-posix PRIVATE TS_POSIX_FORMS)
set_target_properties(test-platform-posix PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME test-platform-posix COMMAND test-platform-posix)
