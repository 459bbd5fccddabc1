# threadscope_layer(NAME [USES layer...] [LINKS library...] [WITHOUT file...])
#
# Builds src/NAME as the static library ts-NAME. A layer sees only its own headers and those of
# the layers it uses, through a folder of links, so an #include that points upwards does not
# compile.
function(threadscope_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;LINKS;WITHOUT" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.c)
  foreach(file main.c ${LAYER_WITHOUT})
    list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/${name}/${file})
  endforeach()
  list(TRANSFORM LAYER_USES PREPEND ts-)

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${headers}/${name} SYMBOLIC)

  add_library(ts-${name} STATIC ${sources})
  target_include_directories(ts-${name} PUBLIC ${headers} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(ts-${name} PUBLIC ${LAYER_USES} ${LAYER_LINKS})
endfunction()
