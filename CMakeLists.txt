cmake_minimum_required(VERSION 3.21)
project(tdftrace VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "A flight recorder for C and C++ programs")

option(TDFTRACE_TOOLS "Build the tdftrace command, the reader and the probes" ${PROJECT_IS_TOP_LEVEL})
option(TDFTRACE_PROBES "Build the probes and the JVM agent, with or without the tools" OFF)
option(TDFTRACE_READER "Build the reader library, with or without the tools" OFF)
option(TDFTRACE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(TDFTRACE_INSTALL "Install the headers, libraries and generator, with or without the tools" ${PROJECT_IS_TOP_LEVEL})
option(TDFTRACE_BENCH "Build the benchmarks" OFF)
option(TDFTRACE_WERROR "Treat warnings as errors" OFF)
option(TDFTRACE_CHECKS "Trap when an internal invariant is broken" OFF)

if(TDFTRACE_TOOLS)
    set(TDFTRACE_PROBES ON)
    set(TDFTRACE_READER ON)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    # A parent that chose no build type still wants a fast recorder.
    add_compile_options(-O2)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# A parent's settings that would rename the libraries, or join files with the same static names.
set(CMAKE_DEBUG_POSTFIX "")
set(CMAKE_UNITY_BUILD OFF)

set(TDFTRACE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(TDFTRACE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(TDFTRACE_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec/tdftrace)

add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${TDFTRACE_WERROR}>:-Werror>)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TDFTRACE_WERROR)
    # A parent's warnings, which it may treat as errors, are meant for its own code.
    add_compile_options(-w)
endif()
add_compile_definitions(_GNU_SOURCE $<$<BOOL:${TDFTRACE_CHECKS}>:TDFTRACE_CHECKS>)

include(cmake/tdftrace-add.cmake)
# A parent project's flag must not reach the hooks that it calls, or they would call themselves.
string(REGEX REPLACE "-finstrument-function[^ ]*" "" CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")
get_directory_property(inherited_options COMPILE_OPTIONS)
list(TRANSFORM inherited_options REPLACE "-finstrument-function[^ >]*" "")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${inherited_options}")

add_subdirectory(src)

if(TDFTRACE_INSTALL OR TDFTRACE_TOOLS)
    include(cmake/install.cmake)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
    include(cmake/install-with-parent.cmake)
elseif(TDFTRACE_TOOLS)
    include(cmake/package.cmake)
endif()
if(TDFTRACE_TESTS AND TDFTRACE_TOOLS)
    add_subdirectory(examples)
endif()
if(TDFTRACE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(TDFTRACE_BENCH)
    add_subdirectory(bench)
endif()
