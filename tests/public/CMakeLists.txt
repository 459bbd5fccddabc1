threadscope_test(test-library.c ts-public)
threadscope_test(test-library-leaks.c ts-public)

threadscope_test(test-installed-library.c)
add_dependencies(test-installed-library ts-public)
target_compile_definitions(
  test-installed-library
  PRIVATE TS_CMAKE="${CMAKE_COMMAND}" TS_BUILD_DIR="${PROJECT_BINARY_DIR}"
          TS_LIB_DIR="${CMAKE_INSTALL_LIBDIR}" TS_CC="${CMAKE_C_COMPILER}"
          TS_SANITIZE="${THREADSCOPE_SANITIZE}")

# Nothing here links these, but the compiler and the static analyser should see them.
add_library(ts-unlinked OBJECT ${PROJECT_SOURCE_DIR}/data/examples/pauses.c
                               ${PROJECT_SOURCE_DIR}/src/perf/absent.c)
target_link_libraries(ts-unlinked PRIVATE ts-perf)
