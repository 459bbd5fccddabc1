pkg_check_modules(DRIVER REQUIRED IMPORTED_TARGET atspi-2 gobject-2.0 cairo-xlib x11 xtst)
find_program(
  ATSPI_REGISTRY at-spi2-registryd
  PATHS /usr/libexec /usr/lib/at-spi2-core /usr/lib
  DOC "The accessibility registry, which the window's tests start")

file(GLOB driver CONFIGURE_DEPENDS driver/*.c)
add_library(ts-test-driver STATIC ${driver})
target_link_libraries(ts-test-driver PUBLIC ts-test-support PkgConfig::DRIVER)
target_compile_definitions(ts-test-driver PRIVATE TS_ATSPI_REGISTRY="${ATSPI_REGISTRY}"
                                                  TS_FAILURE_DIR="${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB programs CONFIGURE_DEPENDS test-*.c)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  threadscope_test(${program} ts-test-driver)
  add_dependencies(${name} threadscope)
  set_tests_properties(${name} PROPERTIES LABELS gui)

  # A busy machine can lose a real key or click, so CI gives the tests that send any a second try.
  file(STRINGS ${program} input REGEX "ts_gui_(key|type|click|command|xdotool|quit) ")
  if(input)
    set_property(TEST ${name} APPEND PROPERTY LABELS input)
  endif()
endforeach()

target_compile_definitions(test-install PRIVATE TS_CMAKE="${CMAKE_COMMAND}"
                                                TS_BUILD_DIR="${PROJECT_BINARY_DIR}")

add_executable(views-fixture views-fixture.c)
target_link_libraries(views-fixture PRIVATE ts-gui-window)
set_target_properties(views-fixture PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test-panels PRIVATE TS_VIEWS_FIXTURE="$<TARGET_FILE:views-fixture>")
add_dependencies(test-panels views-fixture)

add_executable(interrupter interrupter/main.c interrupter/chores.c interrupter/gate.c
                           interrupter/palette.c)
target_link_libraries(interrupter PRIVATE ts-gui-window ts-test-support)
target_link_options(interrupter PRIVATE
                    LINKER:--wrap=g_task_new,--wrap=g_task_run_in_thread,--wrap=ts_worker_start)
set_target_properties(interrupter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test-interruptions PRIVATE TS_INTERRUPTER="$<TARGET_FILE:interrupter>")
add_dependencies(test-interruptions interrupter)

add_executable(drag-source drag-source.c)
target_link_libraries(drag-source PRIVATE PkgConfig::GTK)
set_target_properties(drag-source PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(ts-test-driver PRIVATE TS_DRAG_SOURCE="$<TARGET_FILE:drag-source>")
add_dependencies(ts-test-driver drag-source)
