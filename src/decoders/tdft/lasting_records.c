#include "decoders/tdft/lasting_records.h"

/* Numbers index an array, so the gap that a damaged one would leave is paid for first. */
static bool can_afford(struct recording *recording, uint32_t number, size_t count, size_t item_size)
{
    struct allowance after = recording->index->allowance;
    after.spent += number < count ? 0 : (number - count) * item_size;
    if (number == 0 || allowance_is_spent(&after))
        return false;
    recording->index->allowance = after;
    return true;
}

bool read_stack(struct recording *recording, struct slice payload)
{
    struct process *process = recording->process;
    struct stack_record stored;
    if (!payload_take(&payload, &stored, sizeof stored) || payload.size % sizeof(uint64_t) != 0 ||
        !can_afford(recording, stored.number, process->stacks.count, sizeof(struct stored_stack)))
        return false;
    /* Each segment of a recording repeats the stacks. */
    struct stored_stack *stack = VECTOR_AT(process->stacks, stored.number);
    if (!stack->words.data)
        *stack = (struct stored_stack){stored.time_ns,
                                       {arena_copy(&process->model->arena, payload), payload.size}};
    return true;
}

bool read_ledger(struct recording *recording, struct slice payload)
{
    struct process *process = recording->process;
    struct ledger_record stored;
    struct slice rest = payload;
    if (!payload_take(&rest, &stored, sizeof stored))
        return false;
    if (stored.kind == 0 || stored.size == 0)
        return true;
    if (stored.offset > payload.size || stored.size > payload.size - stored.offset ||
        !can_afford(recording, stored.number, process->ledgers.count, sizeof(struct ledger)))
        return false;
    struct ledger *ledger = VECTOR_AT(process->ledgers, stored.number);
    if (ledger->kind != 0 && !recording->is_reading_newest)
        return true;
    free(ledger->body);
    *ledger = (struct ledger){stored.kind, allocate(1, stored.size), stored.size};
    memcpy(ledger->body, payload.data + stored.offset, stored.size);
    return true;
}
