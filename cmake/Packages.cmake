# Debian packages, one for each install component. scripts/package builds them.
# Debian requires an address, so the default has one that is reserved for reaching nobody.
set(THREADSCOPE_PACKAGER "The ThreadScope in C authors <threadscope@packager.invalid>"
    CACHE STRING "The packages' maintainer")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "${THREADSCOPE_PACKAGER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer and analyser for GHC eventlogs")
# The desktop entry and the translations are found by the prefix that was configured.
set(CPACK_SET_DESTDIR ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CompressDocuments.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Debian requires a changelog in its own format.
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${PROJECT_BINARY_DIR}/control/changelog
     "threadscope (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
     "  * Built from the sources, whose CHANGELOG.md lists the changes.\n\n"
     " -- ${THREADSCOPE_PACKAGER}  ${now}\n")

# threadscope_package(COMPONENT NAME SECTION DESCRIPTION [DEPENDENCY...])
#
# The dependencies are those that dpkg-shlibdeps cannot see.
macro(threadscope_package component name section description)
  string(TOUPPER ${component} upper)
  list(APPEND CPACK_COMPONENTS_ALL ${component})
  set(CPACK_DEBIAN_${upper}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${upper}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${upper}_DESCRIPTION "${description}")
  string(JOIN ", " CPACK_DEBIAN_${upper}_PACKAGE_DEPENDS ${ARGN})
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} RENAME copyright
          COMPONENT ${component})
  install(FILES ${PROJECT_BINARY_DIR}/control/changelog
          DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} COMPONENT ${component} EXCLUDE_FROM_ALL)
endmacro()

# threadscope_control(COMPONENT FILE TEXT)
macro(threadscope_control component name text)
  string(TOUPPER ${component} upper)
  file(WRITE ${PROJECT_BINARY_DIR}/control/${component}/${name} "${text}\n")
  list(APPEND CPACK_DEBIAN_${upper}_PACKAGE_CONTROL_EXTRA
       ${PROJECT_BINARY_DIR}/control/${component}/${name})
endmacro()

set(cli "threadscope-cli (= ${PROJECT_VERSION})")
set(fonts fonts-dejavu-core)

threadscope_package(cli threadscope-cli devel
                    "The command line and libthreadscope, which need no display." ${fonts})
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS linux-perf)
# CPack could write these two, but would try it for the Python module as well.
get_target_property(abi ts-public SOVERSION)
threadscope_control(cli shlibs "libthreadscope ${abi} threadscope-cli (>= ${PROJECT_VERSION})")
threadscope_control(cli triggers "activate-noawait ldconfig")

threadscope_package(dev libthreadscope-dev libdevel
                    "The headers and the pkg-config file of libthreadscope." ${cli} libglib2.0-dev)

if(THREADSCOPE_GUI)
  threadscope_package(gui threadscope devel "The window." ${cli} adwaita-icon-theme librsvg2-common
                      shared-mime-info "dconf-gsettings-backend | gsettings-backend")
endif()

if(THREADSCOPE_PYTHON)
  threadscope_package(python python3-threadscope python "The Python module." "python3 (>= 3.11)"
                      ${fonts})
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SUGGESTS "python3-pandas, linux-perf")
  threadscope_control(python postinst "#!/bin/sh\nset -e\npy3compile -p python3-threadscope")
  threadscope_control(python prerm "#!/bin/sh\nset -e\npy3clean -p python3-threadscope")
endif()

include(CPack)
