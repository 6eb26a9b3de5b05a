find_package(Threads REQUIRED)

if(against_installed)
    set(tracegen tracegen)
else()
    set(tracegen tdft_program_tracegen)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(lttng IMPORTED_TARGET lttng-ust)
    find_path(QUILL_INCLUDE_DIR quill/Backend.h)
endif()

# A loop that takes one cycle is otherwise timed by where the linker happens to put it.
add_compile_options(-falign-functions=64 -falign-loops=64 $<$<C_COMPILER_ID:GNU>:-falign-jumps=32>)

set(omr_module ut_omrbench.c ut_omrbench.h)
add_custom_command(OUTPUT ${omr_module}
    COMMAND ${tracegen} -w2cd -generatecfiles -force -file ${CMAKE_CURRENT_SOURCE_DIR}/omrbench.tdf
    DEPENDS omrbench.tdf ${tracegen})

add_executable(bench_record record.c cases_floor.c cases_tdftrace.c cases_omr.c ${omr_module})
add_executable(bench_load load.c cases_tdftrace.c)
add_executable(bench_start start.c)
add_executable(bench_start_plain start.c)
foreach(program bench_record bench_load bench_start)
    tdftrace_add(${program} bench.tdf)
    target_link_libraries(${program} PRIVATE Threads::Threads)
endforeach()
target_include_directories(bench_record PRIVATE . ${CMAKE_CURRENT_BINARY_DIR} ../tests/omr)

if(lttng_FOUND)
    target_sources(bench_record PRIVATE cases_lttng.c)
    target_link_libraries(bench_record PRIVATE PkgConfig::lttng)
    add_executable(bench_load_lttng load.c cases_lttng.c)
    target_include_directories(bench_load_lttng PRIVATE .)
    target_link_libraries(bench_load_lttng PRIVATE PkgConfig::lttng Threads::Threads)
endif()
if(QUILL_INCLUDE_DIR)
    enable_language(CXX)
    target_sources(bench_record PRIVATE cases_quill.cpp)
    target_compile_features(bench_record PRIVATE cxx_std_17)
    target_include_directories(bench_record SYSTEM PRIVATE ${QUILL_INCLUDE_DIR})
endif()
