#include "runtime/api/quick_path.h"

#include "runtime/api/emit.h"
#include "runtime/destinations/reserved.h"
#include "runtime/destinations/staged.h"
#include "runtime/ring/recorder.h"
#include "runtime/triggers/screens.h"

enum {
    TO_BUFFERS = TDFT_TO_MAXIMAL | TDFT_TO_EXCEPTION,
    QUICK_DESTINATIONS = TO_BUFFERS | TDFT_TO_TRIGGER
};

/* Returns their size, which is STAGED_LIMIT or more if they were not all staged. */
TDFT_INLINE size_t stage_arguments(unsigned char *stage, const struct tdft_module *module,
                                   const char *letter, const union tdft_argument *argument)
{
    static const uint8_t number_sizes[UINT8_MAX + 1] = {['b'] = 1,
                                                        ['h'] = 2,
                                                        ['i'] = 4,
                                                        ['l'] = 8,
                                                        ['d'] = 8,
                                                        ['z'] = sizeof(void *),
                                                        ['c'] = sizeof(void *)};
    unsigned char *at = stage;
    unsigned char *limit = stage + STAGED_LIMIT;
    for (; *letter && at < limit; letter++, argument++) {
        size_t size = number_sizes[(uint8_t)*letter];
        if (!TDFT_UNLIKELY(size == 0)) {
            at = stage_number(at, argument->integer, size);
            continue;
        }
        int32_t precision = -1;
        if (*letter == 'n') {
            precision = (int32_t)(argument++)->integer;
            letter++;
        }
        if (*letter != 's')
            return STAGED_LIMIT;
        at = stage_text(at, limit, argument->text, precision, module);
    }
    return (size_t)(at - stage);
}

/* As tdft_record_begin and tdft_record_end do, but by any clock. */
TDFT_INLINE bool record_in_own_lane(uint32_t record_id, uint64_t now, struct slice staged)
{
    struct lane *lane = (struct lane *)tdft_current_lane;
    if (TDFT_UNLIKELY(!lane || lane->fast.busy))
        return false;
    tdft_lane_set_busy(&lane->fast, 1);
    struct tdft_record record = {.lane = &lane->fast, .records = lane->fast.records};
    const unsigned char *detour = lane->fast.detour;
    uint32_t used = lane->fast.used;
    uint64_t ticks = now - lane->fast.origin;
    size_t size = TDFT_RECORD_HEADER_SIZE + staged.size;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (TDFT_UNLIKELY(used + size > lane->fast.limit || ticks >= lane->quick_window ||
                      LOAD_RELAXED(*detour))) {
        tdft_lane_set_busy(&lane->fast, 0);
        return false;
    }
    tdft_record_place(&record, used, record_id, ticks, size);
    put_staged(&record, staged);
    tdft_record_end(&record);
    return true;
}

/* What the general path would find before it delivers. A thread's own lane implies as much. */
static inline bool is_recording_as_usual(void)
{
    const struct recorder_header *header = recorder_header();
    return !this_thread.inside && this_thread.counts_suspensions &&
           this_thread.suspend_count >= 0 && header && !LOAD_RELAXED(header->detour);
}

/* Returns the destinations that are left. */
TDFT_INLINE unsigned deliver_quickly(const struct tdft_module *module, unsigned id,
                                     const char *signature, const union tdft_argument *arguments,
                                     unsigned destinations)
{
    unsigned char stage[STAGE_SIZE];
    struct slice staged = {(const char *)stage, 0};
    if (destinations & TO_BUFFERS)
        staged.size = stage_arguments(stage, module, signature, arguments);
    /* On some machines, reading the clock is a system call. */
    if (TDFT_UNLIKELY(staged.size >= STAGED_LIMIT || recorder_is_stopped()))
        return destinations;
    uint32_t record_id = module->first_id + id;
    uint64_t now = clock_ticks();
    bool is_ready =
        destinations & TDFT_TO_MAXIMAL ? tdft_current_lane != NULL : is_recording_as_usual();
    if (TDFT_UNLIKELY(!is_ready))
        return destinations;
    if ((destinations & TDFT_TO_TRIGGER) &&
        TDFT_UNLIKELY(!screen_passes(record_id, arguments, now)))
        return destinations;
    if ((destinations & TDFT_TO_MAXIMAL) &&
        TDFT_UNLIKELY(!record_in_own_lane(record_id, now, staged)))
        return destinations & TO_BUFFERS;
    if ((destinations & TDFT_TO_EXCEPTION) && !reserved_record_quickly(record_id, now, staged))
        return TDFT_TO_EXCEPTION;
    return 0;
}

TDFT_INLINE void emit_quickly(struct tdft_module *module, unsigned id, const char *signature,
                              const union tdft_argument *arguments, unsigned destinations)
{
    unsigned left = deliver_quickly(module, id, signature, arguments, destinations);
    if (TDFT_UNLIKELY(left))
        emit_hit(
            &(struct hit){
                .module = module, .id = id, .signature = signature, .arguments = arguments},
            &(unsigned char){(unsigned char)left});
    /* A lane that has moved on says as much for an event that went only there. */
    if ((destinations & TO_BUFFERS) != TDFT_TO_MAXIMAL && !this_thread.inside)
        note_last_destinations(destinations);
}

/* The two commonest cases each get a copy, with the tests of the destinations folded away. */
__attribute__((noinline)) static void emit_to_own_lane(struct tdft_module *module, unsigned id,
                                                       const char *signature,
                                                       const union tdft_argument *arguments)
{
    emit_quickly(module, id, signature, arguments, TDFT_TO_MAXIMAL);
}

__attribute__((noinline)) static void emit_with_trigger(struct tdft_module *module, unsigned id,
                                                        const char *signature,
                                                        const union tdft_argument *arguments)
{
    emit_quickly(module, id, signature, arguments, TDFT_TO_MAXIMAL | TDFT_TO_TRIGGER);
}

__attribute__((noinline)) static void emit_to_any(struct tdft_module *module, unsigned id,
                                                  const char *signature,
                                                  const union tdft_argument *arguments,
                                                  unsigned destinations)
{
    if (destinations && !(destinations & ~(unsigned)QUICK_DESTINATIONS) &&
        !(module->flags & MODULE_AUXILIARY))
        emit_quickly(module, id, signature, arguments, destinations);
    else
        emit_hit(
            &(struct hit){
                .module = module, .id = id, .signature = signature, .arguments = arguments},
            &(unsigned char){(unsigned char)destinations});
}

void emit_to(struct tdft_module *module, unsigned id, const char *signature,
             const union tdft_argument *arguments, unsigned destinations)
{
    bool is_ordinary = !TDFT_UNLIKELY(module->flags & MODULE_AUXILIARY);
    if (is_ordinary && destinations == (TDFT_TO_MAXIMAL | TDFT_TO_TRIGGER))
        emit_with_trigger(module, id, signature, arguments);
    else if (is_ordinary && destinations == TDFT_TO_MAXIMAL)
        emit_to_own_lane(module, id, signature, arguments);
    else
        emit_to_any(module, id, signature, arguments, destinations);
}

__attribute__((noinline)) static void emit_unregistered(struct tdft_module *module, unsigned id,
                                                        const char *signature,
                                                        const union tdft_argument *arguments)
{
    emit_hit(
        &(struct hit){.module = module, .id = id, .signature = signature, .arguments = arguments},
        NULL);
}

__attribute__((flatten)) void tdft_emit(struct tdft_module *module, unsigned id,
                                        const char *signature, const union tdft_argument *arguments)
{
    this_thread.caller = __builtin_return_address(0);
    /* Pairs with the release in modules_add. */
    if (TDFT_UNLIKELY(!LOAD_ACQUIRE(module->registration)))
        emit_unregistered(module, id, signature, arguments);
    else
        emit_to(module, id, signature, arguments, TDFT_ACTIVE(*module, id));
}
