#include "reports/common/phrases.h"

#include "analysis/doubts.h"
#include "reports/common/secrets.h"

const char *message_of(struct section *section, const struct event *event)
{
    char buffer[400 + SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_discreet_message(&text, event);
    return arena_copy(&section->arena, sink_slice(&text));
}

const char *thread_title(struct section *section, const struct thread_name *writer)
{
    char buffer[WRITER_NAME_LIMIT + 2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    sink_printf(&text, "%s%s%s", writer->thread->label, writer->text[0] ? " " : "", writer->text);
    return arena_copy(&section->arena, sink_slice(&text));
}

const char *spelled_doubts(struct section *section, unsigned doubts)
{
    struct sink text = sink_growing();
    put_doubts(&text, doubts);
    return keep_and_free(section, &text);
}
