set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
set(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(THREADSCOPE_ZSH_DIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
    CACHE STRING "Where zsh finds completions")

install(FILES man/threadscope-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES examples/example.eventlog examples/Example.hs
        DESTINATION ${CMAKE_INSTALL_DATADIR}/threadscope/examples)
install(FILES examples/pauses.c DESTINATION ${CMAKE_INSTALL_DATADIR}/threadscope/examples
        COMPONENT dev)
install(FILES completion/threadscope-cli.bash DESTINATION ${bash} RENAME threadscope-cli)
install(FILES completion/_threadscope DESTINATION ${THREADSCOPE_ZSH_DIR})

if(THREADSCOPE_SERVER)
  install(FILES man/threadscope-serve.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(THREADSCOPE_GUI)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gui)
  set(id org.haskell.ThreadScope)
  set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)

  install(FILES man/threadscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES icons/${id}.svg DESTINATION ${icons}/scalable/apps)
  install(FILES icons/${id}-symbolic.svg DESTINATION ${icons}/symbolic/apps)
  install(FILES ${id}.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
  threadscope_translate(xml ${id}.metainfo.xml ${CMAKE_CURRENT_BINARY_DIR}/${id}.metainfo.xml)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${id}.metainfo.xml
          DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
  install(FILES completion/threadscope-cli.bash DESTINATION ${bash} RENAME threadscope)

  # The build tree is laid out like a prefix, so that the program finds its schema there too.
  find_program(GLIB_COMPILE_SCHEMAS glib-compile-schemas REQUIRED)
  set(schemas ${CMAKE_INSTALL_DATADIR}/glib-2.0/schemas)
  set(built ${PROJECT_BINARY_DIR}/share/glib-2.0/schemas)
  add_custom_command(
    OUTPUT ${built}/gschemas.compiled
    COMMAND ${CMAKE_COMMAND} -E make_directory ${built}
    COMMAND ${GLIB_COMPILE_SCHEMAS} --strict --targetdir=${built} ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${id}.gschema.xml
    VERBATIM)
  add_custom_target(ts-schemas DEPENDS ${built}/gschemas.compiled)
  add_dependencies(threadscope ts-schemas)
  install(FILES ${id}.gschema.xml DESTINATION ${schemas})

  # A package manager compiles the schemas of what it installs from DESTDIR.
  install(CODE "if(\"\$ENV{DESTDIR}\" STREQUAL \"\")
    cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${schemas}]] OUTPUT_VARIABLE folder)
    execute_process(COMMAND [[${GLIB_COMPILE_SCHEMAS}]] \"\${folder}\")
  endif()")

  set(entry ${CMAKE_CURRENT_BINARY_DIR}/${id}.desktop)
  threadscope_translate(desktop ${id}.desktop.in ${entry}.translated)
  install(CODE "include([[${CMAKE_CURRENT_SOURCE_DIR}/DesktopEntry.cmake]])
    threadscope_desktop_entry([[${entry}.translated]] [[${entry}]]
                              [[${CMAKE_INSTALL_BINDIR}/threadscope]])")
  install(FILES ${entry} DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
endif()
