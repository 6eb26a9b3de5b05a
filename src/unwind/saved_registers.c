#include "unwind/saved_registers.h"

static size_t index_of_preserved(enum x86_register reg)
{
    if (reg >= X86_R12)
        return 2 + reg - X86_R12;
    return reg == X86_RBX ? 0 : 1;
}

/* Only the first copy can be the prologue's. Later ones are arguments or spills. */
static void save(struct saved_register *saved, struct place place)
{
    if (saved->copy.anchor != NOWHERE || saved->content.provenance == OVERWRITTEN)
        return;
    saved->copy = place;
    saved->copied = saved->content;
}

static void restore(struct saved_register *saved, struct place place)
{
    if (place.anchor == NOWHERE)
        saved->content = (struct content){.provenance = OVERWRITTEN};
    else if (is_same_place(place, saved->copy))
        saved->content = saved->copied;
    else if (saved->copy.anchor == FROM_RSP && place.anchor == FROM_RBP)
        saved->content = (struct content){.provenance = PERHAPS_SAVED};
    else
        saved->content = (struct content){FROM_STACK, place};
}

static void forget_popped_copies(struct saved_registers *registers, struct place top)
{
    for (int i = 0; i < PRESERVED_COUNT; i++) {
        struct place *copy = &registers->each[i].copy;
        if (copy->anchor == top.anchor && copy->offset < top.offset)
            copy->anchor = NOWHERE;
    }
}

static void track_register(struct saved_register *saved, const struct point *before,
                           const struct instruction *instruction)
{
    switch (instruction->effect) {
    case EFFECT_PUSH:
        save(saved, place_at(before, X86_RSP, -WORD_SIZE));
        break;
    case EFFECT_STORE:
        save(saved, place_at(before, instruction->base, instruction->offset));
        break;
    case EFFECT_POP:
        restore(saved, before->rsp);
        break;
    case EFFECT_LEAVE:
        restore(saved, before->rbp);
        break;
    case EFFECT_LOAD:
        restore(saved, place_at(before, instruction->base, instruction->offset));
        break;
    default:
        saved->content = (struct content){.provenance = OVERWRITTEN};
    }
}

void track_registers(struct saved_registers *registers, const struct replay *replay,
                     const struct instruction *instruction)
{
    if (is_preserved(instruction->reg))
        track_register(&registers->each[index_of_preserved(instruction->reg)], &replay->before,
                       instruction);
    if (replay->after.rsp.offset > replay->before.rsp.offset)
        forget_popped_copies(registers, replay->after.rsp);
}
