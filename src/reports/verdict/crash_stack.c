#include "reports/verdict/crash_stack.h"

#include "analysis/own_code.h"
#include "model/c_library.h"
#include "reports/common/library_frames.h"

enum {
    LONGEST_PERIOD = 24,
    FEWEST_FOLDED = 3,
    FEWEST_RECURSIVE_CALLS = 8,
    RECURSIVE_NAMES_SHOWN = 3
};

static bool is_same(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

static bool is_system_library(const char *path)
{
    struct slice rest = slice_of(path);
    slice_take_prefix(&rest, "/usr");
    return is_libc_file(path) || slice_starts_with(slice_of(basename(path)), "linux-vdso") ||
           (slice_starts_with(rest, "/lib") && slice_contains(slice_of(basename(path)), ".so"));
}

static bool is_from_static_libc(const char *name)
{
    static const char *const names[] = {"raise", "gsignal", "abort", "pthread_kill"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_same(name, names[i]))
            return true;
    }
    return false;
}

static void add_frame(const struct inquiry *inquiry, struct crash_stack *stack,
                      const struct frame *frame)
{
    const char *object = frame->place->name.object;
    if (is_in_probes(frame) ||
        (frame->source.function && is_same(frame->source.function, "run_programs_handler")))
        return;
    struct sink text = sink_growing();
    put_frame_name(&text, frame);
    const char *name = keep_and_free(inquiry->section, &text);
    const char *place = frame->source.line;
    if (!place && frame->source.function && object)
        place = basename(object);
    else if (place && is_in_runtime(frame))
        place = phrase(inquiry, "tdftrace's %s", place);
    *VECTOR_PUSH(stack->frames) = (struct crash_frame){
        .name = name,
        .shown = place ? phrase(inquiry, "%s (%s)", name, place) : name,
        .has_object = object != NULL,
        .is_in_libc = is_libc_file(object),
        .is_in_runtime = is_in_runtime(frame),
        .is_own = object && !is_system_library(object) && !is_from_static_libc(name) &&
                  !is_standard_code(frame) && !is_in_runtime(frame),
    };
}

static void add_part(const struct inquiry *inquiry, struct crash_stack *stack,
                     const struct crash_ledger *record, enum crash_stack_part part)
{
    struct stack_walk walk;
    stack_walk_crash(&walk, inquiry->incident->process, record, part);
    for (struct frame frame; stack_walk_next(&walk, &frame);)
        add_frame(inquiry, stack, &frame);
}

struct crash_stack read_crash_stack(const struct inquiry *inquiry,
                                    const struct crash_ledger *record, bool is_later)
{
    struct crash_stack stack = {0};
    add_part(inquiry, &stack, record, is_later ? CRASH_PART_LATER : CRASH_PART_INNER);
    stack.inner_count = stack.frames.count;
    if (!is_later) {
        add_part(inquiry, &stack, record, CRASH_PART_OUTER);
        stack.left_out = crash_frames_left_out(&record->cause);
    }
    return stack;
}

/* Debug data has libc's inner names, and demangling adds the parameters. */
static bool has_name(const struct crash_frame *frame, const char *wanted)
{
    struct slice name = slice_first(slice_of(frame->name), strcspn(frame->name, "("));
    slice_take_prefix(&name, "__GI_");
    slice_take_prefix(&name, "__cxxabiv1::");
    return slice_equals(name, slice_of(wanted));
}

const struct crash_frame *find_crash_frame(const struct crash_stack *stack,
                                           const char *const *names)
{
    for (size_t i = 0; i < stack->inner_count; i++) {
        for (const char *const *name = names; *name; name++) {
            if (has_name(&stack->frames.items[i], *name))
                return &stack->frames.items[i];
        }
    }
    return NULL;
}

/* Null if there is none. */
static const struct crash_frame *innermost_own_frame(const struct crash_stack *stack)
{
    for (size_t i = 0; i < stack->inner_count; i++) {
        const struct crash_frame *frame = &stack->frames.items[i];
        if (frame->is_own && !is_same(frame->name, "_start"))
            return frame;
    }
    return NULL;
}

const char *own_place(const struct inquiry *inquiry, const struct crash_stack *stack)
{
    const struct crash_frame *own = innermost_own_frame(stack);
    return own ? phrase(inquiry, " in %s", own->shown) : "";
}

const char *place_of_crash(const struct inquiry *inquiry, const struct crash_stack *stack)
{
    if (stack->frames.count == 0)
        return "at an unknown place";
    const struct crash_frame *first = stack->frames.items;
    const struct crash_frame *own = innermost_own_frame(stack);
    const char *inner = phrase(inquiry, "%s %s", first->has_object ? "in" : "at", first->shown);
    if (!own || own == first)
        return inner;
    return phrase(inquiry, "%s, %s %s", inner, own == first + 1 ? "called from" : "under",
                  own->shown);
}

const char *place_of_overflow(const struct inquiry *inquiry, const struct crash_stack *stack)
{
    const struct crash_frame *own = innermost_own_frame(stack);
    bool is_while_tracing = own && own != stack->frames.items && own[-1].is_in_runtime;
    return is_while_tracing ? phrase(inquiry, "in %s, while tdftrace was tracing it", own->shown)
                            : place_of_crash(inquiry, stack);
}

static bool is_recursive(const struct crash_stack *stack, const struct crash_frame *frame)
{
    size_t calls = 0;
    for (size_t i = 0; i < stack->inner_count && calls < FEWEST_RECURSIVE_CALLS; i++)
        calls += is_same(stack->frames.items[i].name, frame->name);
    return calls == FEWEST_RECURSIVE_CALLS;
}

static bool is_first_of_its_name(const struct crash_stack *stack, size_t index)
{
    size_t first = 0;
    while (!is_same(stack->frames.items[first].name, stack->frames.items[index].name))
        first++;
    return first == index;
}

const char *recursion_in(const struct inquiry *inquiry, const struct crash_stack *stack)
{
    const char *names = NULL;
    size_t name_count = 0;
    size_t outermost = 0;
    for (size_t i = 0; i < stack->frames.count; i++) {
        const struct crash_frame *frame = &stack->frames.items[i];
        if (!is_recursive(stack, frame))
            continue;
        outermost = i;
        if (is_first_of_its_name(stack, i) && name_count++ < RECURSIVE_NAMES_SHOWN)
            names = names ? phrase(inquiry, "%s and %s", names, frame->name) : frame->name;
    }
    if (!names)
        return NULL;
    const char *recursion = phrase(inquiry, "a recursion of %s%s", names,
                                   name_count > RECURSIVE_NAMES_SHOWN ? " and others" : "");
    bool is_entry_known = outermost + 1 < stack->frames.count &&
                          (outermost >= stack->inner_count || !stack->left_out);
    return is_entry_known ? phrase(inquiry, "%s, entered from %s", recursion,
                                   stack->frames.items[outermost + 1].shown)
                          : recursion;
}

/* How often the first `period` frames come again, in a row. */
static size_t count_repeats(const struct crash_frame *frames, size_t count, size_t period)
{
    size_t same = 0;
    while (period + same < count && is_same(frames[same].shown, frames[period + same].shown))
        same++;
    return same / period;
}

static void add_line(const struct inquiry *inquiry, const char *line)
{
    *VECTOR_PUSH(inquiry->verdict->stack_lines) = line;
}

static void show_folded(const struct inquiry *inquiry, const struct crash_frame *frames,
                        size_t count)
{
    for (size_t at = 0; at < count;) {
        size_t period = 1;
        size_t repeats = 0;
        for (size_t tried = 1; tried <= LONGEST_PERIOD; tried++) {
            size_t found = count_repeats(frames + at, count - at, tried);
            if (found >= FEWEST_FOLDED && (found + 1) * tried > (repeats + 1) * period) {
                period = tried;
                repeats = found;
            }
        }
        for (size_t i = 0; i < period; i++)
            add_line(inquiry, frames[at + i].shown);
        if (repeats > 0 && period == 1)
            add_line(inquiry, phrase(inquiry, "... that frame %zu more times", repeats));
        else if (repeats > 0)
            add_line(inquiry,
                     phrase(inquiry, "... those %zu frames %zu more times", period, repeats));
        at += (repeats + 1) * period;
    }
}

static size_t count_library_lines(const struct verdict *verdict, const struct crash_stack *stack)
{
    const struct crash_frame *own = innermost_own_frame(stack);
    for (size_t i = 0; own && i < verdict->stack_lines.count; i++) {
        if (verdict->stack_lines.items[i] == own->shown)
            return i;
    }
    return 0;
}

void show_crash_stack(const struct inquiry *inquiry, const struct crash_stack *stack)
{
    const struct crash_frame *frames = stack->frames.items;
    size_t count = stack->frames.count;
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(inquiry->verdict->frames) = frames[i].name;
    size_t before_gap = stack->left_out ? stack->inner_count : count;
    show_folded(inquiry, frames, before_gap);
    inquiry->verdict->library_lines = count_library_lines(inquiry->verdict, stack);
    if (before_gap == count)
        return;
    add_line(inquiry,
             phrase(inquiry, "... %ju frames that were not kept", (uintmax_t)stack->left_out));
    show_folded(inquiry, frames + before_gap, count - before_gap);
}
