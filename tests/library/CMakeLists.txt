threadscope_test(test-library.c ts-public)

threadscope_test(test-installed-library.c)
add_dependencies(test-installed-library ts-public)
target_compile_definitions(
  test-installed-library
  PRIVATE TS_CMAKE="${CMAKE_COMMAND}" TS_BUILD_DIR="${PROJECT_BINARY_DIR}"
          TS_LIB_DIR="${CMAKE_INSTALL_LIBDIR}" TS_CC="${CMAKE_C_COMPILER}"
          TS_SANITIZE="${THREADSCOPE_SANITIZE}")
