#include "analysis/doubts.h"

static const struct {
    enum doubt doubt;
    const char *clause;
} clauses[] = {
    {DOUBT_OBSOLETE, "they are obsolete or were never defined"},
    {DOUBT_COMPILED_OUT, "they were compiled out"},
    {DOUBT_NOT_LOADED, "their module was never loaded"},
    {DOUBT_NOT_PROBED, "their probe was not asked for"},
    {DOUBT_OFF, "they were off"},
    {DOUBT_PROBABLY_OFF, "they were probably off"},
    {DOUBT_UNSELECTED, "--select leaves them out"},
    {DOUBT_SWITCHED, "they were on for only part of the time"},
    {DOUBT_OFF_AT_STARTUP, "they were off until the JVM had started"},
    {DOUBT_SUSPENDED, "tracing was suspended at times"},
    {DOUBT_OVERWRITTEN, "older history was overwritten"},
    {DOUBT_ENDED_THREADS, "the trace keeps nothing of threads that had ended"},
    {DOUBT_FILTERED, "the file was exported with a filter or from a partial trace"},
    {DOUBT_NARROWED, "only some threads or times were asked for"},
    {DOUBT_LOST, "events were lost"},
    {DOUBT_DAMAGED, "the file is damaged"},
    {DOUBT_ENDS_EARLY, "the file stops before the process did"},
    {DOUBT_NO_ARGUMENTS, "they were recorded without arguments"},
};

void put_doubts(struct sink *out, unsigned doubts)
{
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        if (!(doubts & clauses[i].doubt))
            continue;
        doubts &= ~(unsigned)clauses[i].doubt;
        sink_printf(out, "%s%s", *separator && !doubts ? ", and " : separator, clauses[i].clause);
        separator = ", ";
    }
}
