/* Why a javacore was written, when, and what led up to it. */
#include "base/calendar.h"
#include "jvm_files/javacore/parser.h"

#define NS_PER_MINUTE (60 * NS_PER_SECOND)
#define WIDEST_ZONE_NS (NS_PER_MINUTE * 60 * 18)

/* "class" "message" received. The message can hold quotes, and the JVM may leave it out. */
static void read_detail(struct parser *parser, struct slice detail)
{
    struct slice rest;
    if (!split_at_last(detail, "\" received", &detail, &rest) && slice_ends_with(detail, "\""))
        detail.size--;
    struct slice message = {0};
    split_at_first(detail, "\" \"", &detail, &message);
    parser->javacore->event.detail = keep_text(parser, detail);
    parser->javacore->event.message = keep_text(parser, message);
}

static void read_event(struct parser *parser, struct slice content)
{
    struct javacore *javacore = parser->javacore;
    javacore->event.line = keep_line(parser, content);
    if (slice_starts_with(content, "Dump Requested By User")) {
        javacore->event.name = "request";
    } else if (slice_take_prefix(&content, "Dump Event \"")) {
        javacore->event.name = keep_text(parser, slice_take_until(&content, '"'));
        read_detail(parser, text_after(content, "Detail \""));
    }
}

static void read_sender(struct parser *parser, struct slice content)
{
    parser->javacore->event.sender = keep_line(parser, content);
    parser->javacore->event.sender_pid = leading_decimal(text_after(content, "process id"));
}

/* "Label: 2026/12/26 at 20:01:54:998" as if it were UTC, or 0. Old JVMs lack the milliseconds. */
static int64_t date_in(struct slice content)
{
    char text[64];
    slice_copy(text, sizeof text, text_after(content, ":"));
    struct tm fields = {0};
    const char *rest = strptime(text, "%Y/%m/%d at %H:%M:%S", &fields);
    if (!rest || fields.tm_year < 70 || fields.tm_year > 300)
        return 0;
    uint64_t ms = *rest == ':' ? leading_decimal(slice_of(rest + 1)) : 0;
    return timegm(&fields) * NS_PER_SECOND + (ms < 1000 ? (int64_t)ms * NS_PER_MS : 0);
}

static void set_zone(struct javacore *javacore, int64_t zone_ns)
{
    if (javacore->has_zone || llabs(zone_ns) > WIDEST_ZONE_NS)
        return;
    javacore->has_zone = true;
    javacore->zone_ns = zone_ns;
}

static void compare_dates(struct parser *parser)
{
    if (parser->utc_ns == 0 || parser->javacore->local_ns == 0)
        return;
    int64_t ahead_ns = parser->javacore->local_ns - parser->utc_ns;
    int64_t rounding_ns = ahead_ns < 0 ? -NS_PER_MINUTE / 2 : NS_PER_MINUTE / 2;
    set_zone(parser->javacore, (ahead_ns + rounding_ns) / NS_PER_MINUTE * NS_PER_MINUTE);
}

static void read_utc_date(struct parser *parser, struct slice content)
{
    parser->utc_ns = date_in(content);
    compare_dates(parser);
}

static void read_local_date(struct parser *parser, struct slice content)
{
    parser->javacore->local_ns = date_in(content);
    compare_dates(parser);
}

/* "UTC (UTC)", "UTC+5:30 (IST)", "UTC-8 (PST)" or "(unavailable)" */
static void read_zone(struct parser *parser, struct slice content)
{
    struct slice zone = text_after(content, ":");
    if (!slice_take_prefix(&zone, "UTC"))
        return;
    bool is_behind = slice_take_prefix(&zone, "-");
    slice_take_prefix(&zone, "+");
    uint64_t hours = leading_decimal(slice_take_digits(&zone));
    uint64_t minutes = slice_take_prefix(&zone, ":") ? leading_decimal(zone) : 0;
    if (hours >= 24 || minutes >= 60)
        return;
    int64_t zone_ns = (int64_t)(hours * 60 + minutes) * NS_PER_MINUTE;
    set_zone(parser->javacore, is_behind ? -zone_ns : zone_ns);
}

static int64_t nanotime_in(struct slice content)
{
    uint64_t time_ns = leading_decimal(text_after(content, ":"));
    return time_ns <= INT64_MAX ? (int64_t)time_ns : 0;
}

static void read_nanotime(struct parser *parser, struct slice content)
{
    parser->javacore->steady_ns = nanotime_in(content);
}

static void read_start_date(struct parser *parser, struct slice content)
{
    parser->javacore->local_start_ns = date_in(content);
}

static void read_start_nanotime(struct parser *parser, struct slice content)
{
    parser->javacore->steady_start_ns = nanotime_in(content);
}

static void read_own_path(struct parser *parser, struct slice content)
{
    parser->javacore->own_path = keep_text(parser, text_after(content, ":"));
}

static void read_preparation(struct parser *parser, struct slice content)
{
    if (slice_starts_with(content, "Exclusive VM access not taken"))
        parser->javacore->threads_ran_on = true;
}

static void read_fault(struct parser *parser, struct slice content)
{
    struct javacore *javacore = parser->javacore;
    const struct {
        const char *key;
        struct javacore_line *place;
    } facts[] = {
        {"Signal_Code", &javacore->fault.code},
        {"InaccessibleAddress", &javacore->fault.address},
        {"Windows_ExceptionCode", &javacore->fault.exception_code},
        {"ExceptionCode", &javacore->fault.exception_code},
        {"Module", &javacore->fault.module},
        {"Symbol", &javacore->fault.symbol},
        {"Compiling method", &javacore->fault.compiling_method},
        {"Inside compiled method", &javacore->fault.compiled_method},
    };
    struct slice key = slice_take_until(&content, ':');
    struct slice value = slice_trim_left(content);
    if (slice_is(key, "Signal_Number") && leading_hex(value) <= UINT8_MAX) {
        javacore->fault.signal = (unsigned)leading_hex(value);
        javacore->fault.signal_line = parser->line;
    }
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (slice_is(key, facts[i].key))
            *facts[i].place = keep_line(parser, value);
    }
}

static void read_history(struct parser *parser, struct slice content)
{
    if (content.size > 0)
        *VECTOR_PUSH(parser->javacore->thread_history) = keep_line(parser, content);
}

const struct tag event_tags[] = {
    {"1TISIGINFO", read_event, true},         {"1TISIGPID", read_sender, false},
    {"1TIDATETIMEUTC", read_utc_date, false}, {"1TIDATETIME", read_local_date, false},
    {"1TITIMEZONE", read_zone, false},        {"1TINANOTIME", read_nanotime, false},
    {"1TIFILENAME", read_own_path, false},    {"1TIPREPINFO", read_preparation, false},
    {"1CISTARTTIME", read_start_date, false}, {"1CISTARTNANO", read_start_nanotime, false},
    {"1XHEXCPCODE", read_fault, false},       {"1XHEXCPMODULE", read_fault, false},
    {"3XEHSTTYPE", read_history, false},      {0},
};
