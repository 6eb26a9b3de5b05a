#include "reports/failures/signals.h"

#include "reports/failures/codes.h"

/* A group's parts are the signal, what happened and the thread. Its amount is the importance. */
void count_signal(struct groups *signals, const struct event *event, enum signal_role role,
                  const struct value *values)
{
    static const struct {
        const char *signal;
        const char *outcome;
        int importance;
    } kinds[] = {
        [SIGNAL_ENDS_PROCESS] = {"", "ended the process", GRAVE},
        [SIGNAL_FROM_PROCESS] = {"", "came from process", WORRYING},
        [SIGNAL_ENDS_CALL] = {"", "cut a guarded call short", NOTABLE},
        [SIGNAL_UNHANDLED] = {"", "could not be given a handler", NOTABLE},
        [GOT_SIGQUIT] = {"SIGQUIT", "was received", 0},
        [GOT_SIGABRT] = {"SIGABRT", "was received", WORRYING},
        [GOT_SIGTERM] = {"SIGTERM", "was received", NOTABLE},
        [GOT_SIGXFSZ] = {"SIGXFSZ", "was received", NOTABLE},
    };
    char buffers[2][100 + SINK_RESERVE_LIMIT];
    struct sink signal = sink_over(buffers[0], sizeof buffers[0]);
    struct sink outcome = sink_over(buffers[1], sizeof buffers[1]);
    sink_text(&signal, kinds[role].signal);
    sink_text(&outcome, kinds[role].outcome);
    if (role == SIGNAL_ENDS_PROCESS || role == SIGNAL_UNHANDLED)
        put_signal(&signal, event_process(event), values[1].bits);
    if (role == SIGNAL_FROM_PROCESS) {
        sink_put(&signal, slice_first(values[0].text, 20));
        sink_printf(&outcome, " %ju", (uintmax_t)values[1].bits);
    }
    struct group *group =
        group_add(signals, sink_string(&signal), sink_string(&outcome), event->writer->text, 0);
    /* That is how one asks a JVM for a javacore. */
    group->amount = slice_is(sink_slice(&signal), "SIGQUIT") ? 0 : kinds[role].importance;
}

void add_signals(const struct groups *signals, struct section *section)
{
    static const struct column columns[] = {{"signal", "Signal", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"outcome", "What happened", UNIT_TEXT},
                                            {"thread_name", "Thread", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "signals", "Signals", columns);
    const struct group *group;
    const struct group *gravest = NULL;
    for (size_t i = 0; (group = group_at(signals, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0][0] ? group->parts[0] : NULL), NUMBER(group->count),
                TEXT(group->parts[1]), TEXT(group->parts[2][0] ? group->parts[2] : NULL));
        if (group->amount > (gravest ? gravest->amount : 0))
            gravest = group;
    }
    if (gravest)
        add_finding(section, (int)gravest->amount, "%s %s.",
                    gravest->parts[0][0] ? gravest->parts[0] : "A signal", gravest->parts[1]);
}
