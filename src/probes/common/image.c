#include "probes/common/image.h"

#include "base/task.h"
#include "probes/common/interpose.h"
#include "probes/common/open_handler.h"
#include "runtime/api/for_probes.h"
#include "runtime/crash/catching.h"
#include "ut_probe_map.h"

#include <stdarg.h>

static pid_t own_pid;
static bool is_forked;

bool image_has_trace(void)
{
    return calling_process() == own_pid &&
           (!is_forked || (tdft_current_lane && tdft_current_lane->records));
}

static void note_fork(void)
{
    own_pid = probe_is_on(PROBE_ALL) ? calling_process() : 0;
    is_forked = true;
}

__attribute__((constructor(102))) static void note_start(void)
{
    own_pid = calling_process();
    tdft_private_call_in_children(note_fork);
}

/* A hung program that exits on Ctrl-C would otherwise look as if it had finished. */
__attribute__((destructor)) static void note_exit_from_handler(void)
{
    int error = errno;
    int number;
    if ((probe_is_on(PROBE_CRASH) || probe_is_on(PROBE_WAIT)) && image_has_trace() &&
        find_open_handler(&number))
        Trc_Map_interrupted(number);
    errno = error;
}

/* Without this, a process that skips its exit handlers would look as if it had been killed. */
EXPORTED void _exit(int status)
{
    if (probe_is_on(PROBE_CRASH))
        tdft_private_crash_catching()->before_exit();
    note_exit_from_handler();
    if (probe_is_on(PROBE_ALL) && image_has_trace())
        Trc_Map_leaving(status);
    real._exit(status);
    __builtin_unreachable();
}

SAME_AS(_exit, _Exit);

struct departure {
    bool is_traced;
    bool had_hidden_faults;
};

/* exec takes all blocks and mappings with it, and passes the signal mask on. */
static struct departure before_exec(void)
{
    struct departure departure = {probe_is_on(PROBE_ALL) && image_has_trace(), false};
    if (departure.is_traced)
        Trc_Map_replacing();
    departure.had_hidden_faults =
        probe_is_on(PROBE_CRASH) && tdft_private_crash_catching()->block_hidden_faults();
    return departure;
}

static void after_failed_exec(struct departure departure)
{
    if (departure.had_hidden_faults)
        tdft_private_crash_catching()->hide_blocked_faults();
    if (departure.is_traced)
        Trc_Map_staying();
}

/* libc's forms do not call each other by name. */
#define EXEC(name, parameters, arguments)                                                          \
    EXPORTED int name parameters /* NOLINT(bugprone-macro-parentheses): a declaration */           \
    {                                                                                              \
        struct departure departure = before_exec();                                                \
        int result = real.name arguments;                                                          \
        after_failed_exec(departure);                                                              \
        return result;                                                                             \
    }

typedef char *const word_list[];

EXEC(execv, (const char *path, word_list words), (path, words))
EXEC(execvp, (const char *name, word_list words), (name, words))
EXEC(execve, (const char *path, word_list words, word_list variables), (path, words, variables))
EXEC(execvpe, (const char *name, word_list words, word_list variables), (name, words, variables))
EXEC(fexecve, (int fd, word_list words, word_list variables), (fd, words, variables))
EXEC(execveat, (int folder, const char *path, word_list words, word_list variables, int flags),
     (folder, path, words, variables, flags))

enum list_form {
    WITH_PATH,
    WITH_SEARCH,
    WITH_VARIABLES
};

/* As in libc, the words are gathered on the stack, which is safe after vfork. */
static int exec_list(enum list_form form, const char *path, const char *first, va_list rest)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 1;
    while (va_arg(counting, char *))
        count++;
    va_end(counting);
    char *words[count + 1];
    words[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        words[i] = va_arg(rest, char *);
    if (form == WITH_SEARCH)
        return execvp(path, words);
    return execve(path, words, form == WITH_VARIABLES ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, form)                                                                      \
    EXPORTED int name(const char *path, const char *first, ...)                                    \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(form, path, first, rest);                                           \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, WITH_PATH)
EXEC_LIST(execlp, WITH_SEARCH)
EXEC_LIST(execle, WITH_VARIABLES)
