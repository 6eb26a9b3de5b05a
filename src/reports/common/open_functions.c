#include "reports/common/open_functions.h"

#include "analysis/functions.h"
#include "reports/common/phrases.h"

enum {
    RUNS_AT_EACH_END = 6
};

static void put_run_name(struct sink *out, const struct call_run *run)
{
    if (run->place)
        put_function_name(out, run->place);
    else
        sink_text(out, "(not known)");
}

const char *spelled_open_functions(struct section *section, const struct thread *thread)
{
    const struct calls_ledger *ledger = calls_ledger_of(thread);
    if (!ledger || ledger->depth == 0)
        return NULL;
    call_runs runs = open_call_runs(thread->process, ledger);
    struct sink text = sink_growing();
    for (size_t i = 0; i < runs.count; i++) {
        const struct call_run *run = &runs.items[i];
        bool is_left_out = i >= RUNS_AT_EACH_END && i + RUNS_AT_EACH_END < runs.count;
        if (is_left_out) {
            sink_text(&text, i == RUNS_AT_EACH_END ? ", ..." : "");
            continue;
        }
        sink_text(&text, i > 0 ? ", " : "");
        put_run_name(&text, run);
        if (run->count > 1)
            sink_printf(&text, " x%u", run->count);
    }
    free(runs.items);
    return keep_and_free(section, &text);
}

static const char *title_of(struct section *section, const struct process *process, uint64_t id)
{
    const struct thread *thread = process_thread(process, id);
    return thread && thread->current_name ? thread_title(section, thread->current_name)
                                          : sentence(section, "%ju", (uintmax_t)id);
}

/* Returns how many of its calls are not known. */
static uint64_t list_thread(struct table *table, const struct process *process,
                            const struct calls_ledger *ledger)
{
    const char *title = title_of(table->section, process, ledger->thread);
    call_runs runs = open_call_runs(process, ledger);
    uint64_t unknown = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const struct call_run *run = &runs.items[i];
        struct sink name = sink_growing();
        put_run_name(&name, run);
        const char *kept = keep_and_free(table->section, &name);
        ADD_ROW(table, TEXT(title), NUMBER(run->depth), NUMBER(run->count), TEXT(kept));
        unknown += run->place ? 0 : run->count;
    }
    free(runs.items);
    return unknown;
}

void add_open_functions(const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"thread", "Thread", UNIT_TEXT},
                                            {"depth", "Depth", UNIT_COUNT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"name", "Function", UNIT_TEXT},
                                            {0}};
    struct table *table = NULL;
    uint64_t unknown = 0;
    uint64_t unserved = 0;
    for (size_t i = 0; i < scene->model->processes.count; i++) {
        const struct process *process = scene->model->processes.items[i];
        for (size_t j = 0; j < process->ledgers.count; j++) {
            const struct calls_ledger *ledger = as_calls_ledger(&process->ledgers.items[j]);
            unserved += ledger ? ledger->unserved_threads : 0;
            if (!ledger || ledger->depth == 0)
                continue;
            if (!table)
                table = add_table(section, "open_functions",
                                  "Traced functions open when the recording ended, innermost first",
                                  columns);
            unknown += list_thread(table, process, ledger);
        }
    }
    if (unknown > 0)
        add_note(section,
                 "Of the open functions, %s are not known: each thread keeps the outermost %d, and "
                 "the innermost %d of the deepest that it has been. Choose fewer with methods=.",
                 spelled(section, UNIT_COUNT, (double)unknown), KEPT_OUTER_CALLS, KEPT_INNER_CALLS);
    if (unserved > 0)
        add_note(section,
                 "The ring had no room to list the open functions of some threads (%s), so only "
                 "calls whose Entry is still here are known for them. Give ring= a larger size.",
                 spelled(section, UNIT_COUNT, (double)unserved));
}
