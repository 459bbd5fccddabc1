# Tests read plain bytes, so the build unpacks each log, and puts the runtime's own reports beside it.
find_program(XZ xz REQUIRED DOC "Unpacks the logs of tests/corpus")

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ghc-*/*)
foreach(file IN LISTS files)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  string(REGEX REPLACE "\\.xz$" "" plain ${CMAKE_CURRENT_BINARY_DIR}/${file})
  get_filename_component(folder ${plain} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  # With --force, xz copies a file that is not compressed.
  add_custom_command(OUTPUT ${plain} DEPENDS ${source} COMMENT "Unpacking ${file}" VERBATIM
                     COMMAND ${XZ} --decompress --force --stdout ${source} > ${plain})
  list(APPEND unpacked ${plain})
endforeach()
add_custom_target(ts-corpus DEPENDS ${unpacked})

# The window's tests follow this profile into its source, which they find beside the log.
configure_file(../workloads/time-profile.hs ghc-9.0/time-profile.hs COPYONLY)
