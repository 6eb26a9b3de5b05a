# The benchmark's programs, built against an installed tdftrace as a user's would be.
cmake_minimum_required(VERSION 3.21)
project(tdftrace_bench LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)

find_package(tdftrace REQUIRED)
include(${tdftrace_DIR}/omr-tools.cmake)

set(against_installed ON)
add_subdirectory(.. bench)
