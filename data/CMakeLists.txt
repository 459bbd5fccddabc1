install(FILES man/threadscope-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES examples/example.eventlog examples/Example.hs
        DESTINATION ${CMAKE_INSTALL_DATADIR}/threadscope/examples)

if(THREADSCOPE_GUI)
  set(id org.haskell.ThreadScope)
  set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)

  install(FILES man/threadscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES icons/${id}.svg DESTINATION ${icons}/scalable/apps)
  install(FILES icons/${id}-symbolic.svg DESTINATION ${icons}/symbolic/apps)
  install(FILES ${id}.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

  set(entry ${CMAKE_CURRENT_BINARY_DIR}/${id}.desktop)
  install(CODE "include([[${CMAKE_CURRENT_SOURCE_DIR}/DesktopEntry.cmake]])
    threadscope_desktop_entry([[${CMAKE_CURRENT_SOURCE_DIR}/${id}.desktop.in]] [[${entry}]]
                              [[${CMAKE_INSTALL_BINDIR}/threadscope]])")
  install(FILES ${entry} DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
endif()
