/* What the gc report reads. Each pair of sizes is free bytes, then total bytes. */
#include "defs/known/table.h"

#define SPACES "nursery %zu of %zu free, tenure %zu of %zu, large objects %zu of %zu"
#define WAITED "after a wait of %llu.%03.3llu ms"
#define OVERFLOWS "overflowed %zu (%zu times)"
#define MARKING                                                                                    \
    "to trace %zu, traced %zu (%zu by the program, %zu by helpers), cards %zu (from %zu), "        \
    "overflowed %s (%zu times)"
#define MM_EVENT(id, name, format)                                                                 \
    {                                                                                              \
        "j9mm", id, TYPE_EVENT, 1, name, format                                                    \
    }

const struct known_tracepoint known_collections[] = {
    {"j9vm", 371, TYPE_EXIT, 1, "world_stopped", "All other threads are stopped"},
    {"j9vm", 376, TYPE_EXIT, 1, "world_resumed", "The other threads may go on"},

    MM_EVENT(133, "allocation_pause_begins", "A pause to make room: " SPACES "; %zu bytes wanted"),
    MM_EVENT(134, "allocation_pause_ends", "The pause to make room is over: " SPACES),
    MM_EVENT(131, "requested_pause_begins", "A pause on request: " SPACES),
    MM_EVENT(51, "requested_pause_ends", "The pause on request is over: " SPACES),
    MM_EVENT(132, "final_mark_begins", "A pause to finish marking: " SPACES "; " MARKING),
    MM_EVENT(75, "final_mark_ends", "The pause to finish marking is over: " SPACES),
    MM_EVENT(69, "kickoff", "Concurrent marking begins: to trace %zu, due at %zu free, now %zu"),
    MM_EVENT(135, "wait_for_threads",
             "Stopping took %u.%03.3u ms (mean %u.%03.3u) for %zu threads, last 0x%p, beaten %u"),

    MM_EVENT(64, "scavenge_begins", "After %zu global collections, scavenge %zu (%zu %zu %zu %zu)"),
    MM_EVENT(560, "scavenge_ends",
             "The scavenge is over: overflows %zu %zu %zu, not copied %zu (%zu bytes), not "
             "tenured %zu (%zu bytes), copied %zu (%zu bytes); " SPACES "; tenure age %zu"),
    MM_EVENT(474, "global_begins", "Global collection %zu"),
    MM_EVENT(475, "global_ends", "The global collection is over: " OVERFLOWS "; %zu of %zu free"),
    MM_EVENT(345, "partial_begins", "Partial collection %zu, before mark step %zu"),
    MM_EVENT(346, "partial_ends", "The partial collection is over: " OVERFLOWS "; %zu of %zu free"),
    MM_EVENT(347, "mark_step_begins", "Collection %zu is mark step %zu"),
    MM_EVENT(348, "mark_step_ends",
             "The mark step is over: " OVERFLOWS "; %zu of %zu free; the next is %zu"),
    MM_EVENT(467, "cycle_begins", "A cycle of kind %zu begins with about %zu bytes free"),
    MM_EVENT(468, "cycle_ends", "A cycle of kind %zu ends with about %zu bytes free"),
    MM_EVENT(285, "whole_cycle_begins",
             "A cycle in one pause, for reason %zu (%s): %zu bytes wanted, %zu free, %zu immortal"),

    MM_EVENT(54, "mark_begins", "Marking begins"),
    MM_EVENT(55, "mark_ends", "Marking is over"),
    MM_EVENT(56, "sweep_begins", "Sweeping begins"),
    MM_EVENT(57, "sweep_ends", "Sweeping is over"),
    MM_EVENT(740, "region_sweep_ends", "Sweeping is over after %llu microseconds"),
    MM_EVENT(136, "compaction_begins", "Compaction begins: %s"),
    MM_EVENT(137, "compaction_ends", "Compaction has moved %zu bytes"),
    MM_EVENT(60, "unloading_begins", "Classes are being unloaded"),
    MM_EVENT(94, "unloading_ends", "%zu loaders and %zu classes are unloaded"),

    {"j9mm", 24, TYPE_EXIT, 1, "heap_expanded", "The heap grew by %zu bytes"},
    {"j9mm", 45, TYPE_EXIT, 1, "heap_contracted", "The heap shrank by %zu bytes"},
    {"j9mm", 506, TYPE_EXCEPTION, 1, "commit_refused", "No memory at %p for %zu bytes of heap"},
    MM_EVENT(63, "scavenge_undone", "The scavenge is to be undone: %s"),
    MM_EVENT(153, "global_after_tenure_failures",
             "Going global, since objects of up to %zu bytes were not tenured in %zu scavenges"),
    MM_EVENT(154, "global_for_tenure_room",
             "Going global, since tenure can grow by %zu, has %zu free and needs about %zu"),
    MM_EVENT(155, "global_after_scavenge_limit", "Going global after %zu scavenges"),
    MM_EVENT(156, "global_for_remembered_set", "Going global, since the remembered set is full"),
    MM_EVENT(157, "global_after_failed_expansion", "Going global, since the heap did not grow"),
    MM_EVENT(392, "global_for_jni_critical", "Going global, since JNI code has objects pinned"),
    MM_EVENT(699, "global_to_finish_marking", "Going global, since concurrent marking is done"),
    MM_EVENT(700, "global_instead_of_growth", "Going global, so that tenure need not grow"),
    MM_EVENT(701, "global_for_free_tenure", "Going global, since much of tenure is free"),
    MM_EVENT(708, "global_for_the_jvm", "Going global for a reason of the JVM's own"),

    /* What older JVMs write instead. */
    MM_EVENT(50, "old_requested_pause_begins", "A pause on request, " WAITED ": " SPACES),
    MM_EVENT(74, "old_final_mark_begins",
             "A pause to finish marking, " WAITED ": " SPACES "; " MARKING),
    MM_EVENT(65, "old_scavenge_ends",
             "The scavenge is over: overflows %d %d %d, not copied %d (%d bytes), not tenured %d "
             "(%d bytes), copied %d (%d bytes); nursery %d of %d free, tenure %d of %d, large "
             "objects %d of %d; tenure age %d"),
    MM_EVENT(52, "old_global_begins",
             "With references %zu %zu %zu %zu, global collection %zu, after %zu scavenges"),
    MM_EVENT(383, "old_global_begins_2", "Global collection %zu, after %zu scavenges"),
    MM_EVENT(53, "old_global_ends",
             "The global collection is over: " OVERFLOWS "; references %zu %zu %zu %zu; " SPACES),
    MM_EVENT(91, "old_global_ends_2",
             "The global collection is over: " OVERFLOWS
             "; references %zu %zu %zu %zu %zu; " SPACES),
    MM_EVENT(384, "old_global_ends_3", "The global collection is over: " OVERFLOWS "; " SPACES),
    MM_EVENT(58, "old_compaction_begins", "Compaction begins"),
    MM_EVENT(59, "old_compaction_ends", "Compaction is over"),
    MM_EVENT(61, "old_unloading_ends", "Classes are unloaded"),
    MM_EVENT(80, "old_object_not_allocated",
             "No room for an object of %zu bytes (class %p) in space '%s'"),
    MM_EVENT(81, "old_array_not_allocated",
             "No room for an array of %zu bytes (class %p) in space '%s'"),
    {0},
};
