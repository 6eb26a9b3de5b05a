#include "reports/verdict/native_words.h"

#include "layout/ledgers.h"

bool has_room_for_sentence(const struct inquiry *inquiry)
{
    return inquiry->verdict->text && !strstr(inquiry->verdict->text, ". ");
}

static bool has_heap_counts(const struct process *process)
{
    for (size_t i = 0; i < process->ledgers.count; i++) {
        if (process->ledgers.items[i].kind == LEDGER_HEAP_SUMMARY)
            return true;
    }
    return false;
}

void advise_memory_report(const struct inquiry *inquiry)
{
    advise(inquiry, "See what held the memory with 'tdftrace report memory'%s.",
           has_heap_counts(inquiry->incident->process) ? ""
                                                       : ", after a run with --probe mem,vmem");
}
