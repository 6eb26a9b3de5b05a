#include "reports/verdict/memory_error.h"

enum {
    OUT_OF_MEMORY_ERROR = 11,
    EXCEPTION_NUMBER_MASK = 0xffffff,
    STEP_EVENTS = 16,
    FRAME_BYTES_LIMIT = 1 << 18
};

#define STEP_NS (NS_PER_SECOND * 5)
/* Making the error's object can take several collections of a full heap. */
#define BUILDING_NS (NS_PER_SECOND * 120)
/* The frames follow the failure at once. */
#define FIRST_FRAME_NS (NS_PER_MS * 10)

bool raises_memory_error(enum role role, const struct arguments *arguments)
{
    return (role == ROLE_EXCEPTION || role == ROLE_EXCEPTION_WITH_TEXT) &&
           arguments->fit == FIT_WHOLE &&
           (arguments->values[0].bits & EXCEPTION_NUMBER_MASK) == OUT_OF_MEMORY_ERROR;
}

static bool goes_on_failing(const struct memory_error *error, struct trail_point at)
{
    /* Higher levels of trace put many events between the steps, but little time. */
    return error->state == ERROR_FAILING && (is_within(error->last, at, STEP_EVENTS, STEP_NS) ||
                                             is_within(error->last, at, UINT64_MAX, NS_PER_MS));
}

static bool is_building(const struct memory_error *error, struct trail_point at)
{
    return error->state == ERROR_BUILDING && is_within(error->last, at, UINT64_MAX, BUILDING_NS);
}

static void begin(struct memory_error *error)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        error->parts[i].at = (struct trail_point){0};
    error->frames.count = 0;
    error->lacks_inner_frames = false;
    error->state = ERROR_FAILING;
}

static void add_part(struct memory_error *error, enum error_part part, const struct event *event,
                     struct trail_point at)
{
    set_clue(&error->parts[part], event, at);
    error->last = at;
}

/* The JVM survives a first native failure by collecting, so only one just before counts. */
static void begin_with_native_reasons(struct memory_error *error, const struct clue *latest,
                                      struct trail_point at)
{
    static const struct {
        enum role role;
        enum error_part part;
    } reasons[] = {{ROLE_NO_THREAD, PART_NO_THREAD},
                   {ROLE_NO_LOW_MEMORY, PART_NO_LOW_MEMORY},
                   {ROLE_NO_MEMORY, PART_NO_MEMORY},
                   {ROLE_NO_ROOM_FOR_CLASS, PART_FOR_CLASS}};
    begin(error);
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        const struct clue *clue = &latest[reasons[i].role];
        if (is_within(clue->at, at, STEP_EVENTS, STEP_NS) && clue->at.place > error->last.place)
            set_clue(&error->parts[reasons[i].part], &clue->kept.event, clue->at);
    }
}

static void feed_failure(struct memory_error *error, enum error_part part,
                         const struct event *event, struct trail_point at)
{
    if (is_building(error, at))
        return;
    if (!goes_on_failing(error, at) || is_there(&error->parts[PART_ALLOCATION]))
        begin(error);
    add_part(error, part, event, at);
}

static void append(struct memory_error *error, struct slice text, char separator)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '\0')
            VECTOR_APPEND(error->frames, text.data[i]);
    }
    VECTOR_APPEND(error->frames, separator);
}

static void feed_frame(struct memory_error *error, const struct clue *reserved_failure,
                       struct trail_point at, const struct arguments *arguments)
{
    /* A deep stack overwrites the failure in the thread's own ring. */
    if (error->state == ERROR_ABSENT && at.place <= 2 && is_there(reserved_failure) &&
        elapsed_ns(reserved_failure->at.time_ns, at.time_ns) < FIRST_FRAME_NS) {
        begin(error);
        add_part(error, PART_ALLOCATION, &reserved_failure->kept.event, at);
        error->lacks_inner_frames = at.place == 1;
    }
    if (!goes_on_failing(error, at))
        return;
    error->last = at;
    if (arguments->fit == FIT_WHOLE && error->frames.count < FRAME_BYTES_LIMIT) {
        append(error, arguments->values[1].text, '.');
        append(error, arguments->values[2].text, '\0');
    }
}

static void feed_raising(struct memory_error *error, const struct clue *latest,
                         enum error_part part, const struct event *event, struct trail_point at,
                         const struct arguments *arguments)
{
    bool is_native = arguments->values[0].bits & (ERROR_FOR_THREAD | ERROR_FOR_NATIVE_MEMORY);
    bool follows_message =
        part == PART_RAISED && is_building(error, at) && !is_there(&error->parts[PART_RAISED]);
    if (!follows_message && (is_native || !goes_on_failing(error, at)))
        begin_with_native_reasons(error, latest, at);
    add_part(error, part, event, at);
    error->state = ERROR_BUILDING;
}

void memory_error_feed(struct memory_error *error, const struct error_context *context,
                       const struct event *event, enum role role, struct trail_point at,
                       const struct arguments *arguments)
{
    if (role == ROLE_FAILURE_FORCED) {
        feed_failure(error, PART_FORCED, event, at);
    } else if (role == ROLE_ARRAY_TOO_BIG) {
        feed_failure(error, PART_TOO_BIG, event, at);
    } else if (role == ROLE_ALLOCATION_FAILED) {
        feed_failure(error, PART_ALLOCATION, event, at);
    } else if (role == ROLE_FRAME) {
        feed_frame(error, context->reserved_failure, at, arguments);
    } else if (raises_memory_error(role, arguments)) {
        feed_raising(error, context->latest, role == ROLE_EXCEPTION ? PART_RAISED : PART_MESSAGE,
                     event, at, arguments);
    } else if (role == ROLE_EXCEPTION_BUILT && is_building(error, at)) {
        error->last = at;
        error->state = ERROR_THROWN;
    } else if (role == ROLE_DUMP_BEGINS && error->state != ERROR_ABSENT) {
        error->state = ERROR_THROWN;
    }
}

void memory_error_free(struct memory_error *error)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        kept_event_free(&error->parts[i].kept);
    free(error->frames.items);
}
