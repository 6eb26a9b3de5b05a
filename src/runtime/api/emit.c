#include "runtime/api/emit.h"

#include "runtime/api/caller_stack.h"
#include "runtime/destinations/counters.h"
#include "runtime/destinations/reserved.h"
#include "runtime/destinations/subscribers.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"
#include "runtime/threads/lanes.h"
#include "runtime/threads/record_open.h"
#include "runtime/triggers/actions.h"
#include "runtime/triggers/triggers.h"

#include <errno.h>
#include <stdlib.h>

enum {
    TO_RING = TDFT_TO_MINIMAL | TDFT_TO_MAXIMAL
};

static bool enter(struct tdft_module *module)
{
    if (this_thread.inside || !recorder_ready())
        return false;
    if (!this_thread.counts_suspensions) {
        this_thread.counts_suspensions = true;
        this_thread.suspend_count = SETTING(thread_start_count);
    }
    /* Pairs with the release in modules_add. */
    if (!LOAD_ACQUIRE(module->registration))
        recorder_add_module(module);
    return LOAD_ACQUIRE(module->registration) != NULL;
}

static void record_hit(const struct hit *hit, uint32_t stack_number, bool with_arguments,
                       bool is_reserved)
{
    struct encoded_arguments encoded;
    encoded.keeps_nuls = keeps_nuls(hit->module);
    encoded.sizes = hit->sizes;
    encoded.stacked = (struct stacked_event){hit->module->first_id + hit->id, stack_number};
    arguments_measure(&encoded, with_arguments ? hit->signature : "", hit->arguments,
                      hit_text_limit(hit));
    uint32_t id = stack_number ? RECORD_STACKED : encoded.stacked.id;
    struct tdft_record record;
    if (is_reserved) {
        reserved_record(id, &encoded);
    } else if (record_open(&record, id, TDFT_RECORD_HEADER_SIZE + encoded.size)) {
        arguments_write(&encoded, &record);
        tdft_record_end(&record);
    }
}

/* With a `caller`, the event gets a stack. It is then recorded even if its tracepoint is off. */
static void deliver(const struct hit *hit, unsigned destinations, const void *caller)
{
    if (caller && !(destinations & (TO_RING | TDFT_TO_EXCEPTION)))
        destinations |= TDFT_TO_MAXIMAL;
    uint32_t stack_number = caller && !strchr(hit->signature, 'k') ? store_caller_stack(caller) : 0;
    if (destinations & TO_RING)
        record_hit(hit, stack_number, destinations & TDFT_TO_MAXIMAL, false);
    if (destinations & TDFT_TO_COUNT)
        counters_add(hit->module->first_id + hit->id);
    if (destinations & TDFT_TO_PRINT)
        with_message(hit, print_event);
    if (destinations & TDFT_TO_EXTERNAL)
        with_message(hit, call_subscribers);
    if (destinations & TDFT_TO_EXCEPTION)
        record_hit(hit, stack_number, true, true);
}

/* Those of the thread's last event. The inline path notes nothing, but it moves the lane on. */
static unsigned auxiliary_destinations(void)
{
    unsigned last = lane_position() == this_thread.last_position ? this_thread.last_destinations
                                                                 : TDFT_TO_MAXIMAL;
    return (last & TDFT_TO_MINIMAL ? last | TDFT_TO_MAXIMAL : last) & ~(unsigned)TDFT_TO_TRIGGER;
}

static void dispatch(const struct hit *hit, unsigned destinations, const void *caller)
{
    if (hit->is_failed_assertion)
        destinations = (destinations | TDFT_TO_MAXIMAL) & ~(unsigned)TDFT_TO_PRINT;
    else if (hit->module->flags & MODULE_AUXILIARY)
        destinations = auxiliary_destinations();
    unsigned due = destinations & TDFT_TO_TRIGGER ? triggers_due(hit) : 0;
    if (due)
        run_actions_before_record(due);

    unsigned detour = LOAD_RELAXED(recorder_header()->detour);
    if (hit->is_failed_assertion ||
        (!(detour & DETOUR_SUSPENDED) && this_thread.suspend_count >= 0))
        deliver(hit, destinations, due & 1U << ACTION_STACK ? caller : NULL);
    note_last_destinations(destinations);
    /* The last flush is over, and nobody else will write this event. */
    if (detour & DETOUR_EXITING)
        streaming_flush(ENDING_UNKNOWN);
    if (due)
        run_actions_after_record(due);
}

static void fail_assertion(const struct hit *hit, bool is_recording)
{
    with_message(hit, print_failed_assertion);
    if (recorder.control && !SETTING(fatal_assert))
        return;
    if (is_recording) {
        STORE_RELAXED(recorder_header()->segment.ending, ENDING_ASSERTION);
        streaming_flush(ENDING_ASSERTION);
    }
    abort();
}

void emit_hit(const struct hit *hit, const unsigned char *active)
{
    const void *caller = this_thread.caller;
    int error = errno;
    bool is_recording = enter(hit->module);
    /* Read only now, since registration may just have changed it. */
    unsigned destinations = active ? LOAD_RELAXED(*active) : TDFT_ACTIVE(*hit->module, hit->id);
    if (is_recording && (destinations || (hit->module->flags & MODULE_AUXILIARY)))
        dispatch(hit, destinations, caller);
    if (hit->is_failed_assertion && destinations)
        fail_assertion(hit, is_recording);
    errno = error;
}

void tdft_assertion_failed(struct tdft_module *module, unsigned id, const char *file, int line,
                           const char *condition)
{
    const union tdft_argument arguments[] = {
        {.text = file}, {.integer = (uint64_t)line}, {.text = condition}};
    this_thread.caller = __builtin_return_address(0);
    emit_hit(&(struct hit){.module = module,
                           .id = id,
                           .signature = "sis",
                           .arguments = arguments,
                           .is_failed_assertion = true},
             NULL);
}
