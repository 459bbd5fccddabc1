cmake_minimum_required(VERSION 3.22)
project(ThreadScope VERSION 1.0.0 LANGUAGES C)

include(CMakeDependentOption)
string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux is_linux)
cmake_dependent_option(THREADSCOPE_LINUX "Use Linux's own calls, not their POSIX forms" ON is_linux OFF)
cmake_dependent_option(THREADSCOPE_PERF "Read and record Linux perf data" ON THREADSCOPE_LINUX OFF)
option(BUILD_TESTING "Build the tests, which need Linux" ${is_linux})
option(THREADSCOPE_GUI "Build the window" ON)
option(THREADSCOPE_SERVER "Build the serve command" ON)
option(THREADSCOPE_PYTHON "Build the Python package" ON)
option(THREADSCOPE_WERROR "Treat warnings as errors" OFF)
set(THREADSCOPE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(CTest)
include(GNUInstallDirs)
include(cmake/Layers.cmake)
include(cmake/Resources.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wmissing-prototypes
                    -Wno-unused-parameter -Wno-missing-field-initializers)
# Clang takes a variable that exists only for its clean-up, such as a GMutexLocker, for unused.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-unused-variable>)
add_compile_definitions(
  _GNU_SOURCE
  _FILE_OFFSET_BITS=64
  GETTEXT_PACKAGE="threadscope"
  G_LOG_DOMAIN="ThreadScope"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72
  GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
  TS_VERSION="${PROJECT_VERSION}"
  TS_LOCALE_DIR="${CMAKE_INSTALL_FULL_LOCALEDIR}")
if(THREADSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(THREADSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${THREADSCOPE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${THREADSCOPE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-unix-2.0>=2.72)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET zlib liblzma libzstd)
find_package(BZip2 REQUIRED)
pkg_check_modules(PANGOCAIRO REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(TURBOJPEG REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)
if(APPLE AND NOT YAJL_PREFIX STREQUAL /usr)
  # yajl.pc may name only include/yajl, and the compiler does not look in Homebrew's folders itself.
  target_include_directories(PkgConfig::YAJL INTERFACE ${YAJL_PREFIX}/include)
endif()
if(THREADSCOPE_PERF)
  pkg_check_modules(PERF REQUIRED IMPORTED_TARGET libdw libelf libtraceevent libzstd)
endif()
if(THREADSCOPE_SERVER)
  pkg_check_modules(SOUP REQUIRED IMPORTED_TARGET libsoup-3.0)
endif()
if(THREADSCOPE_GUI)
  pkg_check_modules(GTK REQUIRED IMPORTED_TARGET gtk+-3.0>=3.24 gtksourceview-4)
endif()
if(THREADSCOPE_PYTHON AND is_linux AND EXISTS /usr/bin/python3)
  # The system's packages, such as numpy, are for this one, whatever comes first on PATH.
  set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build for")
endif()

add_subdirectory(src)
# pip builds only the Python package, which needs none of these.
if(NOT SKBUILD)
  add_subdirectory(po)
  add_subdirectory(data)
  include(cmake/Packages.cmake)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
