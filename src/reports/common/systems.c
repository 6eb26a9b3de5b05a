#include "reports/common/systems.h"

#include <signal.h>

static enum system system_named_in(const char *text, enum system otherwise)
{
    static const struct {
        const char *word;
        enum system system;
    } systems[] = {{"Linux", SYSTEM_LINUX},    {"AIX", SYSTEM_AIX},  {"Mac", SYSTEM_MACOS},
                   {"Darwin", SYSTEM_MACOS},   {"z/OS", SYSTEM_ZOS}, {"OS/390", SYSTEM_ZOS},
                   {"Windows", SYSTEM_WINDOWS}};
    for (size_t i = 0; text && i < COUNT_OF(systems); i++) {
        if (strstr(text, systems[i].word))
            return systems[i].system;
    }
    return otherwise;
}

enum system system_of_process(const struct process *process)
{
    return system_named_in(process_property(process, "runtime"), SYSTEM_LINUX);
}

enum system system_of_javacore(const struct javacore *javacore)
{
    if (javacore->os_level.text)
        return system_named_in(javacore->os_level.text, SYSTEM_OTHER);
    return system_named_in(javacore->java_version, SYSTEM_LINUX);
}

const char *signal_abbreviation(enum system system, uint64_t number)
{
    static const char *const of_aix_and_macos[] = {
        [1] = "HUP",   [2] = "INT",   [3] = "QUIT",  [4] = "ILL",   [5] = "TRAP",
        [6] = "ABRT",  [7] = "EMT",   [8] = "FPE",   [9] = "KILL",  [10] = "BUS",
        [11] = "SEGV", [12] = "SYS",  [13] = "PIPE", [14] = "ALRM", [15] = "TERM",
        [24] = "XCPU", [25] = "XFSZ", [30] = "USR1", [31] = "USR2"};
    static const char *const of_zos[] = {
        [1] = "HUP",   [2] = "INT",   [3] = "ABRT",  [4] = "ILL",   [8] = "FPE",   [9] = "KILL",
        [10] = "BUS",  [11] = "SEGV", [12] = "SYS",  [13] = "PIPE", [14] = "ALRM", [15] = "TERM",
        [16] = "USR1", [17] = "USR2", [18] = "ABND", [24] = "QUIT", [26] = "TRAP"};
    if (system == SYSTEM_LINUX && number > 0 && number < NSIG)
        return sigabbrev_np((int)number);
    if ((system == SYSTEM_AIX || system == SYSTEM_MACOS) && number < COUNT_OF(of_aix_and_macos))
        return of_aix_and_macos[number];
    return system == SYSTEM_ZOS && number < COUNT_OF(of_zos) ? of_zos[number] : NULL;
}

const char *windows_exception_name(uint64_t code)
{
    static const struct {
        uint32_t code;
        const char *name;
    } exceptions[] = {
        {0x80000002, "EXCEPTION_DATATYPE_MISALIGNMENT"},
        {0x80000003, "EXCEPTION_BREAKPOINT"},
        {0xC0000005, "EXCEPTION_ACCESS_VIOLATION"},
        {0xC0000006, "EXCEPTION_IN_PAGE_ERROR"},
        {0xC000001D, "EXCEPTION_ILLEGAL_INSTRUCTION"},
        {0xC000008E, "EXCEPTION_FLT_DIVIDE_BY_ZERO"},
        {0xC0000094, "EXCEPTION_INT_DIVIDE_BY_ZERO"},
        {0xC0000095, "EXCEPTION_INT_OVERFLOW"},
        {0xC0000096, "EXCEPTION_PRIV_INSTRUCTION"},
        {0xC00000FD, "EXCEPTION_STACK_OVERFLOW"},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].code == code)
            return exceptions[i].name;
    }
    return NULL;
}

bool is_signal_of_fault(enum system system, uint64_t number)
{
    static const char *const faults[] = {"SEGV", "BUS",  "FPE", "ILL",
                                         "TRAP", "ABRT", "SYS", "ABND"};
    const char *name = signal_abbreviation(system, number);
    for (size_t i = 0; name && i < COUNT_OF(faults); i++) {
        if (strcmp(name, faults[i]) == 0)
            return true;
    }
    return false;
}
