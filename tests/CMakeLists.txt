file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(ts-test-support STATIC ${support})
target_include_directories(ts-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ts-test-support PUBLIC ts-api ts-report ts-trials ts-gui-session)
target_compile_definitions(ts-test-support PUBLIC TS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  TS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_compile_definitions(ts-test-support PRIVATE TS_CORPUS_DIR="${CMAKE_CURRENT_BINARY_DIR}/corpus")

add_subdirectory(corpus)
add_dependencies(ts-test-support ts-corpus)

# A target in every build, so that the linters know how to compile it.
add_library(ts-glib-locks OBJECT EXCLUDE_FROM_ALL sanitizer/glib-locks.c)
target_link_libraries(ts-glib-locks PRIVATE PkgConfig::GIO)
if(THREADSCOPE_SANITIZE MATCHES thread)
  # Every program links ts-base, so those that the tests start get the wrappers too.
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(ts-base INTERFACE $<${is_program}:$<TARGET_OBJECTS:ts-glib-locks>>)
  add_dependencies(ts-base ts-glib-locks)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sanitizer/glib-locks.c)
  file(STRINGS sanitizer/glib-locks.c wrapped REGEX "^WRAP ")
  list(TRANSFORM wrapped REPLACE "^WRAP \\([^,]*, ([a-z_]*),.*" "LINKER:--wrap=\\1")
  target_link_options(ts-base INTERFACE "$<${is_program}:${wrapped}>")
endif()

add_custom_target(threaded-tests)

# ctest starts these first, so that no core is idle while one of them finishes alone.
set(slow_tests test-cut test-every-log test-export test-extents test-interruptions test-live
               test-loader test-merge test-serve-perf)

# threadscope_test(SOURCE [library...])
#
# Builds SOURCE as a program of the same name, and has ctest run it. A test of a layer that shares
# data between threads gets the label "threads", and the target threaded-tests builds it.
function(threadscope_test source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ts-test-support ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${name} threadscope-cli)
  set(leaks ${PROJECT_SOURCE_DIR}/tests/support/leaks.supp)
  add_test(NAME ${name} COMMAND ${name})

  # GLib exits with 0 when every case was skipped, so look for a report with nothing but skips.
  set(remark "[#1T][^\n]*\n")
  set(skip "ok [^\n]* # SKIP[^\n]*\n")
  set_tests_properties(
    ${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT "LSAN_OPTIONS=print_suppressions=0:suppressions='${leaks}'"
                       SKIP_REGULAR_EXPRESSION "^(${remark})*${skip}(${remark}|${skip})*$")

  get_filename_component(path ${source} ABSOLUTE)
  if(path MATCHES "/(index|live|server)/[^/]*$")
    set(races ${PROJECT_SOURCE_DIR}/tests/sanitizer/races-in-gio.supp)
    if(CMAKE_MATCH_1 STREQUAL index)
      set(races ${PROJECT_SOURCE_DIR}/tests/sanitizer/races.supp)
    endif()
    set_property(
      TEST ${name} APPEND
      PROPERTY ENVIRONMENT
               "TSAN_OPTIONS=suppressions='${races}':log_path='${PROJECT_BINARY_DIR}/races/report'")
    set_property(TEST ${name} APPEND PROPERTY LABELS threads)
    add_dependencies(threaded-tests ${name})
  endif()

  if(name IN_LIST slow_tests)
    set_tests_properties(${name} PROPERTIES COST 1000)
  endif()

  file(STRINGS ${source} uses_perf REGEX "^#include \"(perf/|support/perf-file)")
  if(uses_perf AND NOT THREADSCOPE_PERF)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# The folders mirror the layers of src. Those that need more than this have a list of their own.
set(layers base format index perf analysis query profile findings details tables compare render
           export report rewrite live trials cli gui/session)
list(TRANSFORM layers APPEND /test-*.c OUTPUT_VARIABLE patterns)
file(GLOB programs CONFIGURE_DEPENDS test-*.c ${patterns})
foreach(program IN LISTS programs)
  threadscope_test(${program})
endforeach()

target_link_options(test-changing-file PRIVATE LINKER:--wrap=ts_source_read)

add_subdirectory(platform)
add_subdirectory(public)
add_subdirectory(fuzz)

if(THREADSCOPE_SERVER)
  add_subdirectory(server)
endif()

if(THREADSCOPE_GUI AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gui/CMakeLists.txt)
  add_subdirectory(gui)
endif()

if(THREADSCOPE_GUI)
  threadscope_test(gui/source/test-source.c ts-gui-source)
endif()

if(THREADSCOPE_PYTHON)
  add_subdirectory(python)
endif()
