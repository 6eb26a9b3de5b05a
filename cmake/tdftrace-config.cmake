include(${CMAKE_CURRENT_LIST_DIR}/tdftrace-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tdftrace-add.cmake)
