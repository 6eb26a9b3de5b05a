/* snap_often PID COUNT: copies a core_player's trace that often, and checks each numbered event. */
#include "numbered_events.h"

#include "live/running_jvm.h"
#include "reader/cursor.h"

struct tally {
    uint64_t numbered;
    uint64_t others;
    uint64_t torn;
    uint64_t breaks;
    uint64_t incomplete;
    uint64_t advanced; /* snaps that end later than the one before */
    uint64_t newest;
};

static bool is_whole(const struct event *event, uint64_t number)
{
    uint8_t payload[PAYLOAD_LIMIT];
    struct slice expected = {(const char *)payload, payload_of_number(number, payload)};
    return slice_equals(event->payload, expected) && event->ticks == ticks_of_number(number) &&
           event->tracepoint->id == id_of_number(number);
}

static void check(struct trace *trace, struct tally *tally)
{
    VECTOR(uint64_t) expected = {0}; /* by thread; 0 before its first */
    uint64_t newest = tally->newest;
    struct cursor *cursor = cursor_open(trace, &(struct filter){0});
    for (const struct event *event; (event = cursor_next(cursor));) {
        uint64_t *next = VECTOR_AT(expected, event_thread(event)->index);
        if (!event->tracepoint ||
            strcmp(event->tracepoint->component->name, NUMBERED_MODULE) != 0) {
            tally->others++;
            tally->torn += *next != 0;
            continue;
        }
        uint64_t number = 0;
        memcpy(&number, event->payload.data, slice_first(event->payload, sizeof number).size);
        tally->numbered++;
        tally->torn += !is_whole(event, number);
        tally->breaks += *next != 0 && *next != number;
        *next = number + 1;
        tally->newest = number > tally->newest ? number : tally->newest;
    }
    cursor_close(cursor);
    tally->advanced += tally->newest > newest;
    tally->torn += trace->log.damage_count;
    free(expected.items);
}

int main(int count, char **words)
{
    struct running_jvm jvm;
    struct sink said = sink_growing();
    if (count != 3 ||
        running_jvm_open(&jvm, (pid_t)strtol(words[1], NULL, 10), &said) != JVM_FOUND) {
        fprintf(stderr, "%s\n", sink_string(&said));
        sink_free(&said);
        return 1;
    }
    struct tally tally = {0};
    for (long left = strtol(words[2], NULL, 10); left > 0; left--) {
        struct trace trace = {.model.has_given_definitions = true};
        sink_rewind(&said, 0);
        if (copy_running_jvm(&jvm, &trace, &said))
            check(&trace, &tally);
        tally.incomplete += sink_size(&said) > 0;
        trace_close(&trace);
    }
    printf("{\"numbered\":%ju,\"others\":%ju,\"torn\":%ju,\"breaks\":%ju,\"incomplete\":%ju,"
           "\"advanced\":%ju}\n",
           (uintmax_t)tally.numbered, (uintmax_t)tally.others, (uintmax_t)tally.torn,
           (uintmax_t)tally.breaks, (uintmax_t)tally.incomplete, (uintmax_t)tally.advanced);
    running_jvm_close(&jvm);
    sink_free(&said);
    return 0;
}
