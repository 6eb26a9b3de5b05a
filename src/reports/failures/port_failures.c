#include "reports/failures/port_failures.h"

#include "reports/failures/codes.h"
#include "reports/failures/failed_calls.h"

static const struct recipe recipes[] = {
    [PORT_OPEN] = {"open", 1, 2, 0, NULL},
    [PORT_OPEN_FLAGS] = {"open", 1, 0, 0, "bad flags"},
    [PORT_OPEN_FOLDER] = {"open", 1, 0, 0, "EISDIR (Is a directory)"},
    [PORT_STAT] = {"stat", 0, 1, 0, NULL},
    [PORT_CLOSE] = {"close", 0, 1, 0, NULL},
    [PORT_CLOSE_RESULT] = {"close", 0, 0, 0, "no reason given"},
    [PORT_WRITE_RESULT] = {"write", 0, 1, 0, NULL},
    [PORT_LOCK] = {"lock", 0, 1, 0, NULL},
    [PORT_UNLOCK] = {"unlock", 0, 1, 0, NULL},
    [PORT_FSTAT] = {"fstat", 0, 1, 0, NULL},
    [PORT_FSTATFS] = {"fstatfs", 0, 1, 0, NULL},
    [PORT_MAP] = {"mmap", 0, 1, 0, NULL},
    [PORT_SYNC] = {"msync", 0, 1, 0, NULL},
    [PORT_ALLOCATE] = {"allocate", 1, 0, 2, "out of memory"},
    [PORT_ALLOCATE_LOW] = {"allocate", 1, 0, 2, "out of memory below 4 GB"},
    [PORT_REALLOCATE] = {"reallocate", 1, 0, 3, "out of memory"},
    [PORT_RESERVE_LOW] = {"reserve", 2, 0, 1, "no region below 4 GB"},
    [PORT_GROW_LOW] = {"reserve", 1, 0, 2, "no region below 4 GB"},
    [PORT_RESERVE] = {"reserve", 0, 0, 2, "no address space"},
    [PORT_RESERVE_INVALID] = {"reserve", 0, 0, 0, "invalid request"},
    [PORT_RESERVE_PAGE_SIZE] = {"reserve", 0, 0, 0, "unsupported page size"},
    [PORT_RESERVE_REFUSED] = {"reserve", 0, 0, 0, "refused"},
    [PORT_RESERVE_LARGE] = {"reserve", 0, 0, 1, "no large pages (shmget)"},
    [PORT_ATTACH_LARGE] = {"reserve", 0, 0, 1, "no place for large pages (shmat)"},
    [PORT_COMMIT] = {"commit", 0, 1, 0, NULL},
    [PORT_DECOMMIT] = {"decommit", 0, 1, 3, NULL},
    [PORT_ADVISE] = {"madvise", 0, 3, 2, NULL},
    [PORT_BIND] = {"mbind", 0, 1, 0, NULL},
};

struct port_thread {
    struct short_text stat_path; /* only the Entry has it, and that is off by default */
    /*
     * A region that was refused below 4 GB. If an allocation then fails, the two are one failure.
     */
    const struct tracepoint *refusal;
    struct short_text refused_site;
    uint64_t refused_bytes;
    bool awaits_second_step;
};

static void count_with_subject(struct groups *calls, const struct event *event,
                               const struct recipe *recipe, const struct value *values,
                               struct slice subject)
{
    const struct process *process = event_process(event);
    char buffer[200];
    struct sink error = sink_over(buffer, sizeof buffer);
    if (!recipe->error) {
        sink_text(&error, recipe->fixed_error);
    } else if (!put_error(&error, process, (int64_t)values[recipe->error - 1].bits) &&
               recipe == &recipes[PORT_OPEN]) {
        /* An open also has OMR's portable error, which can be named where the system's cannot. */
        sink_text(&error, ", ");
        put_error(&error, process, (int64_t)values[2].bits);
    }
    count_failed_call(
        calls, &(struct failed_call){event->tracepoint, recipe->operation, sink_string(&error),
                                     subject, recipe->bytes ? values[recipe->bytes - 1].bits : 0});
}

void count_by_recipe(struct groups *calls, const struct event *event, const struct recipe *recipe,
                     const struct value *values)
{
    count_with_subject(calls, event, recipe, values,
                       recipe->subject ? values[recipe->subject - 1].text : slice_of(""));
}

static void count_refusal(struct port_thread *thread, struct groups *calls)
{
    const struct recipe *recipe = &recipes[PORT_RESERVE_LOW];
    if (thread->refusal)
        count_failed_call(calls, &(struct failed_call){
                                     thread->refusal, recipe->operation, recipe->fixed_error,
                                     slice_of(thread->refused_site.text), thread->refused_bytes});
    thread->refusal = NULL;
}

/* One refusal is traced twice, by the function that met it and by its caller. */
static void note_refusal(struct port_thread *thread, struct groups *calls,
                         const struct event *event, enum port_role role, const struct value *values)
{
    if (role == PORT_RESERVE_LOW || !thread->awaits_second_step)
        count_refusal(thread, calls);
    thread->refusal = event->tracepoint;
    thread->refused_site = shortened(values[recipes[role].subject - 1].text);
    thread->refused_bytes = values[recipes[role].bytes - 1].bits;
    thread->awaits_second_step = role == PORT_RESERVE_LOW;
}

void port_feed(struct port_failures *port, struct groups *calls, const struct event *event,
               enum port_role role, const struct value *values)
{
    struct port_thread *thread = VECTOR_AT(port->threads, event_thread(event)->index);
    switch (role) {
    case PORT_STAT_BEGINS:
        thread->stat_path = shortened(values[0].text);
        break;
    case PORT_STAT:
        count_with_subject(calls, event, &recipes[role], values, slice_of(thread->stat_path.text));
        thread->stat_path.text[0] = '\0';
        break;
    case PORT_CLOSE_RESULT:
    case PORT_WRITE_RESULT:
        if ((int64_t)values[0].bits < 0)
            count_by_recipe(calls, event, &recipes[role], values);
        break;
    case PORT_RESERVE_LOW:
    case PORT_GROW_LOW:
        note_refusal(thread, calls, event, role, values);
        break;
    case PORT_ALLOCATE_LOW:
        thread->refusal = NULL;
        count_by_recipe(calls, event, &recipes[role], values);
        break;
    default:
        count_by_recipe(calls, event, &recipes[role], values);
        break;
    }
}

void port_note_loss(struct port_failures *port, struct groups *calls, const struct event *loss)
{
    struct port_thread *thread = VECTOR_AT(port->threads, event_thread(loss)->index);
    count_refusal(thread, calls);
    thread->stat_path.text[0] = '\0';
}

void port_finish(struct port_failures *port, struct groups *calls)
{
    for (size_t i = 0; i < port->threads.count; i++)
        count_refusal(&port->threads.items[i], calls);
}

void port_failures_free(struct port_failures *port)
{
    free(port->threads.items);
}
