#include "runtime/ring/lasting.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "layout/stack_reference.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

enum {
    /* Parts of the ring. Together they are less than the third that definitions may reach. */
    STACK_SHARE = 5,
    LEDGER_SHARE = 10,
    BODY_ALIGNMENT = 64
};

struct usage {
    size_t bytes;
    uint32_t count;
};

static struct usage stacks;
static struct usage ledgers;
static unsigned percent_used;
static struct crash_ledger *crash_ledger;

void lasting_reset(void)
{
    stacks = ledgers = (struct usage){0};
    STORE_RELAXED(percent_used, 0);
    STORE_RELAXED(crash_ledger, NULL);
    lasting_reserve_crash_ledger();
}

void lasting_reserve_crash_ledger(void)
{
    /* Pairs with the acquire below. */
    if (recorder.startup.catches_crashes && !crash_ledger)
        STORE_RELEASE(crash_ledger, lasting_add_ledger(LEDGER_CRASH, sizeof *crash_ledger));
}

struct crash_ledger *lasting_crash_ledger(void)
{
    return LOAD_ACQUIRE(crash_ledger);
}

unsigned lasting_percent_used(void)
{
    return LOAD_RELAXED(percent_used);
}

static char *append_within(struct usage *usage, size_t share, const struct record_draft *draft)
{
    const struct ring_view *ring = &recorder.backing.ring;
    size_t bytes = usage->bytes + draft_size(draft);
    size_t room = (size_t)ring->unit_count * ring->unit_size / share;
    char *payload = bytes <= room ? metadata_append(draft) : NULL;
    if (payload)
        *usage = (struct usage){bytes, usage->count + 1};
    unsigned percent = payload ? (unsigned)(bytes * 100 / room) : 100;
    if (percent > percent_used)
        STORE_RELAXED(percent_used, percent);
    return payload;
}

uint32_t lasting_add_stack(void *const *frames, size_t count)
{
    struct stack_record fixed = {.time_ns = clock_ns(CLOCK_MONOTONIC), .number = stacks.count + 1};
    struct record_draft draft = {.id = RECORD_STACK,
                                 .fixed = BYTES_OF(fixed),
                                 .bytes = {(const char *)frames, count * sizeof *frames}};
    if (count > STORED_FRAME_LIMIT || !append_within(&stacks, STACK_SHARE, &draft))
        return 0;
    return fixed.number;
}

void *lasting_add_ledger(enum ledger_kind kind, size_t size)
{
    struct ledger_record fixed = {.number = ledgers.count + 1};
    struct record_draft draft = {
        .id = RECORD_LEDGER, .fixed = BYTES_OF(fixed), .zeros = size + BODY_ALIGNMENT - 1};
    char *payload = append_within(&ledgers, LEDGER_SHARE, &draft);
    if (!payload)
        return NULL;
    size_t padding = -((uintptr_t)payload + sizeof fixed) % BODY_ALIGNMENT;
    fixed.offset = (uint16_t)(sizeof fixed + padding);
    fixed.size = (uint32_t)size;
    fixed.kind = (uint16_t)kind;
    memcpy(payload, &fixed, sizeof fixed);
    return payload + fixed.offset;
}
