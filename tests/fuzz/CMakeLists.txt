file(GLOB targets CONFIGURE_DEPENDS fuzz-*.c)

add_library(ts-fuzz-stages STATIC exaggerate.c stages.c)
target_link_libraries(ts-fuzz-stages PUBLIC ts-test-support)
threadscope_test(test-extremes.c ts-fuzz-stages)

add_library(ts-fuzz-harness STATIC EXCLUDE_FROM_ALL harness.c)
target_link_libraries(ts-fuzz-harness PUBLIC ts-fuzz-stages)
# Where the kernel spreads programs widely, older versions of ASan collide with one now and then.
target_link_options(ts-fuzz-harness INTERFACE -no-pie LINKER:--wrap=g_get_num_processors)

# Tracing the comparisons of pixels is slow, and teaches the fuzzer nothing about its input.
if(THREADSCOPE_SANITIZE MATCHES fuzzer)
  foreach(folder canvas timeline charts tracks)
    target_compile_options(ts-render-${folder} PRIVATE -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()

# The one binary that a fuzzed perf.data may name.
add_library(seed-binary MODULE EXCLUDE_FROM_ALL seed-binary.c)
target_link_options(seed-binary PRIVATE LINKER:--build-id=none)

foreach(name make-eventlog-seeds make-perf-seeds)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(${name} PRIVATE ts-fuzz-stages)
endforeach()

# These are targets in every build, so that the linters know how to compile them.
# The loader tells profiles from eventlogs by itself, so those targets differ only in their seeds.
foreach(source IN LISTS targets ITEMS fuzz-hp fuzz-prof)
  get_filename_component(name ${source} NAME_WE)
  if(name STREQUAL source)
    set(source fuzz-eventlog.c)
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ts-fuzz-harness)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_dependencies(fuzz-eventlog make-eventlog-seeds)
add_dependencies(fuzz-perf seed-binary make-perf-seeds)
target_compile_definitions(fuzz-perf PRIVATE TS_SEED_BINARY="$<TARGET_FILE:seed-binary>")
target_link_options(fuzz-perf PRIVATE LINKER:--wrap=ts_binary_open
                    LINKER:--wrap=ts_kernel_symbols_read)
