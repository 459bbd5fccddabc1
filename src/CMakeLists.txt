threadscope_layer(base LINKS PkgConfig::GIO m)
threadscope_layer(format USES base LINKS PkgConfig::ARCHIVE)
threadscope_layer(index USES format)
threadscope_layer(analysis USES index)
threadscope_layer(query USES analysis)
threadscope_layer(profile USES analysis LINKS PkgConfig::YAJL)
threadscope_layer(render USES profile query LINKS PkgConfig::PANGOCAIRO)
threadscope_layer(findings USES profile)
threadscope_layer(compare USES profile)
threadscope_layer(export USES compare render findings LINKS PkgConfig::YAJL PkgConfig::TURBOJPEG)
threadscope_web_resources(ts-export)
threadscope_layer(store USES analysis)
threadscope_layer(live USES export)
threadscope_layer(cli USES live)

add_executable(threadscope-cli cli/main.c)
target_link_libraries(threadscope-cli PRIVATE ts-cli)
install(TARGETS threadscope-cli)

if(THREADSCOPE_GUI)
  threadscope_layer(gui USES live store LINKS PkgConfig::GTK)
  file(RELATIVE_PATH schemas ${CMAKE_INSTALL_FULL_BINDIR}
       ${CMAKE_INSTALL_FULL_DATADIR}/glib-2.0/schemas)
  set_source_files_properties(gui/settings.c PROPERTIES COMPILE_DEFINITIONS
                                                        TS_SCHEMAS_FROM_BIN="${schemas}")
  threadscope_resources(ts-resources)
  # The resources register themselves, so nothing would pull them out of a static library.
  target_sources(ts-gui INTERFACE $<TARGET_OBJECTS:ts-resources>)
  add_dependencies(ts-gui ts-resources)

  add_executable(threadscope gui/main.c)
  target_link_libraries(threadscope PRIVATE ts-gui)
  install(TARGETS threadscope)
endif()
