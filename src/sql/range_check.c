#include "sql/range_check.h"

#include "base/inlining.h"
#include "export/fields.h"

enum {
    TEXT_LIMIT = 4
};

/* A payload as stretches of numbers, with a string between each two. */
struct range_plan {
    bool is_known;
    bool is_usable;
    bool is_big_endian;
    bool is_foreign; /* big-endian, or in OMR's encoding */
    int64_t lowest;
    int64_t highest;
    uint64_t mask;
    uint64_t sign_bit; /* 0 if it is unsigned */
    uint8_t size;
    uint8_t stretch; /* that holds the argument */
    uint16_t offset; /* in that */
    uint8_t text_count;
    uint16_t stretch_sizes[TEXT_LIMIT + 1];
    bool ends_in_nul[TEXT_LIMIT];
};

static struct range_plan plan_for(const struct tracepoint *tracepoint,
                                  const struct range_check *check)
{
    const struct range_plan useless = {.is_known = true};
    const struct encoding *encoding = &tracepoint->component->process->encoding;
    struct range_plan plan = {
        .is_known = true,
        .is_big_endian = encoding->big_endian,
        .is_foreign = encoding->big_endian || encoding->omr,
        .lowest = check->lowest,
        .highest = check->highest,
    };
    for (size_t i = 0; i < tracepoint->argument_count; i++) {
        const struct piece *piece = tracepoint->arguments[i].piece;
        bool is_text = piece->storage == STORE_TEXT;
        if (piece->width == AMOUNT_STAR || (piece->precision == AMOUNT_STAR && !is_text) ||
            (piece->storage == STORE_DOUBLE && encoding->omr) ||
            (is_text && plan.text_count == TEXT_LIMIT))
            return useless;
        if (is_text) {
            plan.ends_in_nul[plan.text_count++] = encoding->omr && piece->precision != AMOUNT_STAR;
            continue;
        }
        uint8_t size = (uint8_t)storage_size(piece->storage, encoding->pointer_size);
        if (argument_type(piece) == FIELD_INTEGER &&
            strcmp(tracepoint->arguments[i].name, check->argument) == 0) {
            plan.is_usable = true;
            plan.mask = UINT64_MAX >> (64 - 8 * size);
            plan.sign_bit = (uint64_t)piece->is_signed << (8 * size - 1);
            plan.size = size;
            plan.stretch = plan.text_count;
            plan.offset = plan.stretch_sizes[plan.text_count];
        }
        plan.stretch_sizes[plan.text_count] += size;
    }
    return plan;
}

/* Null unless the payload fits exactly. One that does not must be decoded, which reports it. */
ALWAYS_INLINE const char *find_argument(const struct range_plan *plan, struct slice payload,
                                        size_t text_count, bool is_foreign)
{
    size_t found = plan->offset;
    size_t at = plan->stretch_sizes[0];
    for (size_t i = 0; i < text_count; i++) {
        if (at >= payload.size)
            return NULL;
        size_t size = load16(payload.data + at, is_foreign && plan->is_big_endian);
        if (is_foreign && plan->ends_in_nul[i])
            at += strnlen(payload.data + at, payload.size - at) + 1;
        else if (size < TDFT_TEXT_CUT)
            at += sizeof(uint16_t) + size;
        else
            return NULL;
        if (plan->stretch == i + 1)
            found += at;
        at += plan->stretch_sizes[i + 1];
    }
    return at == payload.size ? payload.data + found : NULL;
}

ALWAYS_INLINE bool may_be_in_range(const struct range_plan *plan, struct slice payload,
                                   size_t text_count, bool is_foreign)
{
    const char *bytes = find_argument(plan, payload, text_count, is_foreign);
    if (!bytes)
        return true;
    /* The payload's slack allows a whole word to be loaded. */
    uint64_t bits = is_foreign && plan->is_big_endian
                        ? load_unsigned((const uint8_t *)bytes, plan->size, true)
                        : load64(bytes, false) & plan->mask;
    int64_t value = (int64_t)((bits ^ plan->sign_bit) - plan->sign_bit);
    /* An unsigned value past INT64_MAX is text to SQLite. */
    return ((plan->sign_bit == 0) & (value < 0)) |
           ((value >= plan->lowest) & (value <= plan->highest));
}

/* Where a pass over a list of events has got to. */
struct sifting {
    const struct event **next;
    const struct event **end;
    const struct event **kept;
};

/* Goes on while the events are of one tracepoint. */
ALWAYS_INLINE struct sifting sift(struct sifting at, const struct range_plan *restrict plan,
                                  size_t text_count, bool is_foreign)
{
    const struct tracepoint *tracepoint = (*at.next)->tracepoint;
    for (; at.next < at.end && (*at.next)->tracepoint == tracepoint; at.next++) {
        const struct event *event = *at.next;
        *at.kept = event;
        at.kept += may_be_in_range(plan, event->payload, text_count, is_foreign);
    }
    return at;
}

size_t range_check_keep(struct range_check *check, const struct event **events, size_t count)
{
    struct sifting at = {events, events + count, events};
    while (at.next < at.end) {
        const struct tracepoint *tracepoint = (*at.next)->tracepoint;
        if (!tracepoint) {
            at.next++;
            continue;
        }
        struct range_plan *plan = VECTOR_AT(check->plans, tracepoint->index);
        if (!plan->is_known)
            *plan = plan_for(tracepoint, check);
        /* The usual kinds get loops of their own. */
        if (!plan->is_usable)
            *at.kept++ = *at.next++;
        else if (plan->is_foreign || plan->text_count > 1)
            at = sift(at, plan, plan->text_count, true);
        else
            at = plan->text_count == 1 ? sift(at, plan, 1, false) : sift(at, plan, 0, false);
    }
    return (size_t)(at.kept - events);
}
