file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  add_executable(bench-${name} ${program})
  target_link_libraries(bench-${name} PRIVATE ts-export)
endforeach()

# The yardstick must not pay for loading libraries that it never calls.
target_link_options(bench-walk PRIVATE LINKER:--as-needed)
