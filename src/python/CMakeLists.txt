find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# Debian's python3 looks in the first under /usr, in the second under /usr/local, and in the third
# under ~/.local.
set(version ${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR})
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(site lib/python3/dist-packages)
elseif(CMAKE_INSTALL_PREFIX STREQUAL "/usr/local")
  set(site lib/python${version}/dist-packages)
else()
  set(site lib/python${version}/site-packages)
endif()
set(THREADSCOPE_PYTHON_DIR "" CACHE STRING "Where to install the Python package, if not ${site}")
if(THREADSCOPE_PYTHON_DIR)
  set(site ${THREADSCOPE_PYTHON_DIR})
endif()

set(package ${PROJECT_BINARY_DIR}/python/threadscope)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(threadscope-python MODULE ${sources})
set_target_properties(threadscope-python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                                                    LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(threadscope-python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_include_directories(threadscope-python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(threadscope-python PRIVATE ts-api ts-live Python3::Module)
if(NOT APPLE)
  target_link_options(threadscope-python PRIVATE LINKER:--exclude-libs,ALL)
endif()

file(GLOB modules CONFIGURE_DEPENDS threadscope/*.py threadscope/*.pyi threadscope/py.typed)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()

install(TARGETS threadscope-python DESTINATION ${site}/threadscope COMPONENT python)
install(FILES ${modules} DESTINATION ${site}/threadscope COMPONENT python)
