#include "views/verdict_text.h"

#include "base/escape.h"
#include "views/verdict_words.h"

enum {
    WRAP_WIDTH = 108,
    BRIEF_FRAMES = 10,
    BRIEF_LIBRARY_FRAMES = 3,
    SHORT_EVIDENCE = 16,
    MOST_FAULTS_IN_FULL = 3
};

/* Lines break between words, so that an option or a path can be copied whole. */
static void put_wrapped(struct sink *out, const char *lead, const char *text)
{
    struct sink escaped = sink_growing();
    escape_for_terminal(&escaped, slice_of(text));
    sink_text(out, lead);
    size_t indent = strlen(lead);
    size_t column = indent;
    for (struct slice rest = sink_slice(&escaped); rest.size > 0;) {
        struct slice word = slice_take_until(&rest, ' ');
        size_t width = terminal_width(word, SIZE_MAX);
        if (column > indent && column + 1 + width > WRAP_WIDTH) {
            sink_char(out, '\n');
            sink_repeat(out, ' ', column = indent);
        } else if (column > indent) {
            sink_char(out, ' ');
            column++;
        }
        sink_put(out, word);
        column += width;
    }
    sink_char(out, '\n');
    sink_free(&escaped);
}

static void put_line(struct sink *out, const char *lead, const char *text)
{
    sink_text(out, lead);
    escape_for_terminal(out, slice_of(text));
    sink_char(out, '\n');
}

static void put_frames(struct sink *out, const struct verdict *verdict, size_t limit)
{
    const text_list *frames = shown_stack(verdict);
    if (frames->count > 0)
        sink_printf(out, "\n  %s:\n", title_of_stack(verdict));
    /* A stack that must be cut keeps the program's own frames rather than the libraries'. */
    size_t first = 0;
    if (frames->count > limit && verdict->library_lines > BRIEF_LIBRARY_FRAMES + 1) {
        first = verdict->library_lines - BRIEF_LIBRARY_FRAMES;
        sink_printf(out, "    ... %zu frames in libraries\n", first);
    }
    size_t count = frames->count - first;
    for (size_t i = 0; i < count && i < limit; i++)
        put_line(out, "    ", frames->items[first + i]);
    if (count > limit)
        sink_printf(out, "    and %zu more (tdftrace report verdict)\n", count - limit);
}

static void put_evidence(struct sink *out, const struct verdict *verdict, bool is_short)
{
    size_t limit = is_short ? SHORT_EVIDENCE : SIZE_MAX;
    if (verdict->evidence.count > 0)
        sink_text(out, "\n  Evidence:\n");
    struct sink line = sink_growing();
    for (size_t i = 0; i < verdict->evidence.count && i < limit; i++) {
        sink_rewind(&line, 0);
        (is_short ? put_evidence_time : put_evidence_place)(&line, &verdict->evidence.items[i]);
        sink_printf(&line, "  %s", verdict->evidence.items[i].text);
        put_line(out, "    ", sink_string(&line));
    }
    if (verdict->evidence.count > limit)
        sink_printf(out, "    and %zu more (tdftrace report verdict)\n",
                    verdict->evidence.count - limit);
    sink_free(&line);
}

static void put_verdict(struct sink *out, const struct document *document,
                        const struct verdict *verdict, bool is_full)
{
    struct sink line = sink_growing();
    put_verdict_title(&line, document->verdicts, verdict);
    put_line(out, sink_size(out) > 0 ? "\n" : "", sink_string(&line));
    put_wrapped(out, "  ", verdict->text);
    sink_rewind(&line, 0);
    put_verdict_place(&line, document->verdicts, verdict);
    if (sink_size(&line) > 0)
        put_line(out, "  ", sink_string(&line));
    sink_free(&line);
    if (!is_full)
        return;
    bool is_brief = document->is_overview && !document->shows_all;
    put_frames(out, verdict, is_brief ? BRIEF_FRAMES : SIZE_MAX);
    put_evidence(out, verdict, false);
    if (verdict->next.count > 0)
        sink_text(out, "\n  Next:\n");
    for (size_t i = 0; i < verdict->next.count; i++)
        put_wrapped(out, "    - ", verdict->next.items[i]);
}

void put_short_verdict(struct sink *out, const struct verdict *verdict)
{
    put_verdict_title(out, &(struct section){0}, verdict);
    sink_char(out, '\n');
    put_wrapped(out, "  ", verdict->text);
    put_frames(out, verdict, BRIEF_FRAMES);
    put_evidence(out, verdict, true);
}

void put_verdicts(struct sink *out, const struct document *document)
{
    const struct section *section = document->verdicts;
    size_t count = section->verdicts.count;
    size_t faults = 0;
    for (size_t i = 0; i < count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        faults += cause_is_fault(verdict->cause) && !verdict->recurrence_of;
    }
    bool shows_each = count == 1 || !document->is_overview || document->shows_all;
    for (size_t i = 0; i < count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        const struct life *life = verdict->incident->life;
        /* With no fault, the last dump of a JVM tells most. */
        bool sums_up = faults == 0 && i == count - 1 && life->incident_count == count;
        if (count > 1 && verdict_is_routine(verdict) && !document->shows_all)
            continue;
        if (shows_each || sums_up || (faults == 0 && verdict->suspect_rank == 1))
            put_verdict(out, document, verdict, true);
        else if (verdict->suspect_rank)
            put_verdict(out, document, verdict, false);
        else if (cause_is_fault(verdict->cause))
            put_verdict(out, document, verdict,
                        faults <= MOST_FAULTS_IN_FULL && !verdict->recurrence_of);
    }
}
