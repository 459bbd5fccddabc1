set(environment
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
    TS_BUILD_DIR=${PROJECT_BINARY_DIR} TS_CMAKE=${CMAKE_COMMAND})

# The interpreter was built without ASan, whose runtime must come first, and it never frees all.
if(THREADSCOPE_SANITIZE MATCHES address)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0
       PYTHONMALLOC=malloc)
endif()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE test_ test-python- test ${name})
  add_test(NAME ${test} COMMAND ${Python3_EXECUTABLE} -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}"
                                          SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()

if(THREADSCOPE_PERF)
  # This build does not use the file, but the compiler and clang-tidy still check it.
  add_library(python-without-perf OBJECT ${PROJECT_SOURCE_DIR}/src/python/kernel-events-absent.c)
  target_include_directories(python-without-perf
                             PRIVATE $<TARGET_PROPERTY:threadscope-python,INCLUDE_DIRECTORIES>)
else()
  set_tests_properties(test-python-evlist test-python-perf test-python-tracepoint
                       PROPERTIES DISABLED ON)
endif()
