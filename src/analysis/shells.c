#include "analysis/shells.h"

bool is_shell(const struct process *process)
{
    static const char *const shells[] = {"sh", "ash", "bash", "dash", "ksh", "zsh", "busybox"};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (strcmp(process_title(process), shells[i]) == 0)
            return true;
    }
    return false;
}
