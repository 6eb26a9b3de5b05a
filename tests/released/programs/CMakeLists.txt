# Programs written against the first release, and never changed to suit a later one. The tests link
# them for themselves. This target is for the compiler's warnings and clang-tidy.
set(omr_modules ut_hosted.h ut_helper.h)
add_custom_command(OUTPUT ${omr_modules}
    COMMAND tdft_program_tracegen -w2cd -force
            -file ${CMAKE_CURRENT_SOURCE_DIR}/hosted.tdf,${CMAKE_CURRENT_SOURCE_DIR}/helper.tdf
    DEPENDS hosted.tdf helper.tdf tdft_program_tracegen)

add_library(released_programs OBJECT sample.c hosted.c list_events.c ${omr_modules})
tdftrace_add(released_programs sample.tdf)
target_include_directories(released_programs PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests/omr)
