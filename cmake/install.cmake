# Nothing installed holds an absolute path, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS tdft_program_tdftrace RUNTIME DESTINATION bin)
install(TARGETS tdft_program_traceformat tdft_program_tracegen tdft_program_tracemerge
        RUNTIME DESTINATION libexec/tdftrace)
install(TARGETS tdftrace tdftrace_static tdftrace_reader tdft_program_tdftrace-gen EXPORT tdftrace-targets
        LIBRARY DESTINATION lib ARCHIVE DESTINATION lib RUNTIME DESTINATION libexec/tdftrace)
install(TARGETS tdftrace-probes LIBRARY DESTINATION lib/tdftrace)
install(DIRECTORY include/tdftrace DESTINATION include)

install(EXPORT tdftrace-targets NAMESPACE tdftrace:: DESTINATION lib/cmake/tdftrace)
write_basic_package_version_file(tdftrace-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tdftrace-config.cmake cmake/tdftrace-add.cmake cmake/omr-tools.cmake
              ${PROJECT_BINARY_DIR}/tdftrace-config-version.cmake
        DESTINATION lib/cmake/tdftrace)

foreach(package tdftrace tdftrace-reader)
    configure_file(cmake/${package}.pc.in lib/pkgconfig/${package}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/${package}.pc DESTINATION lib/pkgconfig)
endforeach()

install(FILES README.md LICENSE DESTINATION share/doc/tdftrace)
install(DIRECTORY docs DESTINATION share/doc/tdftrace PATTERN *.h2m EXCLUDE)
install(FILES completion/tdftrace.bash DESTINATION share/bash-completion/completions RENAME tdftrace)
# Debian's zsh looks in one of these under /usr, and every other in the second.
install(FILES completion/_tdftrace DESTINATION share/zsh/vendor-completions)
install(FILES completion/_tdftrace DESTINATION share/zsh/site-functions)

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT man1/tdftrace.1
        COMMAND ${PROJECT_SOURCE_DIR}/scripts/make-man-pages $<TARGET_FILE:tdft_program_tdftrace> man1
        DEPENDS tdft_program_tdftrace scripts/make-man-pages docs/man-sections.h2m
        VERBATIM)
    add_custom_target(man_pages ALL DEPENDS man1/tdftrace.1)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 DESTINATION share/man)
endif()
