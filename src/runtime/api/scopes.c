/*
 * The TDFT_SCOPEs that a thread is in. An Exit anywhere must be able to end one, but longjmp and
 * coroutines can take a scope's frame away unannounced. So the thread keeps what Exits need by
 * value, and no pointer to a scope is ever followed but by that scope's own end.
 */
#include "base/atomic.h"
#include "runtime/api/emit.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/modules/modules.h"

#include <tdftrace/scope.h>

#include <errno.h>
#include <tdftrace/generated.h>

enum {
    SCOPES_IN_VIEW = 8
};

enum scope_state {
    SCOPE_ENDED,
    SCOPE_OPEN,
    SCOPE_SILENT /* its Entry was off */
};

struct slot {
    uintptr_t owner; /* the scope's address */
    uint16_t depth;  /* its low bits, which tell a slot that longjmp has left behind */
    uint16_t end;    /* the record id of its Exit, which also stands for the span */
    uint16_t nested; /* plain Entries of the same span within it that are still open */
    uint8_t state;
    uint8_t kept; /* the ring's bits of the Exit at the start, so that what began will end */
};

struct scope {
    struct slot displaced; /* an outer scope's, which goes back at the end */
    struct tdft_module *module;
    const struct slot *thread;
    uint32_t depth;
    uint16_t end;
    uint8_t state;
};

_Static_assert(sizeof(struct scope) <= offsetof(struct tdft_scope, has_begun),
               "programs have reserved this");

TDFT_PER_THREAD uint32_t tdft_scope_depth;
/* The innermost scopes, by depth. */
static TDFT_PER_THREAD struct slot slots[SCOPES_IN_VIEW];

static inline struct slot *slot_at(uint32_t depth)
{
    return &slots[depth % SCOPES_IN_VIEW];
}

void tdft_scope_begin(struct tdft_scope *room, struct tdft_module *module, unsigned end,
                      bool has_entry)
{
    /* Pairs with the release in modules_add. */
    if (TDFT_UNLIKELY(!LOAD_ACQUIRE(module->registration)))
        return;
    struct scope *scope = (struct scope *)room;
    uint32_t depth = tdft_scope_depth++;
    /* From here on, a signal handler's scopes take other slots, or put this one back. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    struct slot *slot = slot_at(depth);
    uint8_t state = has_entry ? SCOPE_OPEN : SCOPE_SILENT;
    scope->displaced = *slot;
    scope->module = module;
    scope->thread = slots;
    scope->depth = depth;
    scope->end = (uint16_t)end;
    scope->state = state;
    *slot = (struct slot){
        .owner = (uintptr_t)scope,
        .depth = (uint16_t)depth,
        .end = (uint16_t)(module->first_id + end),
        .state = state,
        .kept = TDFT_ACTIVE(*module, end) & (TDFT_TO_MINIMAL | TDFT_TO_MAXIMAL),
    };
    room->has_begun = true;
}

__attribute__((noinline)) static void emit_end(struct tdft_module *module, unsigned id,
                                               unsigned kept)
{
    unsigned char destinations = (unsigned char)(TDFT_ACTIVE(*module, id) | kept);
    struct hit hit = {.module = module, .id = id, .signature = "", .lacks_arguments = true};
    if (destinations)
        emit_hit(&hit, &destinations);
}

void tdft_scope_end(struct tdft_scope *room)
{
    const struct scope *scope = (const struct scope *)room;
    uint32_t depth = scope->depth;
    /* A coroutine has moved to another thread, or has outlived a scope that was around it. */
    if (TDFT_UNLIKELY(scope->thread != slots || tdft_scope_depth <= depth))
        return;
    struct slot *slot = slot_at(depth);
    uint8_t state = slot->state;
    uint8_t kept = slot->kept;
    if (TDFT_UNLIKELY(slot->owner != (uintptr_t)scope)) {
        if (slot->depth == (uint16_t)depth)
            return;
        /* longjmp has left a deeper scope in our slot. */
        state = scope->state;
        kept = 0;
    }
    *slot = scope->displaced;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    tdft_scope_depth = depth;
    struct tdft_record record;
    if (TDFT_UNLIKELY(state != SCOPE_OPEN))
        return;
    if (TDFT_UNLIKELY(!tdft_record_begin(&record, scope->module, scope->end, 0))) {
        this_thread.caller = __builtin_return_address(0);
        emit_end(scope->module, scope->end, kept);
        return;
    }
    tdft_record_end(&record);
}

/* The innermost scope of a span that has not ended, outside the one at `depth`. */
static inline struct slot *find_scope(uint16_t end, uint32_t depth)
{
    while (depth-- > 0 && tdft_scope_depth - depth <= SCOPES_IN_VIEW) {
        struct slot *slot = slot_at(depth);
        if (slot->end == end && slot->state != SCOPE_ENDED && slot->depth == (uint16_t)depth)
            return slot;
    }
    return NULL;
}

static uint32_t depth_of(const struct slot *slot)
{
    return tdft_scope_depth - (uint16_t)(tdft_scope_depth - slot->depth);
}

static bool holds(const struct tdft_module *module, uint32_t record_id)
{
    return record_id - module->first_id < module->count;
}

static struct tdft_module *module_of(uint32_t record_id)
{
    int error = errno;
    struct guard guard;
    recorder_lock(&guard);
    struct tdft_module *module;
    for (size_t i = 0; (module = loaded_module(i)) && !holds(module, record_id); i++)
        continue;
    recorder_unlock(&guard);
    errno = error;
    return module;
}

/* Spans nest, so they end with the one around them. Those that longjmp left stay unfinished. */
__attribute__((noinline)) static void
end_scopes_within(const struct slot *outer, struct tdft_module *module, uintptr_t stack_pointer)
{
    for (uint32_t depth = tdft_scope_depth - 1; slot_at(depth) != outer; depth--) {
        struct slot *slot = slot_at(depth);
        if (slot->state != SCOPE_OPEN || slot->depth != (uint16_t)depth)
            continue;
        slot->state = SCOPE_ENDED;
        if (slot->owner < stack_pointer || in_guard())
            continue;
        struct tdft_module *its = holds(module, slot->end) ? module : module_of(slot->end);
        if (its)
            emit_end(its, slot->end - its->first_id, slot->kept);
    }
}

/* The Exit of a call whose Entry was off would be taken for that of an outer call. */
__attribute__((noinline)) static bool has_open_namesake(const struct slot *slot)
{
    while ((slot = find_scope(slot->end, depth_of(slot)))) {
        if (slot->state == SCOPE_OPEN || slot->nested > 0)
            return true;
    }
    return false;
}

__attribute__((noinline)) static bool admits(struct tdft_module *module, unsigned tagged_id,
                                             const void *stack_pointer, uint16_t end,
                                             const void *caller)
{
    struct slot *slot = find_scope(end, tdft_scope_depth);
    if (!slot)
        return true;
    if (!(tagged_id & TDFT_SPAN_EXIT)) {
        if (slot->nested < UINT16_MAX)
            slot->nested++;
        return true;
    }
    if (slot->nested > 0) {
        slot->nested--;
        return true;
    }
    bool is_silent = slot->state == SCOPE_SILENT;
    slot->state = SCOPE_ENDED;
    if (TDFT_UNLIKELY(is_silent))
        return !has_open_namesake(slot);
    if (TDFT_UNLIKELY(slot != slot_at(tdft_scope_depth - 1))) {
        this_thread.caller = caller;
        end_scopes_within(slot, module, (uintptr_t)stack_pointer);
    }
    return true;
}

bool tdft_scope_admits(struct tdft_module *module, unsigned tagged_id, const void *stack_pointer)
{
    unsigned tag = (tagged_id & ~TDFT_SPAN_EXIT) >> TDFT_SPAN_SHIFT;
    if (TDFT_UNLIKELY(tag == 0 || !LOAD_ACQUIRE(module->registration)))
        return true;
    uint16_t end = (uint16_t)(module->first_id + tag - 1);
    uint32_t depth = tdft_scope_depth - 1;
    struct slot *slot = slot_at(depth);
    /* Most often it is the innermost scope's own Exit. */
    if (TDFT_UNLIKELY(!(tagged_id & TDFT_SPAN_EXIT) || slot->end != end || slot->nested > 0 ||
                      slot->state != SCOPE_OPEN || slot->depth != (uint16_t)depth))
        return admits(module, tagged_id, stack_pointer, end, __builtin_return_address(0));
    slot->state = SCOPE_ENDED;
    return true;
}
