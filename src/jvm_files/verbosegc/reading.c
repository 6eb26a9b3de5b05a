#include "jvm_files/verbosegc/reading.h"

#include "jvm_files/verbosegc/entries.h"

enum {
    /* Threads take their numbers before they write, and details have numbers too. */
    ID_SLACK = 64,
    RUN_LIMIT = 4096,
    SECOND_TEXT_SIZE = sizeof "2000-01-01T00:00:00" - 1
};

struct reading {
    struct model *model;
    struct input *input;
    struct entries entries;
    size_t run_count;
    bool has_too_many_runs;
    /* Most entries are of the same second as the one before. */
    char second_text[SECOND_TEXT_SIZE];
    int64_t second_ns;
};

bool has_gc_log_sign(struct slice text)
{
    /* The last three are for a log that has lost its beginning. */
    static const char *const signs[] = {"<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\"",
                                        "<verbosegc version=\"",
                                        "<verbosegc>",
                                        "<exclusive-start id=\"",
                                        "<exclusive-end id=\"",
                                        "<gc-op id=\""};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (memmem(text.data, text.size, signs[i], strlen(signs[i])))
            return true;
    }
    return false;
}

bool is_gc_log(const struct input *input, struct slice start)
{
    (void)input;
    /* A trace may hold any text in its events. */
    return !memchr(start.data, '\0', start.size) && has_gc_log_sign(start);
}

static bool read_timestamp(struct reading *reading, const char *text, int64_t *local_ns)
{
    if (strlen(text) < SECOND_TEXT_SIZE)
        return false;
    if (memcmp(text, reading->second_text, SECOND_TEXT_SIZE) != 0) {
        struct tm fields = {0};
        const char *end = strptime(text, "%Y-%m-%dT%H:%M:%S", &fields);
        /* Other years do not fit in nanoseconds, with room for differences. */
        if (end != text + SECOND_TEXT_SIZE || fields.tm_year < 70 || fields.tm_year > 300)
            return false;
        reading->second_ns = timegm(&fields) * NS_PER_SECOND;
        memcpy(reading->second_text, text, SECOND_TEXT_SIZE);
    }
    struct slice rest = slice_of(text + SECOND_TEXT_SIZE);
    uint64_t ms = 0;
    if (slice_take_prefix(&rest, "."))
        slice_to_decimal(slice_first(slice_take_digits(&rest), 3), &ms);
    *local_ns = reading->second_ns + (int64_t)ms * NS_PER_MS;
    return true;
}

static void end_run(struct reading *reading)
{
    if (reading->entries.log)
        reading->entries.log->unfinished_pauses += reading->entries.is_pausing;
    reading->entries = (struct entries){0};
}

static void begin_run(struct reading *reading, struct gc_place place, bool is_opening)
{
    const struct gc_log *before = reading->entries.log;
    end_run(reading);
    reading->has_too_many_runs = reading->run_count == RUN_LIMIT;
    if (reading->has_too_many_runs)
        return;
    reading->run_count++;
    struct gc_log *log = allocate(1, sizeof *log);
    *VECTOR_PUSH(reading->model->gc_logs) = log;
    *log = (struct gc_log){.file = place.file,
                           .has_start = is_opening && place.id <= 1,
                           .local_first_ns = place.time_ns,
                           .first_id = place.id};
    /* With some entries left out, it is still the same JVM. */
    if (before && !is_opening && place.id > before->last_id) {
        log->pid = before->pid;
        log->arguments_hash = before->arguments_hash;
        log->heap_limit = before->heap_limit;
    }
    reading->entries = (struct entries){.log = log, .pause = gc_pause_at(place)};
}

static void note_entry(struct reading *reading, struct gc_place place, bool is_opening)
{
    struct gc_log *log = reading->entries.log;
    bool follows =
        log && place.id + ID_SLACK >= log->last_id && place.id <= log->last_id + ID_SLACK;
    if (is_opening || !follows)
        begin_run(reading, place, is_opening);
    log = reading->entries.log;
    if (!log)
        return;
    reading->entries.place = place;
    log->local_last_ns = place.time_ns;
    log->last_id = place.id > log->last_id ? place.id : log->last_id;
    if (!is_opening && log->first_event_id == 0) {
        log->first_event_id = place.id;
        log->local_whole = (struct period){place.time_ns, place.time_ns};
    }
}

/* An entry is an element with a number and a time. The others are details of the last entry. */
static void take(void *context, const struct element *element)
{
    struct reading *reading = context;
    struct entries *entries = &reading->entries;
    struct gc_place place = {.file = reading->input->index, .line = element->line};
    const char *timestamp = attribute_of(element, "timestamp");
    if (timestamp) {
        if (!slice_to_decimal(slice_of(attribute_of(element, "id")), &place.id) ||
            place.id > INT64_MAX || !read_timestamp(reading, timestamp, &place.time_ns))
            return;
        place.steady_ns = place.time_ns;
        note_entry(reading, place, strcmp(element->name, "initialized") == 0);
    }
    if (!entries->log)
        return;
    entries->place.line = element->line;
    take_element(entries, element);
    if (!entries->is_pausing && entries->log->first_event_id != 0)
        entries->log->local_whole.to_ns = entries->place.time_ns;
}

bool read_gc_log(struct model *model, struct input *input)
{
    struct reading reading = {.model = model, .input = input};
    read_elements(input, take, &reading);
    end_run(&reading);
    if (reading.has_too_many_runs)
        log_say(input->log, input->name, "only the first %d runs of entries in a log are read",
                RUN_LIMIT);
    if (reading.run_count == 0)
        log_say(input->log, input->name,
                "this verbose GC log has no whole entry, or is from a JVM older than Java 7");
    return reading.run_count > 0;
}
