# Also a project of its own, against an installed tdftrace: cmake -S examples -B build-examples
cmake_minimum_required(VERSION 3.21)
project(tdftrace_examples C CXX)
if(PROJECT_IS_TOP_LEVEL)
    find_package(tdftrace REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(bank bank/bank.c)
tdftrace_add(bank bank/bank.tdf)
target_compile_definitions(bank PRIVATE _GNU_SOURCE)
target_link_libraries(bank PRIVATE Threads::Threads)

add_executable(words words/words.cpp)
tdftrace_add(words words/words.tdf)
target_link_libraries(words PRIVATE Threads::Threads)

add_executable(exceptions reader/exceptions.c)
target_link_libraries(exceptions PRIVATE tdftrace::tdftrace_reader)
