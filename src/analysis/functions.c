#include "analysis/functions.h"

#include "layout/ledgers.h"
#include "model/message.h"

struct function_call function_call_of(const struct event *event)
{
    struct arguments arguments;
    if (!event_decode(event, &arguments) || arguments.count != 2)
        return (struct function_call){0};
    struct code_address address = {arguments.values[0].bits, false};
    return (struct function_call){event_code_place(event, address),
                                  (uint32_t)arguments.values[1].bits + 1};
}

const struct calls_ledger *as_calls_ledger(const struct ledger *ledger)
{
    bool is_one = ledger->kind == LEDGER_OPEN_CALLS && ledger->size >= sizeof(struct calls_ledger);
    return is_one ? ledger->body : NULL;
}

const struct calls_ledger *calls_ledger_of(const struct thread *thread)
{
    for (size_t i = 0; i < thread->process->ledgers.count; i++) {
        const struct calls_ledger *ledger = as_calls_ledger(&thread->process->ledgers.items[i]);
        if (ledger && ledger->thread == thread->id)
            return ledger;
    }
    return NULL;
}

/* Null if a deeper call has had its slot since. */
static const struct code_place *place_at(const struct process *process,
                                         const struct calls_ledger *ledger, uint32_t depth)
{
    uint64_t address = ledger->slots[call_slot(depth)] ^ call_round(depth);
    if (address == 0 || address >> CALL_ROUND_SHIFT)
        return NULL;
    return find_place(process, (struct code_address){address, false}, INT64_MAX);
}

static void add_outer_calls(call_runs *runs, struct call_run run)
{
    struct call_run *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
    if (last && last->place == run.place)
        *last = (struct call_run){run.place, run.depth, last->count + run.count};
    else
        *VECTOR_PUSH(*runs) = run;
}

call_runs open_call_runs(const struct process *process, const struct calls_ledger *ledger)
{
    call_runs runs = {0};
    for (uint32_t depth = ledger->depth; depth > 0;) {
        bool has_slot = depth <= KEPT_OUTER_CALLS || ledger->depth - depth < KEPT_INNER_CALLS;
        uint32_t count = has_slot ? 1 : depth - KEPT_OUTER_CALLS;
        depth -= count;
        const struct code_place *place = has_slot ? place_at(process, ledger, depth) : NULL;
        add_outer_calls(&runs, (struct call_run){place, depth, count});
    }
    return runs;
}
