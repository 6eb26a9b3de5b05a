#include "reports/verdict/story.h"

enum {
    /* The handler of fatal signals prints its report in about 13 guarded steps. */
    HANDLER_GUARDS = 6,
    EVENTS_BETWEEN_GUARDS = 8,
    EVENTS_BETWEEN_DUMPS = 16,
    EVENTS_OF_FAILING = 8,
    EVENTS_OF_UNWINDING = 200, /* a few for each frame that has a handler */
    WALK_FILLS_STACK_TRACE = 0x100,
    EVENTS_OF_A_LOSS = 1000
};

static struct trail *trail_of(struct story *story, const struct event *event)
{
    const struct thread *thread = event_thread(event);
    struct trail *trail = story->recent;
    if (trail && trail->thread == thread)
        return trail;
    HASH_FIND_PTR(story->trails, &thread, trail);
    if (!trail) {
        trail = allocate(1, sizeof *trail);
        trail->thread = thread;
        trail->writer = event->writer;
        trail->is_reserved = event->is_reserved;
        HASH_ADD_PTR(story->trails, thread, trail);
    }
    return story->recent = trail;
}

static unsigned kind_of_dump(struct slice name)
{
    static const struct {
        const char *word;
        enum dump_kind kind;
    } kinds[] = {{"javacore", DUMP_JAVACORE}, {"heapdump", DUMP_HEAP}, {".phd", DUMP_HEAP},
                 {"snap", DUMP_SNAP},         {".trc", DUMP_SNAP},     {"core", DUMP_CORE}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (slice_contains(name, kinds[i].word))
            return kinds[i].kind;
    }
    return 0;
}

static bool is_for_same_event(const struct trail *trail, struct trail_point at, unsigned kind,
                              struct dump_stamp stamp)
{
    const struct dumping *dumping = &trail->dumping;
    bool has_other_stamp =
        stamp.date != 0 && dumping->stamp.date != 0 && !are_of_one_event(stamp, dumping->stamp);
    bool has_new_fault = trail->error.last.place > dumping->last.place ||
                         trail->latest[ROLE_UNCAUGHT].at.place > dumping->last.place ||
                         trail->latest[ROLE_SIGNAL_RECEIVED].at.place > dumping->last.place;
    /* A tool that runs between two dumps can take any time. */
    int64_t pause_ns = are_of_one_event(stamp, dumping->stamp) ? INT64_MAX : NS_PER_SECOND;
    return is_there(&dumping->first) &&
           is_within(dumping->last, at, EVENTS_BETWEEN_DUMPS, pause_ns) &&
           !(dumping->kinds & kind) && !has_other_stamp && !has_new_fault;
}

static void begin_dump(struct trail *trail, const struct event *event,
                       const struct arguments *arguments)
{
    char *path = duplicate(arguments->fit == FIT_WHOLE ? arguments->values[0].text : slice_of(""));
    unsigned kind = kind_of_dump(slice_of(name_in_path(path)));
    struct dump_stamp stamp = stamp_in(path);
    free(path);

    struct dumping *dumping = &trail->dumping;
    if (!is_for_same_event(trail, trail->last, kind, stamp)) {
        set_clue(&dumping->first, event, trail->last);
        dumping->previous = dumping->last;
        dumping->stamp = (struct dump_stamp){0};
        dumping->kinds = 0;

        dumping->follows_signal_handler = trail->guards_in_a_row >= HANDLER_GUARDS &&
                                          trail->open_guards > 0 &&
                                          is_within(trail->latest[ROLE_GUARD_ENTERED].at,
                                                    trail->last, EVENTS_BETWEEN_DUMPS, INT64_MAX);
    }
    dumping->stamp = stamp.date != 0 ? stamp : dumping->stamp;
    dumping->kinds |= kind;
    dumping->is_open = true;
    dumping->last = trail->last;
}

static bool is_main_class(struct slice given, struct slice name)
{
    size_t same = 0;
    while (same < given.size && same < name.size &&
           (given.data[same] == '.' ? '/' : given.data[same]) == name.data[same])
        same++;
    return given.size > 0 && same == given.size && same == name.size;
}

static void feed_class(const struct story *story, struct trail *trail, const struct event *event,
                       const struct arguments *arguments)
{
    trail->class_looked_up = trail->last;
    if (arguments->fit != FIT_WHOLE)
        return;
    struct slice name = arguments->values[2].text;
    bool is_found = arguments->values[3].bits != 0;
    if (is_main_class(story->main_class, name)) {
        /* A loader first asks its parents, which do not have it. */
        trail->has_main_class |= is_found;
        if (!is_found)
            set_clue(&trail->missing_main_class, event, trail->last);
    } else if (is_found && (slice_ends_with(name, "Exception") || slice_ends_with(name, "Error"))) {
        set_clue(&trail->exception_class, event, trail->last);
    }
}

static void count_guard(struct trail *trail)
{
    struct trail_point before = trail->latest[ROLE_GUARD_ENTERED].at;
    if (!is_within(before, trail->last, EVENTS_BETWEEN_GUARDS, NS_PER_SECOND * 5))
        trail->guards_in_a_row = trail->open_guards = 0;
    trail->guards_in_a_row++;
    trail->open_guards++;
}

static void note_death(struct trail *trail)
{
    struct trail_point error = trail->error.last;
    struct trail_point collected = trail->latest[ROLE_SYSTEM_GC_ENDS].at;
    bool follows_error = error.place > trail->latest[ROLE_UNCAUGHT].at.place &&
                         error.place >= trail->latest[ROLE_EXCEPTION].at.place &&
                         error.place >= trail->latest[ROLE_STACK_WALK].at.place;
    struct trail_point thrown =
        trail->dumping.last.place > error.place ? trail->dumping.last : error;
    bool is_prompt = is_within(thrown, trail->last, EVENTS_OF_UNWINDING, NS_PER_SECOND);
    trail->death = (struct death){
        .error_place = follows_error && is_prompt ? error.place : 0,
        .may_follow_error = follows_error,
        /* Before it gives up on one, the JDK collects and then sleeps for half a second. */
        .may_be_for_direct_buffer =
            is_within(collected, trail->last, EVENTS_OF_UNWINDING, NS_PER_SECOND * 3) &&
            elapsed_ns(collected.time_ns, trail->last.time_ns) > NS_PER_SECOND * 2 / 5,
    };
}

/* Reporting an OutOfMemoryError can run out of memory again. Later, the id is another thread's. */
static bool is_dying_of_error(const struct trail *trail)
{
    struct trail_point death = trail->latest[ROLE_UNCAUGHT].at;
    return trail->death.error_place != 0 &&
           trail->latest[ROLE_THREAD_ENDED].at.place < death.place &&
           is_within(death, trail->last, UINT64_MAX, NS_PER_SECOND * 60);
}

static bool is_worth_keeping(const struct trail *trail, enum role role,
                             const struct arguments *arguments)
{
    bool is_whole = arguments->fit == FIT_WHOLE;
    if (role == ROLE_EXCEPTION || role == ROLE_EXCEPTION_WITH_TEXT)
        return is_whole && !raises_memory_error(role, arguments);
    if (role == ROLE_STACK_WALK)
        return is_whole && (arguments->values[1].bits & WALK_FILLS_STACK_TRACE);
    /* The first error is the reason, and later ones come from cleaning up. */
    if (role == ROLE_CACHE_ERROR)
        return trail->latest[role].at.place <= trail->latest[ROLE_CACHE_FAILED].at.place;
    return role != ROLE_FRAME && role != ROLE_CLASS_LOOKED_UP;
}

static void note_low_failure(struct story *story, const struct trail *trail,
                             const struct event *event, enum role role)
{
    const struct clue *first = &story->first_low_failure;
    if (role == ROLE_NO_LOW_MEMORY && !is_there(first))
        set_clue(&story->first_low_failure, event, trail->last);
    else if (role == ROLE_NO_ROOM_FOR_CLASS && !is_there(&story->first_low_class) &&
             is_within(first->at, trail->last, EVENTS_OF_FAILING, NS_PER_SECOND) &&
             event_thread(&first->kept.event) == trail->thread)
        set_clue(&story->first_low_class, event, trail->last);
}

static void feed_clue(struct story *story, struct trail *trail, const struct event *event,
                      enum role role, const struct arguments *arguments)
{
    if (role == ROLE_DUMP_BEGINS) {
        begin_dump(trail, event, arguments);
    } else if (role == ROLE_DUMP_ENDS) {
        trail->dumping.is_open = false;
        trail->dumping.last = trail->last;
    } else if (role == ROLE_CLASS_LOOKED_UP) {
        feed_class(story, trail, event, arguments);
    } else if (role == ROLE_GUARD_ENTERED) {
        count_guard(trail);
    } else if (role == ROLE_GUARD_LEFT) {
        trail->open_guards -= trail->open_guards > 0;
    } else if (role == ROLE_UNCAUGHT) {
        note_death(trail);
    } else if (role == ROLE_EXIT) {
        story->exit = &trail->latest[role];
    } else if (role == ROLE_WINDING_UP) {
        story->winding_up = &trail->latest[role];
    }
    note_low_failure(story, trail, event, role);
    const struct error_context context = {trail->latest, &story->reserved_failure};
    if (!is_dying_of_error(trail))
        memory_error_feed(&trail->error, &context, event, role, trail->last, arguments);
    if (is_worth_keeping(trail, role, arguments))
        set_clue(&trail->latest[role], event, trail->last);
}

static bool is_assertion(const struct event *event)
{
    struct assertion assertion;
    return event->tracepoint->definition ? event->tracepoint->type == TYPE_ASSERT
                                         : read_assertion(event, &assertion);
}

void story_feed(struct story *story, const struct event *event, const struct watch *watch)
{
    struct arguments arguments;
    if (watch)
        event_decode(event, &arguments);
    enum role role = watch && arguments.fit != FIT_MISFIT ? (enum role)watch->role : ROLE_NONE;
    story->lacks_arguments |= watch && arguments.fit == FIT_MINIMAL;
    story->last_ns = event->time_ns > story->last_ns ? event->time_ns : story->last_ns;

    struct trail *trail = trail_of(story, event);
    /* Before its first message the JVM looks for its catalogue, in several places. */
    if (role != ROLE_FILE_NOT_OPENED)
        trail->last = (struct trail_point){trail->last.place + 1, event->time_ns};
    trail->writer = event->writer;
    if (is_assertion(event))
        set_clue(&trail->latest[ROLE_ASSERTION], event, trail->last);
    if (role == ROLE_EXCESSIVE_GC)
        set_clue(&story->excessive_gc, event, trail->last);
    if (event->is_reserved) {
        if (role == ROLE_ALLOCATION_FAILED)
            set_clue(&story->reserved_failure, event, trail->last);
        return;
    }
    story->last_to_write = trail;
    if (role != ROLE_NONE && role != ROLE_FILE_NOT_OPENED)
        feed_clue(story, trail, event, role, &arguments);
}

/* What came before a loss does not lead into what came after. */
void story_note_loss(struct story *story, const struct event *loss)
{
    struct trail *trail = trail_of(story, loss);
    if (trail->last.place > 0)
        trail->last.place += EVENTS_OF_A_LOSS;
}

void story_free(struct story *story)
{

    struct trail *trail = story->trails;
    HASH_CLEAR(hh, story->trails);
    while (trail) {
        struct trail *next = trail->hh.next;
        for (size_t i = 0; i < ROLE_COUNT; i++)
            kept_event_free(&trail->latest[i].kept);
        kept_event_free(&trail->missing_main_class.kept);
        kept_event_free(&trail->exception_class.kept);
        kept_event_free(&trail->dumping.first.kept);
        memory_error_free(&trail->error);
        free(trail);
        trail = next;
    }
    kept_event_free(&story->reserved_failure.kept);
    kept_event_free(&story->excessive_gc.kept);
    kept_event_free(&story->first_low_failure.kept);
    kept_event_free(&story->first_low_class.kept);
}
