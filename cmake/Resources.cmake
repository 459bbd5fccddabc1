# threadscope_resources(TARGET)
#
# Compiles the templates and styles in ui/, the icons and the example log into TARGET, an object
# library. At run time each is /org/haskell/ThreadScope/NAME, and the icons are in the icon theme.
function(threadscope_resources target)
  find_program(GLIB_COMPILE_RESOURCES glib-compile-resources REQUIRED)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ui/*.ui ${PROJECT_SOURCE_DIR}/ui/*.css
       ${PROJECT_SOURCE_DIR}/data/icons/*.svg ${PROJECT_SOURCE_DIR}/data/examples/*.eventlog)

  set(entries "")
  foreach(file IN LISTS files)
    get_filename_component(alias ${file} NAME)
    if(alias MATCHES "\\.svg$")
      string(PREPEND alias icons/scalable/apps/)
    endif()
    file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${file})
    string(APPEND entries "<file alias='${alias}'>${source}</file>\n")
  endforeach()

  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target})
  file(CONFIGURE OUTPUT ${stem}.xml CONTENT
       "<gresources><gresource prefix='/org/haskell/ThreadScope'>\n${entries}</gresource></gresources>\n")
  add_custom_command(
    OUTPUT ${stem}.c
    COMMAND ${GLIB_COMPILE_RESOURCES} --generate-source --internal --c-name=ts
            --sourcedir=${PROJECT_SOURCE_DIR} --target=${stem}.c ${stem}.xml
    DEPENDS ${stem}.xml ${files}
    VERBATIM)

  add_library(${target} OBJECT ${stem}.c)
  target_link_libraries(${target} PRIVATE PkgConfig::GIO)
  target_compile_options(${target} PRIVATE -Wno-missing-prototypes)
endfunction()

# threadscope_web_resources(TARGET)
#
# Compiles the scripts and styles in data/web into TARGET, which calls ts_web_get_resource().
function(threadscope_web_resources target)
  find_program(GLIB_COMPILE_RESOURCES glib-compile-resources REQUIRED)
  set(folder ${PROJECT_SOURCE_DIR}/data/web)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/web-resources.c)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${GLIB_COMPILE_RESOURCES} --generate-source --internal --c-name=ts_web
            --sourcedir=${folder} --target=${source} ${folder}/web.gresource.xml
    DEPENDS ${files}
    VERBATIM)
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)
  target_sources(${target} PRIVATE ${source})
endfunction()
