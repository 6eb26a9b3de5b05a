/* Prints a JSON line for each thread of the traces. Fails on damage or disorder. */
#include "tick_checker.h"

int main(int argc, char **argv)
{
    struct trace trace = {.log.stream = stderr};
    bool good = true;
    for (int i = 1; i < argc; i++)
        good = trace_add_file(&trace, argv[i]) && good;
    trace_finish(&trace);
    tick_runs runs = {0};
    good = follow_ticks(&trace, &runs) && good && trace.log.damage_count == 0;
    for (size_t i = 0; i < runs.count; i++) {
        const struct tick_run *run = &runs.items[i];
        if (run->thread)
            printf(
                "{\"pid\":%u,\"thread\":%ju,\"first\":%ju,\"last\":%ju,\"count\":%ju,\"skipped\":%"
                "ju,\"repeated\":%ju,\"torn\":%ju,\"lost\":%ju,\"gaps\":%ju,\"others\":%ju}\n",
                run->thread->process->summary.pid, run->thread->id, run->first, run->last,
                run->count, run->skipped, run->repeated, run->torn, run->lost, run->gaps,
                run->others);
    }
    free(runs.items);
    trace_close(&trace);
    return !good;
}
