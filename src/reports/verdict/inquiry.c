#include "reports/verdict/inquiry.h"

#include "analysis/unnamed_threads.h"
#include "reports/verdict/clue_words.h"

/* For the body of a function whose last named parameter is `format`. */
#define KEEP_PHRASE(text)                                                                          \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (text) = keep_formatted(inquiry->section, format, arguments);                              \
        va_end(arguments);                                                                         \
    } while (0)

const char *phrase(const struct inquiry *inquiry, const char *format, ...)
{
    const char *text;
    KEEP_PHRASE(text);
    return text;
}

const char *spelled_bytes(const struct inquiry *inquiry, uint64_t bytes)
{
    return spelled(inquiry->section, UNIT_BYTES, (double)bytes);
}

const char *spelled_duration(const struct inquiry *inquiry, int64_t ns)
{
    return spelled(inquiry->section, UNIT_DURATION, (double)ns);
}

const char *the_thread(const struct inquiry *inquiry, bool is_first)
{
    const struct verdict *verdict = inquiry->verdict;
    const char *word = is_first ? "Thread" : "thread";
    if (verdict->thread_name)
        return phrase(inquiry, "%s \"%s\"", word, verdict->thread_name);
    if (verdict->thread)
        return phrase(inquiry, "%s %s", word, verdict->thread);
    return is_first ? "A thread" : "a thread";
}

void set_headline(const struct inquiry *inquiry, const char *format, ...)
{
    KEEP_PHRASE(inquiry->verdict->headline);
}

void tell(const struct inquiry *inquiry, const char *format, ...)
{
    const char *text;
    KEEP_PHRASE(text);
    const char *before = inquiry->verdict->text;
    inquiry->verdict->text = before ? phrase(inquiry, "%s%s", before, text) : text;
}

void tell_more(const struct inquiry *inquiry, const char *format, ...)
{
    const char *clause;
    KEEP_PHRASE(clause);
    struct verdict *verdict = inquiry->verdict;
    if (verdict->certainty == CERTAINTY_LIKELY)
        verdict->text =
            phrase(inquiry, "%.*s; %s.", (int)strlen(verdict->text) - 1, verdict->text, clause);
    else
        tell(inquiry, " %c%s.", clause[0] - 'a' + 'A', clause + 1);
}

void advise(const struct inquiry *inquiry, const char *format, ...)
{
    const char *text;
    KEEP_PHRASE(text);
    *VECTOR_PUSH(inquiry->verdict->next) = text;
}

void cite_at_event(const struct inquiry *inquiry, const struct event *event, const char *text)
{
    *VECTOR_PUSH(inquiry->verdict->evidence) =
        (struct evidence){.file = event_file(event), .time_ns = event->time_ns, .text = text};
}

void cite_at_time(const struct inquiry *inquiry, int64_t time_ns, const char *text)
{
    *VECTOR_PUSH(inquiry->verdict->evidence) = (struct evidence){
        .file = inquiry->incident->process->path, .time_ns = time_ns, .text = text};
}

void cite_clue_as(const struct inquiry *inquiry, const struct clue *clue, const char *text)
{
    if (!is_there(clue))
        return;
    const struct event *event = &clue->kept.event;
    cite_at_event(inquiry, event, phrase(inquiry, "%s %s", event->tracepoint->label, text));
}

void cite_clue(const struct inquiry *inquiry, const struct clue *clue)
{
    if (is_there(clue))
        cite_clue_as(inquiry, clue, words_of_clue(inquiry->section, clue));
}

void cite_line(const struct inquiry *inquiry, size_t line, const char *format, ...)
{
    if (line == 0)
        return;
    struct evidence evidence = {.file = inquiry->scene->model->files.items[inquiry->javacore->file],
                                .line = line};
    KEEP_PHRASE(evidence.text);
    *VECTOR_PUSH(inquiry->verdict->evidence) = evidence;
}

void blame_writer(const struct inquiry *inquiry, const struct thread_name *writer)
{
    bool has_name = *writer->text && strcmp(writer->text, UNNAMED_THREAD) != 0;
    inquiry->verdict->thread = writer->thread->label;
    inquiry->verdict->thread_name = has_name ? writer->text : NULL;
    involve_thread(inquiry, writer->thread);
}

void involve_thread(const struct inquiry *inquiry, const struct thread *thread)
{
    struct verdict *verdict = inquiry->verdict;
    for (size_t i = 0; i < verdict->involved.count; i++) {
        if (verdict->involved.items[i] == thread)
            return;
    }
    *VECTOR_PUSH(verdict->involved) = thread;
}

const char *signal_name(const struct inquiry *inquiry, enum system system, uint64_t number)
{
    const char *name = signal_abbreviation(system, number);
    return name ? phrase(inquiry, "SIG%s", name) : NULL;
}
