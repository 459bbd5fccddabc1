add_library(ts-bench-support STATIC ${PROJECT_SOURCE_DIR}/tests/support/shortcuts.c)
target_include_directories(ts-bench-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ts-bench-support PUBLIC ts-api)

file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  add_executable(bench-${name} ${program})
  target_link_libraries(bench-${name} PRIVATE ts-bench-support ts-live)
endforeach()
target_sources(bench-synthesize PRIVATE shapes/profiles.c shapes/program.c)

add_executable(bench-plain-cli ${PROJECT_SOURCE_DIR}/src/cli/main.c plain/page-numbers.c)
target_link_libraries(bench-plain-cli PRIVATE ts-cli)

# The yardstick must not pay for loading libraries that it never calls.
target_link_options(bench-walk PRIVATE LINKER:--as-needed)

add_library(bench-stalls MODULE preload/stalls.c)
target_link_libraries(bench-stalls PRIVATE PkgConfig::GIO)
set_target_properties(bench-stalls PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY
                                                        ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
