#include "jvm_files/javacore/reading.h"

#include "jvm_files/javacore/lines.h"
#include "jvm_files/javacore/parser.h"

enum {
    PREFIX_WORD_LIMIT = 8
};

struct reading {
    struct parser parser;
    enum {
        BEFORE_TITLE,
        IN_LOCKS,
        IN_THREADS,
        IN_OTHER_SECTION,
        AFTER_END
    } place;
    bool section_has_failed;
    size_t prefix_words; /* that a log has put before each line, such as its time */
    /* A line that quotes a name waits here for the lines without a tag that may carry it on. */
    const struct tag *held_tag;
    struct sink held;
};

/* Empty, and nothing is taken, if the line has none. A tag is NULL, or a digit and capitals. */
static struct slice take_tag(struct slice *line)
{
    struct slice rest = *line;
    struct slice tag = slice_take_word(&rest);
    bool is_tag = tag.size >= 4 && ascii_is_digit(tag.data[0]) && !ascii_is_digit(tag.data[1]) &&
                  ascii_upper(tag.data[1]) == tag.data[1];
    if (!is_tag && !slice_equals(tag, slice_of("NULL")))
        return slice_of("");
    *line = slice_trim_left(rest);
    return tag;
}

static bool is_title(struct slice line)
{
    return slice_is(take_tag(&line), "0SECTION") && slice_starts_with(line, "TITLE subcomponent");
}

static struct slice without_words(struct slice line, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slice_take_until(&line, ' ');
        line = slice_trim_left(line);
    }
    return line;
}

/* Sets the number of words before the title only if there is one. */
static bool find_title(struct slice line, size_t *prefix_words)
{
    /* A sentence that quotes a title goes on after it. */
    size_t limit = slice_ends_with(line, "dump routine") ? PREFIX_WORD_LIMIT : 0;
    for (size_t count = 0; count <= limit; count++) {
        if (is_title(without_words(line, count))) {
            *prefix_words = count;
            return true;
        }
    }
    return false;
}

static bool has_title(struct slice line)
{
    size_t prefix_words;
    return find_title(line, &prefix_words);
}

bool is_javacore(const struct input *input, struct slice start)
{
    (void)input;
    return has_early_line(start, has_title);
}

static const struct tag *find_tag(struct slice name)
{
    static const struct tag *const lists[] = {thread_tags, deadlock_tags, event_tags,
                                              environment_tags, memory_tags};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct tag *tag = lists[i]; tag->name; tag++) {
            if (tag->name[0] == name.data[0] && slice_equals(name, slice_of(tag->name)))
                return tag;
        }
    }
    return NULL;
}

static void read_held_line(struct reading *reading)
{
    if (reading->held_tag)
        reading->held_tag->read(&reading->parser, sink_slice(&reading->held));
    reading->held_tag = NULL;
    sink_rewind(&reading->held, 0);
}

static void carry_on(struct reading *reading, struct slice text)
{
    if (!reading->held_tag || text.size == 0 || sink_size(&reading->held) >= LINE_LIMIT)
        return;
    sink_char(&reading->held, '\n');
    sink_put(&reading->held, text);
}

static void end_section(struct reading *reading)
{
    struct javacore *javacore = reading->parser.javacore;
    if (reading->place == IN_LOCKS)
        javacore->has_all_locks = !reading->section_has_failed;
    if (reading->place == IN_THREADS)
        javacore->has_all_threads = !reading->section_has_failed;
    reading->place = IN_OTHER_SECTION;
    reading->section_has_failed = false;
    reading->parser.thread = NULL;
    reading->parser.cycle = NULL;
}

/* Follows the sections, to know which of them are whole. */
static void track_place(struct reading *reading, struct slice tag, struct slice content)
{
    if (slice_is(tag, "0SECTION")) {
        end_section(reading);
        if (slice_starts_with(content, "LOCKS"))
            reading->place = IN_LOCKS;
        if (slice_starts_with(content, "THREADS"))
            reading->place = IN_THREADS;
    } else if (slice_is(tag, "1XECTHTYPE") || slice_is(tag, "1XMTHDSUMMARY")) {
        end_section(reading);
    } else if (slice_is(tag, "1INTERNAL")) {
        reading->section_has_failed = true;
    } else if (slice_is(tag, "NULL") && slice_contains(content, "END OF DUMP")) {
        end_section(reading);
        reading->place = AFTER_END;
    }
}

static void read_line(struct reading *reading, const struct lines *lines, struct slice name,
                      struct slice content)
{
    read_held_line(reading);
    track_place(reading, name, content);
    const struct tag *tag = find_tag(name);
    /* Half of a name or a number would be a wrong one. */
    if (!tag || !lines->is_whole)
        return;
    reading->parser.line = lines->number;
    if (tag->quotes_names) {
        reading->held_tag = tag;
        sink_put(&reading->held, content);
    } else {
        tag->read(&reading->parser, content);
    }
}

/* False if it stopped at the title of another javacore. */
static bool read_lines(struct reading *reading, struct lines *lines)
{
    for (struct slice content; lines_next(lines, &content);) {
        bool is_first_line = find_title(content, &reading->prefix_words);
        content = without_words(content, reading->prefix_words);
        struct slice tag = take_tag(&content);
        if (is_first_line && reading->place != BEFORE_TITLE)
            return false;
        if (reading->place == AFTER_END || (reading->place == BEFORE_TITLE && !is_first_line))
            continue;
        if (tag.size > 0)
            read_line(reading, lines, tag, content);
        else if (lines->is_whole)
            carry_on(reading, content);
    }
    return true;
}

bool read_javacore(struct model *model, struct input *input)
{
    struct javacore *javacore = allocate(1, sizeof *javacore);
    *VECTOR_PUSH(model->javacores) = javacore;
    javacore->file = input->index;
    struct reading reading = {.parser = {.javacore = javacore}, .held = sink_growing()};
    struct lines *lines = lines_open(input);
    if (!read_lines(&reading, lines))
        log_say(
            input->log, input->name,
            "another javacore starts at line %zu; to have it read, save it in a file of its own",
            lines->number);
    read_held_line(&reading);
    javacore->is_cut = reading.place != AFTER_END;
    if (javacore->is_cut && reading.parser.thread)
        reading.parser.thread->is_cut = true;
    if (javacore->is_cut)
        log_say(input->log, input->name, "this javacore is cut short at line %zu", lines->number);
    sink_free(&reading.held);
    free(lines);
    return true;
}
