#include "analysis/own_code.h"

#include "model/c_library.h"

bool is_in_runtime(const struct frame *frame)
{
    return is_in_object(frame->place, "libtdftrace.so");
}

bool is_in_probes(const struct frame *frame)
{
    return is_in_object(frame->place, "libtdftrace-probes.so");
}

bool is_own_code(const struct frame *frame)
{
    return is_in_runtime(frame) || is_in_probes(frame);
}

static bool is_in_c_library(const struct frame *frame)
{
    const char *object = frame->place->name.object;
    return is_libc_file(object) || is_loader_file(object) ||
           is_in_object(frame->place, "linux-vdso");
}

/* To catch crashes, the runtime stands between the program and the start of its threads. */
static bool starts_a_thread(const struct frame *frame)
{
    return slice_contains(slice_of(frame->source.function), "pthread_create");
}

size_t count_frames_for_runtime(struct stack_walk walk)
{
    size_t count = 0;
    for (struct frame frame; stack_walk_next(&walk, &frame); count++) {
        if (is_in_runtime(&frame))
            return count;
        if (!is_in_probes(&frame) && (!is_in_c_library(&frame) || starts_a_thread(&frame)))
            break;
    }
    return 0;
}
