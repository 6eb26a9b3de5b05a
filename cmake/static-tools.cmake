# The target static-tools links the same objects again, into static/, as programs that need nothing
# of their host. Beside each is its linker map, which says whose code is in it.
set(static_folder ${PROJECT_BINARY_DIR}/static)
set(replaced_functions __clone3 dlopen iconv iconv_close iconv_open newlocale nl_langinfo tmpfile)
list(TRANSFORM replaced_functions PREPEND LINKER:--wrap= OUTPUT_VARIABLE replacing_options)

# Makes a package give its archives to a static program, and its shared libraries to all others.
# pkg-config --static would also ask for those of every format and feature that we do not use.
function(offer_archives package)
    get_target_property(shared PkgConfig::${package} INTERFACE_LINK_LIBRARIES)
    list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE archives)
    set(is_static $<BOOL:$<TARGET_PROPERTY:TDFTRACE_IS_STATIC>>)
    set_property(TARGET PkgConfig::${package} PROPERTY INTERFACE_LINK_LIBRARIES
                 "$<${is_static}:${archives}>" "$<$<NOT:${is_static}>:${shared}>")
endfunction()

offer_archives(zstd zstd)
offer_archives(yajl yajl_s)
offer_archives(sqlite sqlite3 m)
offer_archives(libdw dw elf bz2 lzma z)
offer_archives(libdeflate deflate)
offer_archives(xxhash xxhash)
offer_archives(expat expat)
offer_archives(libarchive archive nettle bz2 lzma zstd z)

add_part(standalone)
add_custom_target(static-tools)

function(add_static_program name folder)
    set(target tdft_static_${name})
    add_executable(${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tdft_program_${name}> $<TARGET_OBJECTS:tdft_standalone>)
    get_target_property(libraries tdft_program_${name} LINK_LIBRARIES)
    target_link_libraries(${target} PRIVATE ${libraries})
    # The linker warns of each function that would load the host's glibc, so none may be ignored.
    target_link_options(${target} PRIVATE -static-pie ${replacing_options}
                        LINKER:--gc-sections,--fatal-warnings,-z,now,-Map=${static_folder}/${name}.map)
    set_target_properties(${target} PROPERTIES TDFTRACE_IS_STATIC ON LINKER_LANGUAGE C
                          OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${static_folder}/${folder})
    add_dependencies(static-tools ${target})
endfunction()

add_static_program(tdftrace bin)
foreach(name tdftrace-gen tracegen tracemerge traceformat)
    add_static_program(${name} libexec/tdftrace)
endforeach()
