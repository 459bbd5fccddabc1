# libthreadscope: the functions of include/threadscope, over the layers.
add_library(ts-public SHARED event-reader.c log.c result.c version.c)
target_include_directories(ts-public PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ts-public PUBLIC PkgConfig::GIO PRIVATE ts-api)
if(APPLE)
  # Hidden visibility is enough here, and the system's linker takes none of the options below.
  target_link_options(ts-public PRIVATE LINKER:-dead_strip_dylibs)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # Registered types and resources cannot be unloaded.
  target_link_options(ts-public PRIVATE LINKER:--as-needed LINKER:-z,nodelete
                      LINKER:--version-script=${exports})
  set_target_properties(ts-public PROPERTIES LINK_DEPENDS ${exports})
endif()
set_target_properties(ts-public PROPERTIES OUTPUT_NAME threadscope SOVERSION 0
                      VERSION 0.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS ts-public LIBRARY COMPONENT cli NAMELINK_COMPONENT dev)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/threadscope TYPE INCLUDE COMPONENT dev)

# Its paths are relative, since the prefix may be chosen as late as the install.
file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(threadscope.pc.in threadscope.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/threadscope.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT dev)
