# threadscope_layer(FOLDER [USES folder...] [LINKS library...] [WITHOUT file...])
#
# Builds src/FOLDER as the static library ts-FOLDER, with a dash for each slash. It sees only its
# own headers and those of the folders it uses, through a folder of links, so an #include that
# points upwards does not compile. A folder may hold forty sources, so that it stays readable.
function(threadscope_layer folder)
  cmake_parse_arguments(LAYER "" "" "USES;LINKS;WITHOUT" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.c)
  list(LENGTH sources count)
  if(count GREATER 40)
    message(FATAL_ERROR "src/${folder} has ${count} sources, and the limit is 40: split it")
  endif()
  foreach(file main.c ${LAYER_WITHOUT})
    list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/${folder}/${file})
  endforeach()
  string(REPLACE / - name ${folder})
  list(TRANSFORM LAYER_USES REPLACE / -)
  list(TRANSFORM LAYER_USES PREPEND ts-)

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  get_filename_component(parent ${headers}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${headers}/${folder} SYMBOLIC)

  add_library(ts-${name} STATIC ${sources})
  target_include_directories(ts-${name} PUBLIC ${headers} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(ts-${name} PUBLIC ${LAYER_USES} ${LAYER_LINKS})
endfunction()
