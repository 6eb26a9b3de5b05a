# For OMR_TOOLS_IMPORTFILE: declares tracegen and tracemerge as imported executables.
# OMR expects hookgen from the same file. Name one from an earlier build in OMR_HOOKGEN.

get_filename_component(_tdftrace_tools "${CMAKE_CURRENT_LIST_DIR}/../../../libexec/tdftrace" ABSOLUTE)
foreach(_tool tracegen tracemerge)
    if(NOT TARGET ${_tool})
        add_executable(${_tool} IMPORTED GLOBAL)
        set_target_properties(${_tool} PROPERTIES IMPORTED_LOCATION "${_tdftrace_tools}/${_tool}")
    endif()
endforeach()

if(OMR_HOOKGEN AND NOT TARGET hookgen)
    add_executable(hookgen IMPORTED GLOBAL)
    set_target_properties(hookgen PROPERTIES IMPORTED_LOCATION "${OMR_HOOKGEN}")
endif()
