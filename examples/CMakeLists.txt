add_executable(bank bank/bank.c)
tdftrace_add(bank bank/bank.tdf)
target_link_libraries(bank PRIVATE pthread)

add_executable(exceptions reader/exceptions.c)
target_link_libraries(exceptions PRIVATE tdftrace_reader)
