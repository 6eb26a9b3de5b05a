/*
 * Usage: single_step RING PROGRAM ARG...
 * Steps the program from its first SIGSTOP to its second. After every instruction the ring must
 * read back whole. Prints the instructions, the distinct states, and the last tick at each end.
 */
#include "base/file.h"
#include "tick_checker.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reads a copy, which is what a reader would find if the writer died now. */
static bool reads_whole(struct slice bytes, uint64_t *last)
{
    struct trace trace = {.log.stream = stderr};
    tick_runs runs = {0};
    FILE *copy = tmpfile();
    bool good = fwrite(bytes.data, 1, bytes.size, copy) == bytes.size && fflush(copy) == 0 &&
                trace_add_descriptor(&trace, "copy", fileno(copy));
    fclose(copy);
    trace_finish(&trace);
    good = good && follow_ticks(&trace, &runs) && trace.log.damage_count == 0 && runs.count == 1;
    if (good) {
        const struct tick_run *run = runs.items;
        good = run->torn + run->skipped + run->repeated + run->gaps == 0 && run->count > 100 &&
               (*last == 0 || run->last - *last <= 1);
        *last = run->last;
    }
    free(runs.items);
    trace_close(&trace);
    return good;
}

static int next_stop(pid_t child)
{
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execv(argv[2], argv + 2);
        _exit(1);
    }
    while (next_stop(child) == SIGTRAP)
        ptrace(PTRACE_CONT, child, NULL, NULL);

    struct sink now = sink_growing();
    struct sink before = sink_growing();
    uint64_t instructions = 0;
    uint64_t states = 0;
    uint64_t first = 0;
    uint64_t last = 0;
    bool good = true;
    do {
        sink_rewind(&now, 0);
        good = file_read(argv[1], SIZE_MAX, &now);
        if (good && !slice_equals(sink_slice(&now), sink_slice(&before))) {
            good = reads_whole(sink_slice(&now), &last);
            first = states++ ? first : last;
            sink_rewind(&before, 0);
            sink_put(&before, sink_slice(&now));
        }
        instructions++;
    } while (good && ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0 &&
             next_stop(child) == SIGTRAP);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    printf("%ju %ju %ju %ju\n", instructions, states, first, last);
    sink_free(&now);
    sink_free(&before);
    return !good;
}
