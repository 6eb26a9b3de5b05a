# Programs that record. They need only the runtime, so they can be built for another processor.
find_package(Threads REQUIRED)

file(GLOB steps CONFIGURE_DEPENDS steps_*.c)
add_executable(subject subject.c ${steps})
tdftrace_add(subject subject.tdf)
add_executable(subject_static subject.c ${steps})
tdftrace_add(subject_static STATIC subject.tdf)
add_executable(subject_shifted subject.c shifted_clock.c ${steps})
tdftrace_add(subject_shifted subject.tdf)

foreach(plugin plugin_a plugin_b)
    add_library(${plugin} MODULE plugin.c)
    tdftrace_add(${plugin} plugin.tdf)
endforeach()

foreach(program time_travel traced_allocator)
    add_executable(${program} ${program}.c)
    tdftrace_add(${program} subject.tdf)
endforeach()
set_target_properties(time_travel traced_allocator PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)

add_executable(short_of_stack short_of_stack.c)
tdftrace_add(short_of_stack short_of_stack.tdf)

foreach(program subject subject_static subject_shifted traced_allocator short_of_stack)
    target_link_libraries(${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
