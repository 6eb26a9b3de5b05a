# tdftrace_add(<target> [STATIC] [USDT] <file.tdf>...)
#
# Generates each file's module, compiles it into the target, and links the runtime.
# A cross build names a generator for the build machine in TDFTRACE_GENERATOR.

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(VERSION 3.10...3.21)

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

# A rule serves only its own directory. A target around it can be waited for from any other.
function(_tdftrace_add_generation name file folder usdt)
    set(generator tdftrace::tdftrace-gen)
    set(arguments "")
    if(TDFTRACE_GENERATOR)
        set(generator ${TDFTRACE_GENERATOR})
        if(NOT generator MATCHES "-gen$")
            set(arguments gen)
        endif()
    endif()
    if(usdt)
        list(APPEND arguments --usdt)
    endif()
    add_custom_command(OUTPUT ${ARGN}
        COMMAND ${generator} ${arguments} "${file}" -o ${folder}
        DEPENDS "${file}" ${generator}
        VERBATIM)
    add_custom_target(${name} DEPENDS ${ARGN})
endfunction()

function(_tdftrace_add_module target file folder usdt)
    _tdftrace_module_name("${file}" module)
    get_filename_component(real_file "${file}" REALPATH)
    get_target_property(earlier ${target} TDFTRACE_FILE_${module})
    if(earlier STREQUAL real_file)
        return()
    elseif(earlier)
        message(FATAL_ERROR "${target} gets the module ${module} from both ${earlier} and ${file}")
    endif()
    set_property(TARGET ${target} PROPERTY TDFTRACE_FILE_${module} "${real_file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

    set(source ${folder}/ut_${module}.c)
    set(outputs ${source} ${folder}/ut_${module}.h)
    _tdftrace_add_generation(tdftrace-gen.${target}.${module} "${file}" ${folder} ${usdt} ${outputs})
    add_dependencies(${target} tdftrace-gen.${target}.${module})
    target_sources(${target} PRIVATE ${outputs})

    # Each directory has its own view of a file's properties, and its own languages.
    get_target_property(home ${target} SOURCE_DIR)
    set(view "")
    if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
        set(view TARGET_DIRECTORY ${target})
    endif()
    set_source_files_properties(${outputs} ${view} PROPERTIES GENERATED ON)
    get_directory_property(has_c DIRECTORY ${home} DEFINITION CMAKE_C_COMPILER_LOADED)
    if(NOT has_c)
        set_source_files_properties(${source} ${view} PROPERTIES LANGUAGE CXX)
    endif()
endfunction()

# Through the properties, which suit both signatures of target_link_libraries.
function(_tdftrace_link target library)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
    endif()
endfunction()

# A target gets one runtime: the static one if any call asks for it.
function(_tdftrace_link_runtime target static)
    get_target_property(is_linked ${target} TDFTRACE_LINKED)
    if(NOT is_linked)
        set_property(TARGET ${target} PROPERTY TDFTRACE_LINKED ON)
        _tdftrace_link(${target} tdftrace::tdftrace)
    endif()
    if(static)
        foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
            get_property(libraries TARGET ${target} PROPERTY ${property})
            string(REGEX REPLACE "(tdftrace::tdftrace)([;>]|$)" "\\1_static\\2" libraries "${libraries}")
            set_property(TARGET ${target} PROPERTY ${property} "${libraries}")
        endforeach()
    endif()
endfunction()

# An interface library compiles nothing, so its users share a static one that holds the modules.
function(_tdftrace_holder_for interface result)
    set(holder ${interface}_tdftrace)
    if(NOT TARGET ${holder})
        add_library(${holder} STATIC)
        set_target_properties(${holder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_definitions(${holder} PRIVATE $<TARGET_PROPERTY:${interface},INTERFACE_COMPILE_DEFINITIONS>)
        target_include_directories(${holder} INTERFACE "$<BUILD_INTERFACE:$<TARGET_PROPERTY:${holder},INCLUDE_DIRECTORIES>>")
        set_property(TARGET ${interface} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${holder})
    endif()
    set(${result} ${holder} PARENT_SCOPE)
endfunction()

function(tdftrace_add target)
    cmake_parse_arguments(PARSE_ARGV 1 with "STATIC;USDT" "" "")
    if(NOT TARGET ${target})
        message(FATAL_ERROR "tdftrace_add needs a target, and there is none called ${target} yet")
    endif()
    # The name behind an alias.
    get_target_property(target ${target} NAME)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
        _tdftrace_holder_for(${target} target)
    endif()

    get_target_property(folder ${target} BINARY_DIR)
    string(APPEND folder /tdftrace-generated/${target})
    foreach(file IN LISTS with_UNPARSED_ARGUMENTS)
        get_filename_component(file "${file}" ABSOLUTE)
        _tdftrace_add_module(${target} "${file}" ${folder} ${with_USDT})
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
    _tdftrace_link_runtime(${target} ${with_STATIC})
endfunction()
