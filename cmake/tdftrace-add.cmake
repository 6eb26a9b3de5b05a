# tdftrace_add(<target> [STATIC] [USDT] <file.tdf>...)
#
# Generates each file's module, compiles it into the target, and links the runtime.
# A cross build names a generator for the build machine in TDFTRACE_GENERATOR.

set(TDFTRACE_GENERATOR "" CACHE FILEPATH "A tdftrace or tdftrace-gen that runs on the build machine")

function(_tdftrace_module_name file result)
    # Case and blanks are free, and the last Executable= counts, as in the generator.
    file(READ "${file}" text)
    string(REGEX REPLACE "//[^\r\n]*" "" text "${text}")
    set(keyword "[Ee][Xx][Ee][Cc][Uu][Tt][Aa][Bb][Ll][Ee]")
    if(NOT "\n${text}" MATCHES "^.*[\r\n][^A-Za-z0-9\r\n]*${keyword}[^=\r\n]*=[^A-Za-z_\r\n]*([A-Za-z0-9_]+)")
        message(FATAL_ERROR "${file} names no module; add a line such as Executable=app")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

function(tdftrace_add target)
    cmake_parse_arguments(PARSE_ARGV 1 with "STATIC;USDT" "" "")
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    set(generator tdftrace::tdftrace-gen)
    set(arguments "")
    if(TDFTRACE_GENERATOR)
        set(generator ${TDFTRACE_GENERATOR})
        if(NOT generator MATCHES "-gen$")
            set(arguments gen)
        endif()
    endif()
    if(with_USDT)
        list(APPEND arguments --usdt)
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/tdftrace-generated/${target})
    foreach(file IN LISTS with_UNPARSED_ARGUMENTS)
        get_filename_component(file "${file}" ABSOLUTE)
        _tdftrace_module_name("${file}" module)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
        set(outputs ${folder}/ut_${module}.c ${folder}/ut_${module}.h)
        add_custom_command(OUTPUT ${outputs}
            COMMAND ${generator} ${arguments} "${file}" -o ${folder}
            DEPENDS "${file}" ${generator}
            VERBATIM)
        target_sources(${target} PRIVATE ${outputs})
        if(NOT CMAKE_C_COMPILER_LOADED AND CXX IN_LIST languages)
            set_source_files_properties(${folder}/ut_${module}.c PROPERTIES LANGUAGE CXX)
        endif()
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})

    # Through the property, which suits both signatures of target_link_libraries.
    set(library tdftrace::tdftrace$<$<BOOL:${with_STATIC}>:_static>)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
    endif()
endfunction()
