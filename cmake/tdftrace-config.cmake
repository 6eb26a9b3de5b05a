if(NOT TARGET tdftrace::tdftrace)
    set(_tdftrace_targets ${CMAKE_CURRENT_LIST_DIR}/tdftrace-targets.cmake)
    # Only the portable tarball has this file, and libraries for more than one C library.
    include(${CMAKE_CURRENT_LIST_DIR}/tdftrace-choose-libc.cmake OPTIONAL)
    include(${_tdftrace_targets})
    # Global, as tdftrace_add is, so that it works on the targets of any directory.
    foreach(_tdftrace_name tdftrace tdftrace_static tdftrace_reader tdftrace-gen)
        if(TARGET tdftrace::${_tdftrace_name})
            set_target_properties(tdftrace::${_tdftrace_name} PROPERTIES IMPORTED_GLOBAL ON)
        endif()
    endforeach()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/tdftrace-add.cmake)
