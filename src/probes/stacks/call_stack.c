#include "probes/stacks/call_stack.h"

#include "layout/stack_reference.h"
#include "probes/common/interpose.h"
#include "runtime/api/for_probes.h"

enum {
    SLOT_BITS = 14
};

/* The low half of a stack's hash, and then its number. */
static uint64_t slots[1 << SLOT_BITS];

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's */
extern INTERNAL const char __ehdr_start[], etext[];

static uint32_t number_of(const struct call_stack *stack)
{
    uint64_t hash = 0;
    for (int i = 0; i < stack->depth; i++)
        hash = (hash ^ hash >> 29 ^ (uintptr_t)stack->frames[i]) * 0x9e3779b97f4a7c15;
    uint64_t *slot = &slots[hash >> (64 - SLOT_BITS)];
    uint64_t entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (entry >> 32 == (uint32_t)hash && (uint32_t)entry != 0)
        return (uint32_t)entry;
    for (int i = 0; i < stack->depth; i++)
        note_code((const char *)stack->frames[i] - 1);
    uint32_t number = tdft_private_store_stack(stack->frames, (size_t)stack->depth);
    __atomic_store_n(slot, hash << 32 | number, __ATOMIC_RELAXED);
    return number;
}

void capture_call_stack(struct call_stack *stack)
{
    int error = errno;
    ucontext_t context;
    getcontext(&context);
    int depth = unwind(&context, stack->frames);
    stack->depth = 0;
    for (int i = 0; i < depth; i++) {
        const char *code = stack->frames[i];
        if (code < __ehdr_start || code >= etext)
            stack->frames[stack->depth++] = stack->frames[i];
    }
    stack->number = number_of(stack);
    stack->reference = (void *)stack_reference(stack->number, 0);
    errno = error;
}

static void forget_stacks(void)
{
    memset(slots, 0, sizeof slots);
}

__attribute__((constructor)) static void forget_stacks_in_children(void)
{
    pthread_atfork(NULL, NULL, forget_stacks);
}
