#include "runtime/triggers/screens.h"

#include "runtime/ring/recorder.h"
#include "runtime/triggers/conditions.h"
#include "runtime/triggers/open_spans.h"
#include "template/pairing.h"
#include "template/value.h"

enum test_kind {
    TEST_NONE,
    TEST_DECLINE, /* a clause always applies, or its condition is of a rare kind */
    TEST_DURATION,
    TEST_DOUBLE,
    TEST_TEXT,
    TEST_BOUNDED_TEXT,
    /* Plus the base-2 logarithm of the size. */
    TEST_UNSIGNED = 8,
    TEST_SIGNED = 12
};

enum span_role {
    ROLE_NONE,
    ROLE_OPENS,
    ROLE_CLOSES
};

/*
 * A screen is one word, so threads and handlers share it with no lock. From the top it has the
 * stamp of the clauses, a role and two tests. A test has a place among the arguments, a clause
 * and a kind.
 */
enum {
    KIND_BITS = 4,
    CLAUSE_BITS = 5,
    PLACE_BITS = 6,
    TEST_BITS = KIND_BITS + CLAUSE_BITS + PLACE_BITS,
    TEST_LIMIT = 2,
    ROLE_SHIFT = TEST_LIMIT * TEST_BITS,
    STAMP_SHIFT = 32
};

_Static_assert(ORDER_EQUAL == 2 * ORDER_LESS && ORDER_GREATER == 4 * ORDER_LESS,
               "orders are shifted");
_Static_assert(TRIGGER_LIMIT <= 1 << CLAUSE_BITS, "a test can name any clause");

static uint64_t screens[RECORD_ID_COUNT];

static inline uint32_t low_bits(uint64_t word, unsigned count)
{
    return (uint32_t)word & ((1U << count) - 1);
}

/* Clauses are only appended or all deleted, so the last one's stamp stands for all. 0 is none. */
static inline uint32_t clauses_stamp(const struct configuration *shared, uint32_t *count)
{
    /* Both pair with the releases in store_configuration. */
    *count = LOAD_ACQUIRE(shared->settings.trigger_count);
    return *count - 1 < TRIGGER_LIMIT ? LOAD_ACQUIRE(shared->triggers[*count - 1].stamp) : 0;
}

/* Whether the condition's number can be compared as one of 64 bits with this signedness. */
static bool is_like_integer(const struct condition *condition, bool is_signed)
{
    if (!condition->is_number ||
        condition->real != (condition->is_negative ? -1 : 1) * (double)condition->magnitude)
        return false;
    return is_signed ? condition->magnitude <= INT64_MAX : !condition->is_negative;
}

static unsigned kind_for(const struct condition *condition, const struct piece *piece)
{
    if (piece->width == AMOUNT_STAR)
        return TEST_DECLINE;
    if (piece->storage == STORE_TEXT)
        return piece->precision == AMOUNT_NONE ? TEST_TEXT : TEST_BOUNDED_TEXT;
    if (piece->precision == AMOUNT_STAR)
        return TEST_DECLINE;
    if (piece->storage == STORE_DOUBLE)
        return TEST_DOUBLE;
    if (!is_like_integer(condition, piece->is_signed))
        return TEST_DECLINE;
    unsigned size = (unsigned)storage_size(piece->storage, sizeof(void *));
    return (piece->is_signed ? TEST_SIGNED : TEST_UNSIGNED) + (unsigned)__builtin_ctz(size);
}

static bool names_an_end_of(const struct trigger *trigger, const struct hit *exit)
{
    const struct tdft_module *module = exit->module;
    struct pairing pairing = find_entries(module->definitions, module->count, exit->id);
    for (size_t i = 0; i < pairing.count; i++) {
        if (clause_names(trigger, module, pairing.entries[i]))
            return true;
    }
    return clause_names(trigger, module, exit->id);
}

static uint32_t test_for(const struct trigger *trigger, uint32_t clause, const struct hit *hit)
{
    const struct condition *condition = &trigger->condition;
    if (condition->on_duration)
        return closes_span(hit_definition(hit)) && names_an_end_of(trigger, hit)
                   ? clause << KIND_BITS | TEST_DURATION
                   : TEST_NONE;
    if (!clause_names(trigger, hit->module, hit->id))
        return TEST_NONE;
    if (!condition->orders)
        return TEST_DECLINE;
    struct piece piece;
    int place = find_subject(condition, hit, &piece);
    if (place < 0)
        return TEST_NONE;
    if (place >= 1 << PLACE_BITS)
        return TEST_DECLINE;
    return ((uint32_t)place << CLAUSE_BITS | clause) << KIND_BITS | kind_for(condition, &piece);
}

static enum span_role role_of(const struct tdft_definition *definition)
{
    if (opens_span(definition))
        return ROLE_OPENS;
    return closes_span(definition) ? ROLE_CLOSES : ROLE_NONE;
}

void screen_prepare(const struct hit *hit)
{
    const struct configuration *shared = &recorder.control->configuration;
    uint64_t *screen = &screens[hit->module->first_id + hit->id];
    uint32_t count;
    uint64_t stamp = clauses_stamp(shared, &count);
    if (!stamp || LOAD_RELAXED(*screen) >> STAMP_SHIFT == stamp)
        return;
    uint32_t role = ROLE_NONE;
    uint32_t tests = 0;
    unsigned test_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (shared->triggers[i].condition.on_duration)
            role = role_of(hit_definition(hit));
        uint32_t test = test_for(&shared->triggers[i], i, hit);
        if (test != TEST_NONE)
            tests = ++test_count > TEST_LIMIT ? TEST_DECLINE : tests << TEST_BITS | test;
    }
    STORE_RELAXED(*screen, stamp << STAMP_SHIFT | role << ROLE_SHIFT | tests);
}

void screens_forget(const struct tdft_module *module)
{
    /* Reading first leaves untouched pages unallocated. */
    for (uint32_t id = module->first_id; id < module->first_id + module->count; id++) {
        if (LOAD_RELAXED(screens[id])) {
            STORE_RELAXED(screens[id], 0);
            STORE_RELAXED(last_closed_entries[id], 0);
        }
    }
}

static inline bool integer_satisfies(const struct condition *condition, unsigned kind,
                                     uint64_t bits)
{
    unsigned unused_bits = 64 - (8U << kind % 4);
    bits <<= unused_bits;
    /* Real arguments would mislead a branch on the outcome. */
    int order;
    if (kind >= TEST_SIGNED) {
        int64_t value = (int64_t)bits >> unused_bits;
        int64_t wanted =
            (int64_t)(condition->is_negative ? 0 - condition->magnitude : condition->magnitude);
        order = (value > wanted) - (value < wanted);
    } else {
        bits >>= unused_bits;
        order = (bits > condition->magnitude) - (bits < condition->magnitude);
    }
    return condition->orders & ORDER_LESS << (order + 1);
}

static bool other_satisfies(const struct condition *condition, unsigned kind,
                            const union tdft_argument *arguments)
{
    struct piece piece = {.storage = kind == TEST_DOUBLE ? STORE_DOUBLE : STORE_TEXT,
                          .precision = kind == TEST_BOUNDED_TEXT ? AMOUNT_STAR : AMOUNT_NONE};
    return subject_satisfies(condition, &piece, arguments, NULL);
}

static inline const struct condition *condition_of(uint32_t test)
{
    uint32_t clause = low_bits(test >> KIND_BITS, CLAUSE_BITS);
    return &recorder.control->configuration.triggers[clause].condition;
}

static inline uint32_t place_of(uint32_t test)
{
    return low_bits(test >> (KIND_BITS + CLAUSE_BITS), PLACE_BITS);
}

static inline bool may_apply(uint32_t test, const union tdft_argument *arguments,
                             int64_t duration_ns)
{
    unsigned kind = low_bits(test, KIND_BITS);
    if (kind >= TEST_UNSIGNED)
        return integer_satisfies(condition_of(test), kind, arguments[place_of(test)].integer);
    if (kind == TEST_DURATION)
        return duration_satisfies(condition_of(test), duration_ns);
    return kind == TEST_DECLINE ||
           other_satisfies(condition_of(test), kind, arguments + place_of(test));
}

__attribute__((noinline)) static bool
passes_all(uint32_t record_id, const union tdft_argument *arguments, uint64_t now, uint32_t screen)
{
    uint32_t role = screen >> ROLE_SHIFT;
    int64_t now_ns = role == ROLE_NONE ? 0 : span_time(now);
    int64_t duration_ns = 0;
    size_t innermost = (size_t)this_thread.span_count - 1;
    if (role == ROLE_CLOSES) {
        if (innermost >= OPEN_SPAN_LIMIT ||
            this_thread.spans[innermost].record_id != LOAD_RELAXED(last_closed_entries[record_id]))
            return false;
        duration_ns = now_ns - this_thread.spans[innermost].start_ns;
    }
    for (uint32_t tests = low_bits(screen, ROLE_SHIFT); tests; tests >>= TEST_BITS) {
        if (may_apply(tests, arguments, duration_ns))
            return false;
    }
    if (role == ROLE_OPENS)
        open_span(record_id, now_ns);
    else if (role == ROLE_CLOSES)
        this_thread.span_count = (uint8_t)innermost;
    return true;
}

bool screen_passes(uint32_t record_id, const union tdft_argument *arguments, uint64_t now)
{
    uint64_t stamped = LOAD_RELAXED(screens[record_id]);
    uint32_t count;
    if (TDFT_UNLIKELY(!recorder.control || !stamped ||
                      stamped >> STAMP_SHIFT !=
                          clauses_stamp(&recorder.control->configuration, &count)))
        return false;
    uint32_t screen = (uint32_t)stamped;
    unsigned kind = low_bits(screen, KIND_BITS);
    /* The commonest screen, one test of an integer, needs no call and no loop. */
    if (TDFT_UNLIKELY(screen >> TEST_BITS || kind < TEST_UNSIGNED))
        return passes_all(record_id, arguments, now, screen);
    return !integer_satisfies(condition_of(screen), kind, arguments[place_of(screen)].integer);
}
