find_program(XGETTEXT xgettext REQUIRED)
find_program(MSGFMT msgfmt REQUIRED)

# The target "pot" writes the template that translators start from.
set(template ${CMAKE_CURRENT_BINARY_DIR}/threadscope.pot)
set(data data/org.haskell.ThreadScope)
set(extract ${XGETTEXT} --from-code=UTF-8 --add-comments=Translators --package-name=threadscope
            --package-version=${PROJECT_VERSION} --output=${template})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/src/*.[ch] ${PROJECT_SOURCE_DIR}/ui/*.ui)
add_custom_target(
  pot
  COMMAND ${extract} --keyword=_ --keyword=N_ --keyword=C_:1c,2 --keyword=NC_:1c,2
          --keyword=g_dngettext:2,3 ${sources} ${data}.gschema.xml ${data}.metainfo.xml
  COMMAND ${extract} --join-existing ${data}.desktop.in
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LINGUAS)
file(STRINGS LINGUAS languages REGEX "^[a-z]")
foreach(language IN LISTS languages)
  add_custom_command(
    OUTPUT ${language}.mo
    COMMAND ${MSGFMT} --check --output-file=${language}.mo
            ${CMAKE_CURRENT_SOURCE_DIR}/${language}.po
    DEPENDS ${language}.po
    VERBATIM)
  add_custom_target(catalogue-${language} ALL DEPENDS ${language}.mo)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${language}.mo RENAME threadscope.mo COMPONENT cli
          DESTINATION ${CMAKE_INSTALL_LOCALEDIR}/${language}/LC_MESSAGES)
endforeach()

# threadscope_translate(FORMAT TEMPLATE OUTPUT)
#
# Merges every translation into a data file, whose FORMAT is "desktop" or "xml".
list(TRANSFORM languages REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.po" OUTPUT_VARIABLE files)
set(THREADSCOPE_TRANSLATIONS ${files} ${CMAKE_CURRENT_SOURCE_DIR}/LINGUAS PARENT_SCOPE)
function(threadscope_translate format template output)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${MSGFMT} --${format} --template=${CMAKE_CURRENT_SOURCE_DIR}/${template}
            -d ${PROJECT_SOURCE_DIR}/po --output-file=${output}
    DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${template} ${THREADSCOPE_TRANSLATIONS}
    VERBATIM)
  add_custom_target(translated-${format} ALL DEPENDS ${output})
endfunction()
