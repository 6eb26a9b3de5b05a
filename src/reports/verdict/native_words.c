#include "reports/verdict/native_words.h"

#include "layout/ledgers.h"

bool has_room_for_sentence(const struct inquiry *inquiry)
{
    return inquiry->verdict->text && !strstr(inquiry->verdict->text, ". ");
}

void advise_memory_report(const struct inquiry *inquiry)
{
    bool has_heap_counts = process_ledger(inquiry->incident->process, LEDGER_HEAP_SUMMARY, 0);
    advise(inquiry, "See what held the memory with 'tdftrace report memory'%s.",
           has_heap_counts ? "" : ", after a run with --probe mem,vmem");
}
