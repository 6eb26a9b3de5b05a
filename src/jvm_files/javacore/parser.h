/* What the readers of a javacore's sections share. Each line is a tag, blanks and content. */
#ifndef TDFT_JVM_FILES_JAVACORE_PARSER_H
#define TDFT_JVM_FILES_JAVACORE_PARSER_H

#include "base/text_search.h"
#include "model/javacore.h"

struct parser {
    struct javacore *javacore;
    size_t line;
    int64_t utc_ns;
    struct java_thread *thread; /* that the lines are about; null between threads */
    bool expects_current_thread;
    struct java_cycle *cycle; /* that is still open */
};

/* A list of these ends with a null name. */
struct tag {
    const char *name;
    void (*read)(struct parser *parser, struct slice content);
    bool quotes_names; /* or messages, whose line breaks the JVM writes as they are */
};

extern const struct tag thread_tags[], deadlock_tags[], event_tags[], environment_tags[],
    memory_tags[];

/* Copies that live as long as the javacore. An empty text becomes null. */
const char *keep_text(struct parser *parser, struct slice text);
struct javacore_line keep_line(struct parser *parser, struct slice text);

/* Without leading blanks, and empty if there is no `mark`. */
struct slice text_after(struct slice text, const char *mark);

/* The number that the text starts with, or 0. The first takes commas, and the second a 0x. */
uint64_t leading_decimal(struct slice text);
uint64_t leading_hex(struct slice text);

#endif
