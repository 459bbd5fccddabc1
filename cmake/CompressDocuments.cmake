# Debian wants man pages and changelogs compressed. CPack runs this on what it is about to pack.
file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/*.1" "${CPACK_TEMPORARY_DIRECTORY}/changelog")
list(FILTER pages INCLUDE REGEX "/(man1/[^/]*|changelog)$")
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
