/* All that is known of one incident, and the means of writing its verdict. */
#ifndef TDFT_REPORTS_VERDICT_INQUIRY_H
#define TDFT_REPORTS_VERDICT_INQUIRY_H

#include "reports/common/report.h"
#include "reports/common/systems.h"
#include "reports/verdict/native_story.h"
#include "reports/verdict/story.h"

/* How a fault lies in relation to the incident. Later ones weigh more. */
enum standing {
    STANDING_EARLIER, /* it had dumps of its own, or was long before */
    STANDING_NEARBY,  /* it may be the cause, or may have been survived */
    STANDING_LEADS,   /* into the dump on the dumping thread, or into the end of a stream */
};

/* What one file makes of the incident. A zeroed one is no opinion. */
struct opinion {
    enum cause cause;
    enum certainty certainty;
    /* The rest is for a trace. */
    enum standing standing;
    const struct trail *trail;
    const struct clue *clue; /* what it rests on most */
};

struct inquiry {
    struct section *section;
    const struct scene *scene;
    const struct incident *incident;
    const struct javacore *javacore; /* the incident's; may be null */
    const struct story *story;
    const struct native_story *native_story;
    const struct last_hits *last_hits;
    const struct trail *dumper;    /* the thread that wrote this Snap; may be null */
    const struct trail *triggerer; /* else the one whose tracepoint may have set it off */
    /* Once they are weighed, each is zeroed unless it agrees with the verdict. */
    struct opinion of_trace;
    struct opinion of_javacore;
    struct opinion survived; /* a fault in the trace that is not the cause */
    struct verdict *verdict;
};

/* Once the opinions are weighed. Null if there is none, or it tells of something else. */
static inline const struct javacore *agreeing_javacore(const struct inquiry *inquiry)
{
    return inquiry->of_javacore.cause ? inquiry->javacore : NULL;
}

#define PRINTS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* All texts live as long as the section. */
const char *phrase(const struct inquiry *inquiry, const char *format, ...) PRINTS(2);
const char *spelled_bytes(const struct inquiry *inquiry, uint64_t bytes);
const char *spelled_duration(const struct inquiry *inquiry, int64_t ns);
/* Such as `thread "main"`, or `a thread`. `is_first` gives it a capital. */
const char *the_thread(const struct inquiry *inquiry, bool is_first);

void set_headline(const struct inquiry *inquiry, const char *format, ...) PRINTS(2);
/* Adds to the text, as it stands. */
void tell(const struct inquiry *inquiry, const char *format, ...) PRINTS(2);
/*
 * Adds a clause, which starts with a small letter, after a whole sentence. It becomes a sentence of
 * its own, unless the verdict is likely and needs its second for what would settle it.
 */
void tell_more(const struct inquiry *inquiry, const char *format, ...) PRINTS(2);
void advise(const struct inquiry *inquiry, const char *format, ...) PRINTS(2);

void cite_at_event(const struct inquiry *inquiry, const struct event *event, const char *text);
/* For what a recording says outside its events. */
void cite_at_time(const struct inquiry *inquiry, int64_t time_ns, const char *text);
/* These do nothing for a clue that is absent, or for line 0. */
void cite_clue(const struct inquiry *inquiry, const struct clue *clue);
void cite_clue_as(const struct inquiry *inquiry, const struct clue *clue, const char *text);
void cite_line(const struct inquiry *inquiry, size_t line, const char *format, ...) PRINTS(3);

/* Names the verdict's thread. */
void blame_writer(const struct inquiry *inquiry, const struct thread_name *writer);
/* For a native program, the evidence will end with its open calls and last events. */
void involve_thread(const struct inquiry *inquiry, const struct thread *thread);

/* Such as "SIGSEGV". Null for a number that we cannot name on that system. */
const char *signal_name(const struct inquiry *inquiry, enum system system, uint64_t number);

#endif
