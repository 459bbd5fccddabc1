# threadscope_desktop_entry(TEMPLATE OUTPUT PROGRAM)
#
# Gives the entry the program's full path, because the prefix may not be on the desktop's PATH. It
# runs at install time, when `cmake --install --prefix` has had its say.
function(threadscope_desktop_entry template output program)
  if(NOT IS_ABSOLUTE "${program}")
    get_filename_component(program "${CMAKE_INSTALL_PREFIX}/${program}" ABSOLUTE)
  endif()

  # Exec is unescaped three times: as a string, as a command line, and for its % codes.
  string(REGEX REPLACE [[(["`$\])]] [[\\\1]] program "${program}")
  string(REPLACE [[\]] [[\\]] program "${program}")
  string(REPLACE % %% program "${program}")
  if(NOT program MATCHES "^[-+./0-9A-Z_a-z]+$")
    set(program "\"${program}\"")
  endif()
  configure_file("${template}" "${output}" @ONLY)
endfunction()
