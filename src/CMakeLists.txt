include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_options(-ffunction-sections -fdata-sections)
# Older glibc would turn strdup and its kin into macros.
add_compile_definitions(__NO_STRING_INLINES)
# Stacks are unwound by this index, and musl-gcc does not ask for it.
add_link_options(LINKER:--eh-frame-hdr)
add_compile_definitions(TDFTRACE_VERSION="${PROJECT_VERSION}")

# Before glibc 2.34 these are apart from libc. The names work with any later one, and with musl.
set(libc_parts pthread dl)

# One library for each folder. The names after the folder are all that it may depend on.
function(add_part folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(tdft_${folder} STATIC ${sources})
    target_include_directories(tdft_${folder} INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(tdft_${folder} PUBLIC ${ARGN})
endfunction()

function(add_program name source folder)
    add_executable(tdft_program_${name} ${source})
    target_link_libraries(tdft_program_${name} PRIVATE ${ARGN})
    set_target_properties(tdft_program_${name} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
endfunction()

function(make_public target name)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
        LIBRARY_OUTPUT_DIRECTORY ${TDFTRACE_LIB_DIR} ARCHIVE_OUTPUT_DIRECTORY ${TDFTRACE_LIB_DIR})
endfunction()

# For code whose symbols we handle ourselves, which needs machine code in its object files.
function(keep_out_of_lto)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE -fno-lto)
    endforeach()
endfunction()

add_part(base ${libc_parts})
add_part(layout tdft_base)
add_part(loader tdft_base)
add_part(unwind tdft_loader)
add_part(signals tdft_unwind)
add_part(template tdft_base)
add_part(options tdft_template)
add_part(defs tdft_template)
add_part(gen tdft_defs)
add_part(control tdft_layout tdft_options)
add_part(runtime tdft_control tdft_signals)

# The runtime as one object with only its public names left global, so that it can clash with
# nothing in a program that links it statically.
set(runtime_parts tdft_control tdft_options tdft_template tdft_layout tdft_signals tdft_unwind tdft_loader tdft_base)
list(TRANSFORM runtime_parts REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE runtime_archives)
keep_out_of_lto(tdft_runtime ${runtime_parts})
# Lazy binding in a program that links it statically would take kilobytes of a guard's stack.
foreach(part tdft_runtime ${runtime_parts})
    target_compile_options(${part} PRIVATE -fno-plt)
endforeach()
add_custom_command(OUTPUT runtime.o
    COMMAND ${CMAKE_LINKER} -r -o runtime.o --whole-archive $<TARGET_FILE:tdft_runtime> --no-whole-archive ${runtime_archives}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden runtime.o
    DEPENDS tdft_runtime ${runtime_parts}
    VERBATIM)
add_custom_target(tdft_runtime_object DEPENDS runtime.o)

add_library(tdftrace SHARED ${CMAKE_CURRENT_BINARY_DIR}/runtime.o)
add_library(tdftrace_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/runtime.o)
foreach(library tdftrace tdftrace_static)
    make_public(${library} tdftrace)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    add_dependencies(${library} tdft_runtime_object)
    target_link_libraries(${library} PRIVATE ${libc_parts})
    add_library(tdftrace::${library} ALIAS ${library})
endforeach()
# nodelete: the recorder outlives the plug-in that loaded it. now: lazy binding is not for handlers.
target_link_options(tdftrace PRIVATE LINKER:-z,nodelete,-z,now,--gc-sections)

# The generator alone, for builds that should need no other library.
add_library(tdft_command STATIC cli/command.c cli/help.c cli/gen.c)
target_link_libraries(tdft_command PUBLIC tdft_gen)
add_program(tdftrace-gen cli/gen_only/main.c ${TDFTRACE_LIBEXEC_DIR} tdft_command)
add_executable(tdftrace::tdftrace-gen ALIAS tdft_program_tdftrace-gen)

foreach(tool tracegen tracemerge)
    add_program(${tool} "compat/build_tools/${tool}.c;compat/build_tools/arguments.c" ${TDFTRACE_LIBEXEC_DIR} tdft_gen)
endforeach()

if(TDFTRACE_PROBES)
    file(GLOB_RECURSE probe_sources CONFIGURE_DEPENDS probes/*.c)
    file(GLOB_RECURSE probe_definitions CONFIGURE_DEPENDS probes/*.tdf)
    add_library(tdftrace-probes MODULE ${probe_sources})
    tdftrace_add(tdftrace-probes ${probe_definitions})
    target_link_libraries(tdftrace-probes PRIVATE tdft_signals tdft_layout)
    # The wrappers are libc's functions, so the compiler must not treat them as built in, nor the headers
    # fortify or rename them. -Wp comes after both -D and a packager's own -Wp,-D.
    target_compile_options(tdftrace-probes PRIVATE -fno-builtin-malloc -fno-builtin-calloc
                           -Wp,-U_FORTIFY_SOURCE -Wp,-U_FILE_OFFSET_BITS -Wp,-U_TIME_BITS)
    keep_out_of_lto(tdftrace-probes)
    target_link_options(tdftrace-probes PRIVATE LINKER:-z,now
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/probes/wait/versions.map)
    set_target_properties(tdftrace-probes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TDFTRACE_LIB_DIR}/tdftrace INSTALL_RPATH $ORIGIN/..)

    file(GLOB agent_sources CONFIGURE_DEPENDS jvm_agent/*.c)
    add_library(tdftrace-jvm MODULE ${agent_sources})
    target_link_libraries(tdftrace-jvm PRIVATE tdftrace tdft_defs)
    # nodelete: the JVM's threads call the listener up to the very end.
    target_link_options(tdftrace-jvm PRIVATE LINKER:-z,nodelete,-z,now,--gc-sections)
    set_target_properties(tdftrace-jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TDFTRACE_LIB_DIR} INSTALL_RPATH $ORIGIN)
endif()

if(NOT TDFTRACE_READER)
    return()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_part(input tdft_base)
add_part(model tdft_layout tdft_defs tdft_options Threads::Threads)
add_part(decoders tdft_input tdft_model PkgConfig::zstd)
add_part(reader tdft_decoders)

add_library(tdftrace_reader SHARED reader_api/reader.c)
make_public(tdftrace_reader tdftrace-reader)
add_library(tdftrace::tdftrace_reader ALIAS tdftrace_reader)
target_link_libraries(tdftrace_reader PRIVATE tdft_reader)
target_link_options(tdftrace_reader PRIVATE LINKER:--gc-sections)

if(NOT TDFTRACE_TOOLS)
    return()
endif()

pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.38)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive zlib liblzma)

add_part(jvm_files tdft_input tdft_model PkgConfig::expat PkgConfig::xxhash m)
add_part(process_memory tdft_decoders)
add_part(intake tdft_reader tdft_jvm_files tdft_process_memory PkgConfig::libarchive PkgConfig::zstd PkgConfig::xxhash)
add_part(analysis tdft_reader PkgConfig::xxhash m)
add_part(export tdft_analysis tdft_gen PkgConfig::yajl Threads::Threads)
add_part(sql tdft_export PkgConfig::sqlite)
add_part(reports tdft_analysis iberty)
add_part(views tdft_reports PkgConfig::yajl PkgConfig::libdeflate)
set(page_folder ${CMAKE_CURRENT_SOURCE_DIR}/views/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*)
add_custom_command(OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DOUTPUT=page.c -P ${PROJECT_SOURCE_DIR}/cmake/embed-page.cmake
    DEPENDS ${page_files} ${PROJECT_SOURCE_DIR}/cmake/embed-page.cmake
    VERBATIM)
target_sources(tdft_views PRIVATE page.c)
add_part(symbols tdft_model tdft_loader PkgConfig::libdw PkgConfig::libdeflate iberty)
add_part(live tdft_export tdft_process_memory tdft_symbols tdft_runtime)

file(GLOB traceformat CONFIGURE_DEPENDS compat/traceformat/*.c)
add_program(traceformat "${traceformat}" ${TDFTRACE_LIBEXEC_DIR} tdft_export)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
list(FILTER commands EXCLUDE REGEX "/(command|help|gen)\\.c$")
add_program(tdftrace "${commands}" ${TDFTRACE_BIN_DIR} tdft_command tdft_intake tdft_sql tdft_views tdft_live)
# The command's way to the libraries until it is installed; see cli/libraries.c.
file(MAKE_DIRECTORY ${TDFTRACE_BIN_DIR})
file(CREATE_LINK ../lib ${TDFTRACE_BIN_DIR}/.tdftrace-libraries SYMBOLIC)

if(PROJECT_IS_TOP_LEVEL)
    include(${PROJECT_SOURCE_DIR}/cmake/static-tools.cmake)
endif()
