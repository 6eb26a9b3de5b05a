#include "reports/verdict/failed_allocations.h"

#include "analysis/tracepoint_ids.h"
#include "layout/wait_ledgers.h"
#include "model/c_library.h"
#include "model/stack.h"

enum {

    LINUX_ENOMEM = 12
};

bool bears_on_failed_allocations(const struct tracepoint *tracepoint)
{
    return tracepoint->component->process->summary.ending != ENDING_CLEAN &&
           (is_of_component(tracepoint, "probe_mem") || is_of_component(tracepoint, "probe_vmem") ||
            is_of_component(tracepoint, "probe_wait"));
}

static struct failed_allocation *failure_of(const struct failed_allocations *failures,
                                            const struct thread *thread)
{
    for (size_t i = 0; i < failures->by_thread.count; i++) {
        if (event_thread(&failures->by_thread.items[i].kept.event) == thread)
            return &failures->by_thread.items[i];
    }
    return NULL;
}

static void note_failure(struct failed_allocations *failures, const struct event *event,
                         bool is_mapping)
{
    struct arguments arguments;
    if (!event_decode(event, &arguments) || arguments.count != 3)
        return;
    const struct value *values = arguments.values;
    /* Other calls give ENOMEM for a range that is not mapped. */
    if (is_mapping && (event->tracepoint->arguments[0].piece->storage != STORE_TEXT ||
                       !(slice_is(values[0].text, "mmap") || slice_is(values[0].text, "mremap"))))
        return;
    const struct value *size_and_error = &values[is_mapping ? 1 : 0];
    if (size_and_error[1].bits != LINUX_ENOMEM)
        return;
    struct failed_allocation *failure = failure_of(failures, event_thread(event));
    if (!failure)
        *(failure = VECTOR_PUSH(failures->by_thread)) = (struct failed_allocation){0};
    *failure = (struct failed_allocation){
        .kept = failure->kept, .bytes = size_and_error[0].bits, .is_mapping = is_mapping};
    keep_event(&failure->kept, event);
}

/* Throwing, printing and aborting allocate too, but from within these. */
static bool is_in_runtime_library(const struct event *event, uint64_t caller)
{
    static const char *const names[] = {"libstdc++.so", "libc++", "libgcc_s.so", "libunwind.so"};
    const struct code_place *place = event_code_place(event, (struct code_address){caller, true});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_in_object(place, names[i]))
            return true;
    }
    return is_libc_file(place->name.object) || is_loader_file(place->name.object);
}

static void note_heap_event(struct failed_allocation *failure, const struct event *event)
{
    uint32_t id = event->tracepoint->id;
    struct arguments arguments;
    failure->has_tidied_up |= id == MEM_FREEING;
    if ((id != MEM_ALLOCATED && id != MEM_REALLOCATED) || !event_decode(event, &arguments) ||
        arguments.count != 3 || arguments.values[0].bits == 0)
        return;
    if (is_in_runtime_library(event, arguments.values[2].bits))
        failure->has_tidied_up = true;
    else
        failure->has_gone_on = true;
}

/* Printing the last words can block. The first argument of a wait's event is its kind. */
static bool is_wait_to_write(const struct event *event)
{
    struct arguments arguments;
    return event_decode(event, &arguments) && arguments.count > 0 &&
           event->tracepoint->arguments[0].piece->storage == STORE_TEXT &&
           slice_is(arguments.values[0].text, wait_kind_name(WAIT_WRITE));
}

void failed_allocations_feed(struct failed_allocations *failures, const struct event *event)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    if (event->is_reserved)
        return;
    if (is_tracepoint(tracepoint, "probe_mem", MEM_FAILED))
        note_failure(failures, event, false);
    if (is_tracepoint(tracepoint, "probe_vmem", VMEM_FAILED))
        note_failure(failures, event, true);
    struct failed_allocation *failure = failure_of(failures, event_thread(event));
    if (!failure || failure->has_gone_on)
        return;
    if (is_of_component(tracepoint, "probe_mem"))
        note_heap_event(failure, event);
    else if (is_of_component(tracepoint, "probe_vmem"))
        failure->has_gone_on = tracepoint->id == VMEM_MAPPED || tracepoint->id == VMEM_REMAPPED;
    else
        failure->has_gone_on =
            is_of_component(tracepoint, "probe_wait") && !is_wait_to_write(event);
}

void failed_allocations_free(struct failed_allocations *failures)
{
    for (size_t i = 0; i < failures->by_thread.count; i++)
        kept_event_free(&failures->by_thread.items[i].kept);
    free(failures->by_thread.items);
}
