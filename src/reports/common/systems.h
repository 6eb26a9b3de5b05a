/* The operating system that a file came from, and its own numbers for signals. */
#ifndef TDFT_REPORTS_COMMON_SYSTEMS_H
#define TDFT_REPORTS_COMMON_SYSTEMS_H

#include "model/javacore.h"
#include "model/model.h"

enum system {
    SYSTEM_LINUX,
    SYSTEM_AIX,
    SYSTEM_MACOS,
    SYSTEM_ZOS,
    SYSTEM_WINDOWS,
    SYSTEM_OTHER
};

/* Linux, if the file names none. */
enum system system_of_process(const struct process *process);
enum system system_of_javacore(const struct javacore *javacore);

/* Such as "SEGV". Null for a number that we cannot name on that system. */
const char *signal_abbreviation(enum system system, uint64_t number);
/* Whether the signal comes of a fault in the program, and is not merely a way to stop it. */
bool is_signal_of_fault(enum system system, uint64_t number);

/* Such as "EXCEPTION_ACCESS_VIOLATION"; else null. */
const char *windows_exception_name(uint64_t code);

#endif
