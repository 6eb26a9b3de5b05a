#include "sql/range_check.h"

#include "export/fields.h"

enum {
    TEXT_LIMIT = 4
};

/* A payload as stretches of numbers, with a string between each two. */
struct range_plan {
    bool is_known;
    bool is_usable;
    bool is_big_endian;
    bool is_signed;
    uint8_t size;
    uint8_t stretch; /* that holds the argument */
    uint16_t offset; /* in that */
    uint8_t text_count;
    uint16_t stretch_sizes[TEXT_LIMIT + 1];
    bool ends_in_nul[TEXT_LIMIT];
};

static struct range_plan plan_for(const struct tracepoint *tracepoint, const char *name)
{
    const struct range_plan useless = {.is_known = true};
    const struct encoding *encoding = &tracepoint->component->process->encoding;
    struct range_plan plan = {.is_known = true, .is_big_endian = encoding->big_endian};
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
            strcmp(tracepoint->arguments[i].name, name) == 0) {
            plan.is_usable = true;
            plan.is_signed = piece->is_signed;
            plan.size = size;
            plan.stretch = plan.text_count;
            plan.offset = plan.stretch_sizes[plan.text_count];
        }
        plan.stretch_sizes[plan.text_count] += size;
    }
    return plan;
}

/* Null unless the payload fits exactly. One that does not must be decoded, which reports it. */
static inline const uint8_t *find_argument(const struct range_plan *plan, struct slice payload)
{
    size_t found = plan->offset;
    size_t at = plan->stretch_sizes[0];
    for (size_t i = 0; i < plan->text_count; i++) {
        if (at >= payload.size)
            return NULL;
        if (plan->ends_in_nul[i])
            at += strnlen(payload.data + at, payload.size - at) + 1;
        else if (load16(payload.data + at, plan->is_big_endian) < TDFT_TEXT_CUT)
            at += sizeof(uint16_t) + load16(payload.data + at, plan->is_big_endian);
        else
            return NULL;
        if (plan->stretch == i + 1)
            found += at;
        at += plan->stretch_sizes[i + 1];
    }
    return at == payload.size ? (const uint8_t *)payload.data + found : NULL;
}

static inline bool may_be_in_range(const struct range_check *check, const struct range_plan *plan,
                                   struct slice payload)
{
    const uint8_t *bytes = plan->is_usable ? find_argument(plan, payload) : NULL;
    if (!bytes)
        return true;
    uint64_t bits = load_unsigned(bytes, plan->size, plan->is_big_endian);
    int64_t value = plan->is_signed ? sign_extend(bits, plan->size) : (int64_t)bits;
    /* An unsigned value past INT64_MAX is text to SQLite. */
    return (!plan->is_signed & (value < 0)) |
           ((value >= check->lowest) & (value <= check->highest));
}

size_t range_check_keep(struct range_check *check, const struct event **events, size_t count)
{
    const struct tracepoint *planned = NULL;
    const struct range_plan *plan = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct event *event = events[i];
        if (!event->tracepoint)
            continue;
        if (event->tracepoint != planned) {
            planned = event->tracepoint;
            struct range_plan *known = VECTOR_AT(check->plans, planned->index);
            if (!known->is_known)
                *known = plan_for(planned, check->argument);
            plan = known;
        }
        events[kept] = event;
        kept += may_be_in_range(check, plan, event->payload);
    }
    return kept;
}
