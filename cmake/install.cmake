# The parts find each other by relative paths, so the tree can be staged or moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The way from one installed folder to another. Each is absolute, or relative to the prefix.
function(way_between from to result)
    cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
    cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
    cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from})
    string(REGEX REPLACE "/\\.?$" "" to ${to})
    set(${result} ${to} PARENT_SCOPE)
endfunction()

set(tools_folder ${CMAKE_INSTALL_LIBEXECDIR}/tdftrace)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tdftrace)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The way to an absolute folder must not lead through the prefix, which may not exist.
function(spell_for_pkgconfig folder result)
    if(IS_ABSOLUTE ${folder})
        way_between(${pkgconfig_folder} ${folder} way)
        set(${result} "\${pcfiledir}/${way}" PARENT_SCOPE)
    else()
        set(${result} "\${prefix}/${folder}" PARENT_SCOPE)
    endif()
endfunction()

set(exported tdftrace tdftrace_static tdft_program_tdftrace-gen)
set(packages tdftrace)
if(TDFTRACE_READER)
    list(APPEND exported tdftrace_reader)
    list(APPEND packages tdftrace-reader)
endif()

install(TARGETS ${exported} EXPORT tdftrace-targets
        RUNTIME DESTINATION ${tools_folder} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS tdft_program_tracegen tdft_program_tracemerge RUNTIME DESTINATION ${tools_folder})
install(DIRECTORY include/tdftrace TYPE INCLUDE)
if(PROJECT_IS_TOP_LEVEL)
    install(FILES README.md LICENSE TYPE DOC)
    install(DIRECTORY docs TYPE DOC PATTERN *.h2m EXCLUDE)
endif()

install(EXPORT tdftrace-targets NAMESPACE tdftrace:: DESTINATION ${package_folder})
write_basic_package_version_file(tdftrace-config-version.cmake COMPATIBILITY AnyNewerVersion)
way_between(${package_folder} ${tools_folder} package_to_tools)
configure_file(cmake/omr-tools.cmake.in omr-tools.cmake @ONLY)
install(FILES cmake/tdftrace-config.cmake cmake/tdftrace-add.cmake ${PROJECT_BINARY_DIR}/omr-tools.cmake
              ${PROJECT_BINARY_DIR}/tdftrace-config-version.cmake
        DESTINATION ${package_folder})

way_between(${pkgconfig_folder} ${CMAKE_INSTALL_PREFIX} pkgconfig_to_prefix)
spell_for_pkgconfig(${CMAKE_INSTALL_LIBDIR} pkgconfig_libraries)
spell_for_pkgconfig(${CMAKE_INSTALL_INCLUDEDIR} pkgconfig_headers)
spell_for_pkgconfig(${tools_folder} pkgconfig_tools)
foreach(package IN LISTS packages)
    configure_file(cmake/${package}.pc.in lib/pkgconfig/${package}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/${package}.pc DESTINATION ${pkgconfig_folder})
endforeach()

if(TDFTRACE_PROBES)
    install(TARGETS tdftrace-probes LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/tdftrace)
    install(TARGETS tdftrace-jvm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

if(NOT TDFTRACE_TOOLS)
    return()
endif()

install(TARGETS tdft_program_tdftrace)
install(TARGETS tdft_program_traceformat RUNTIME DESTINATION ${tools_folder})
way_between(${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR} command_to_libraries)
set_property(SOURCE src/cli/libraries.c DIRECTORY src
             APPEND PROPERTY COMPILE_DEFINITIONS WAY_TO_LIBRARIES="${command_to_libraries}")

install(FILES completion/tdftrace.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tdftrace)
# Debian's zsh looks in one of these under /usr, and every other in the second.
install(FILES completion/_tdftrace DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES completion/_tdftrace DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT man1/tdftrace.1
        COMMAND ${PROJECT_SOURCE_DIR}/scripts/make-man-pages $<TARGET_FILE:tdft_program_tdftrace> man1
        DEPENDS tdft_program_tdftrace scripts/make-man-pages docs/man-sections.h2m
        VERBATIM)
    add_custom_target(tdft_man_pages ALL DEPENDS man1/tdftrace.1)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
endif()
