#include "runtime/functions/call_list.h"

#include "base/calendar.h"
#include "base/pages.h"
#include "base/thread_end.h"
#include "options/methods.h"
#include "runtime/api/emit.h"
#include "runtime/basics/warn.h"
#include "runtime/functions/choices.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/lasting.h"
#include "runtime/threads/identity.h"
#include "runtime/triggers/function_hit.h"
#include "template/types.h"

#include <errno.h>
#include <pthread.h>
#include <tdftrace/generated.h>

enum {
    LIST_SIZE = (CALL_DEPTH_LIMIT + 1) * sizeof(struct open_call),
    LEDGER_LIMIT = 1024,
    RING_SHARE = 20 /* half of what all ledgers may take, so that the probes keep theirs */
};

static const struct tdft_definition definitions[FUNCTION_EVENT_COUNT] = {
    {"Trc_Function_Entry", "%C depth=%u", "", .level = 1, .type = TYPE_ENTRY},
    {"Trc_Function_Exit", "%C depth=%u", "", .level = 1, .type = TYPE_EXIT},
    {"Trc_Function_Left", "%C depth=%u was left without a return", "", .level = 1,
     .type = TYPE_EXIT_EXCEPTION},
};

static unsigned char own_active[FUNCTION_EVENT_COUNT];

struct tdft_module functions_module = {.active = own_active,
                                       .own_active = own_active,
                                       .name = FUNCTIONS_COMPONENT,
                                       .definitions = definitions,
                                       .count = FUNCTION_EVENT_COUNT,
                                       .overhead_limit = 1,
                                       .flags = MODULE_OF_FUNCTIONS};

/* It is above every stack pointer, so it never counts as left. */
static struct open_call no_call = {.spot.stack = UINTPTR_MAX};

TDFT_PER_THREAD struct call_list own_calls = {.top = &no_call};

/* Under the recorder's lock. One whose thread is 0 is free. */
static struct {
    uint64_t recording;
    size_t count;
    struct calls_ledger *items[LEDGER_LIMIT];
} ledgers;

static pthread_key_t end_of_thread;
static bool has_key;

/* It lies after the calls, and is for a thread that the ring has no ledger for. */
static struct calls_ledger *private_ledger(void)
{
    return (void *)((char *)own_calls.base + LIST_SIZE);
}

static struct calls_ledger *take_ledger(void)
{
    if (ledgers.recording != recorder.identity.recording)
        ledgers.count = 0;
    ledgers.recording = recorder.identity.recording;
    for (size_t i = 0; i < ledgers.count; i++) {
        if (LOAD_ACQUIRE(ledgers.items[i]->thread) == 0)
            return ledgers.items[i];
    }
    size_t size = sizeof(struct calls_ledger);
    bool has_room = ledgers.count < LEDGER_LIMIT &&
                    ledgers.count * size < recorder.backing.ring.size / RING_SHARE;
    struct calls_ledger *ledger = has_room ? lasting_add_ledger(LEDGER_OPEN_CALLS, size) : NULL;
    if (ledger)
        return ledgers.items[ledgers.count++] = ledger;
    if (ledgers.count > 0)
        ledgers.items[0]->unserved_threads++;
    return private_ledger();
}

/* A forked child's gets the calls that it has inherited. */
static void open_ledger(void)
{
    struct guard guard;
    recorder_lock(&guard);
    if (own_calls.recording != recorder.identity.recording) {
        own_calls.ledger = take_ledger();
        own_calls.ledger->thread = own_thread_id();
        own_calls.recording = recorder.identity.recording;
        for (const struct open_call *call = own_calls.base + 1; call <= own_calls.top; call++)
            note_in_ledger(call, FUNCTION_ENTERED);
    }
    recorder_unlock(&guard);
}

static void send_hit(struct open_call *call, enum function_event event)
{
    const union tdft_argument arguments[] = {{.integer = call->spot.function},
                                             {.integer = call->count - 1}};
    struct function_hit hit = {
        .hit = {
            .module = &functions_module, .id = event, .signature = "ci", .arguments = arguments}};
    if (TDFT_ACTIVE(functions_module, event) & TDFT_TO_TRIGGER) {
        hit.clauses = choice_for(call->spot.function).clauses;
        int64_t now_ns = span_time(clock_ticks());
        if (event == FUNCTION_ENTERED)
            call->start_ns = now_ns;
        else if (call->start_ns)
            hit.span = (struct finished_span){true, FUNCTION_ENTERED, now_ns - call->start_ns};
    }
    emit_hit(&hit.hit, NULL);
}

void emit_call(struct open_call *call, enum function_event event)
{
    int error = errno;
    if (recorder_ready()) {
        if (own_calls.recording != recorder.identity.recording)
            open_ledger();
        /* First, so that a trigger's snap agrees with its last event. */
        note_in_ledger(call, event);
        if (call->is_recorded)
            send_hit(call, event);
    }
    errno = error;
}

void leave_calls_above(const struct open_call *kept)
{
    while (own_calls.top > kept)
        pop_call(own_calls.top, FUNCTION_LEFT);
}

AT_THREAD_END static void end_list(void *base)
{
    leave_calls_above(base);
    if (recorder_is_stopped())
        return;
    struct guard guard;
    recorder_lock(&guard);
    if (own_calls.recording == recorder.identity.recording)
        STORE_RELEASE(own_calls.ledger->thread, 0);
    own_calls = (struct call_list){.top = &no_call};
    munmap(base, LIST_SIZE + sizeof(struct calls_ledger));
    recorder_unlock(&guard);
}

void call_lists_init(void)
{
    STORE_RELEASE(has_key, pthread_key_create(&end_of_thread, end_list) == 0);
}

static void start_list(void)
{
    struct guard guard;
    guard_begin(&guard);
    struct open_call *base =
        own_calls.base ? NULL : pages_allocate(LIST_SIZE + sizeof(struct calls_ledger));
    if (base) {
        /* A huge page would make 2 MiB of it resident in every thread. */
        madvise(base, LIST_SIZE, MADV_NOHUGEPAGE);
        *base = no_call;
        own_calls.top = own_calls.base = base;
        if (LOAD_ACQUIRE(has_key))
            pthread_setspecific(end_of_thread, base);
    }
    guard_end(&guard);
}

bool call_list_has_room(void)
{
    static bool has_warned;
    if (own_calls.base && own_calls.top->count < CALL_DEPTH_LIMIT)
        return true;
    if (recorder_is_stopped())
        return false;
    int error = errno;
    if (!own_calls.base)
        start_list();
    bool has_room = own_calls.base && own_calls.top->count < CALL_DEPTH_LIMIT;
    _Static_assert(CALL_DEPTH_LIMIT == 131072, "the text gives the limit");
    if (!has_room && !EXCHANGE(has_warned, true))
        warn(own_calls.base ? "calls that nest more than 131,072 deep are not traced"
                            : "out of memory; some threads' calls are not traced",
             NULL);
    errno = error;
    return has_room;
}
