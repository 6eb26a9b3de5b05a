#include "reports/waits/native_phrases.h"

#include "model/c_library.h"
#include "reports/common/library_frames.h"

#include <stdlib.h>

enum {
    TOLD_STEP_LIMIT = 4,
    LONGEST_SITE = 160
};

/* The C++ library's locks are layers of small functions, most of them inlined from its headers. */
static bool is_of_library(const struct frame *frame)
{
    const char *function = frame->source.function;
    return is_standard_code(frame) || (function && strcmp(function, "_start") == 0) ||
           is_libc_file(frame->place->name.object) || is_in_object(frame->place, "libstdc++.") ||
           is_in_object(frame->place, "libc++.");
}

static const char *spelled_site(struct section *section, const struct frame *frame)
{
    struct sink text = sink_growing();
    put_short_frame(&text, frame, LONGEST_SITE);
    return keep_and_free(section, &text);
}

struct named_stack name_stack(struct section *section, struct stack_walk *walk)
{
    text_list names = {0};
    struct frame site = {0};
    for (struct frame frame; stack_walk_next(walk, &frame);) {
        struct sink name = sink_growing();
        put_frame_name(&name, &frame);
        *VECTOR_PUSH(names) = keep_and_free(section, &name);
        if (!site.place || (is_of_library(&site) && !is_of_library(&frame)))
            site = frame;
    }
    const char **frames = arena_allocate(&section->arena, (names.count + 1) * sizeof *frames);
    for (size_t i = 0; i < names.count; i++)
        frames[i] = names.items[i];
    frames[names.count] = NULL;
    free(names.items);
    return (struct named_stack){frames, site.place ? spelled_site(section, &site) : NULL};
}

struct named_stack name_site(struct section *section, const struct process *process, uint64_t site)
{
    struct stack_walk walk;
    walk_site(&walk, process, &site);
    return name_stack(section, &walk);
}

size_t spell_site(struct section *section, const struct process *process, uint64_t site,
                  text_list *lines)
{
    struct stack_walk walk;
    walk_site(&walk, process, &site);
    size_t library_lines = 0;
    bool has_own = false;
    for (struct frame frame; stack_walk_next(&walk, &frame);) {
        struct sink line = sink_growing();
        put_frame(&line, &frame);
        *VECTOR_PUSH(*lines) = keep_and_free(section, &line);
        has_own |= !is_of_library(&frame);
        library_lines += !has_own;
    }
    return has_own ? library_lines : 0;
}

const char *told_callers(struct section *section, const struct process *process, uint64_t site,
                         size_t limit)
{
    struct stack_walk walk;
    walk_site(&walk, process, &site);
    struct sink text = sink_growing();
    size_t count = 0;
    for (struct frame frame; count < limit && stack_walk_next(&walk, &frame);) {
        if (!is_of_library(&frame))
            sink_printf(&text, "%s%s", count++ ? ", from " : "", spelled_site(section, &frame));
    }
    const char *told = keep_and_free(section, &text);
    return count > 1 ? told : NULL;
}

/* Its name in quotes, with its id where the name does not tell it from others. */
static const char *native_thread(struct section *section, const struct thread_states *states,
                                 const struct seen_thread *thread)
{
    for (size_t i = 0; i < states->threads.count; i++) {
        if (i != thread->index && strcmp(states->threads.items[i].name, thread->name) == 0)
            return sentence(section, "\"%s\" (%u)", thread->name, thread->id);
    }
    return sentence(section, "\"%s\"", thread->name);
}

static const char *object_at(struct section *section, const struct process *process,
                             const char *noun, uint64_t address)
{
    bool is_its_start;
    const char *variable = variable_at(process, address, &is_its_start);
    struct slice guarded = slice_of(variable);
    if (slice_take_prefix(&guarded, "guard variable for "))
        return sentence(section, "the guard of static %s", guarded.data);
    if (variable && is_its_start)
        return sentence(section, "%s %s", noun, variable);
    return sentence(section, "%s 0x%jx%s%s", noun, (uintmax_t)address, variable ? " in " : "",
                    variable ? variable : "");
}

const char *awaited_object(struct section *section, const struct process *process,
                           const struct current_wait *wait)
{
    if (wait->kind == WAIT_READ_LOCK || wait->kind == WAIT_WRITE_LOCK)
        return object_at(section, process, "rwlock", wait->object);
    if (wait->kind < WAIT_SLEEP && wait->kind != WAIT_JOIN)
        return object_at(section, process, wait_kind_name(wait->kind), wait->object);
    bool has_descriptor = wait->kind >= WAIT_POLL && (int)wait->object >= 0;
    return has_descriptor ? sentence(section, "fd %d", (int)wait->object) : NULL;
}

static const char *in_site(struct section *section, const struct process *process, uint64_t site)
{
    const char *name = name_site(section, process, site).site;
    return name ? sentence(section, " in %s", name) : "";
}

static const char *told_purpose(struct section *section, const struct thread_states *states,
                                const struct seen_thread *thread)
{
    static const char *const purposes[WAIT_KIND_COUNT] = {
        [WAIT_READ_LOCK] = "to read ",       [WAIT_WRITE_LOCK] = "to write ",
        [WAIT_JOIN] = "to join a thread",    [WAIT_SLEEP] = "for a sleep to end",
        [WAIT_SIGNAL] = "for a signal",      [WAIT_POLL] = "for descriptors to be ready",
        [WAIT_CHILD] = "for a child",        [WAIT_READ] = "to read ",
        [WAIT_WRITE] = "to write to ",       [WAIT_ACCEPT] = "for a connection on ",
        [WAIT_CONNECT] = "to connect with ", [WAIT_FILE_LOCK] = "for a lock on "};
    const struct current_wait *wait = &thread->wait;
    const char *object =
        wait->kind == WAIT_POLL ? NULL : awaited_object(section, states->process, wait);
    return sentence(section, "%s%s%s", purposes[wait->kind] ? purposes[wait->kind] : "for ",
                    object ? object : "",
                    wait->flags & WAIT_IS_LIMITED ? " with a time limit" : "");
}

static const char *told_waiter(struct section *section, const struct thread_states *states,
                               const struct seen_thread *thread, const char *purpose)
{
    return sentence(section, "%s waits%s %s", native_thread(section, states, thread),
                    in_site(section, states->process, thread->wait.site), purpose);
}

static const char *told_holder(struct section *section, const struct thread_states *states,
                               const struct obstacle *obstacle)
{
    const struct seen_thread *holder = obstacle->thread;
    if (!holder)
        return sentence(section, "thread %u held when the process was forked",
                        obstacle->waiter->wait.owner);
    const char *name = holder == obstacle->waiter ? "it" : native_thread(section, states, holder);
    const char *itself = holder == obstacle->waiter ? " itself" : "";
    if (!obstacle->hold)
        return sentence(section, "%s%s seems to %s", name, itself,
                        holder->has_ended ? "have held when it ended" : "hold");
    return sentence(section, "%s%s took%s%s%s", name, itself,
                    obstacle->hold->is_for_reading ? " for reading" : "",
                    in_site(section, states->process, obstacle->hold->site),
                    holder->has_ended ? " and still held when it ended" : "");
}

const char *told_obstacle(struct section *section, const struct thread_states *states,
                          const struct obstacle *obstacle)
{
    const struct seen_thread *waiter = obstacle->waiter;
    const char *purpose = told_purpose(section, states, waiter);
    if (obstacle->kind == OBSTACLE_JOINED)
        purpose = sentence(section, "to join %s", native_thread(section, states, obstacle->thread));
    else if (obstacle->kind == OBSTACLE_WRITER)
        purpose = sentence(section, "%s, behind the writer %s", purpose,
                           native_thread(section, states, obstacle->thread));
    else if (waiter->wait.kind == WAIT_CONDITION)
        purpose = sentence(section, "%s and must then retake %s, which %s", purpose,
                           object_at(section, states->process, "mutex", waiter->wait.lock),
                           told_holder(section, states, obstacle));
    else
        purpose =
            sentence(section, "%s, which %s", purpose, told_holder(section, states, obstacle));
    return told_waiter(section, states, waiter, purpose);
}

const char *told_wait(struct section *section, const struct wait_graph *graph,
                      const struct seen_thread *thread)
{
    const obstacle_list *obstacles = &graph->obstacles[thread->index];
    if (obstacles->count > 0)
        return told_obstacle(section, &graph->states, &obstacles->items[0]);
    const char *purpose = told_purpose(section, &graph->states, thread);
    if (is_lock_wait(thread->wait.kind))
        purpose = sentence(section, "%s, whose owner %s", purpose,
                           thread->wait.flags & WAIT_IS_SHARED ? "may be in another process"
                                                               : "is not known");
    return told_waiter(section, &graph->states, thread, purpose);
}

const char *told_deadlock(struct section *section, const struct thread_states *states,
                          const struct deadlock *deadlock)
{
    struct sink text = sink_growing();
    size_t count = deadlock->steps.count;
    for (size_t i = 0; i < count && i < TOLD_STEP_LIMIT; i++)
        sink_printf(&text, "%s%s", i ? "; " : "",
                    told_obstacle(section, states, &deadlock->steps.items[i]));
    if (count > TOLD_STEP_LIMIT)
        sink_printf(&text, "; and so on, round a cycle of %zu threads", count);
    return keep_and_free(section, &text);
}
