#include "unwind/code_path.h"

enum {
    LARGEST_OFFSET = 1 << 28
};

_Static_assert(TURN_LIMIT <= UINT8_MAX + 1, "a fork holds its turn in a byte");

static bool bit_of(const uint8_t *bits, size_t index)
{
    return bits[index / 8] >> index % 8 & 1;
}

static void set_bit(uint8_t *bits, size_t index, bool value)
{
    unsigned mask = 1U << index % 8;
    bits[index / 8] = (uint8_t)(value ? bits[index / 8] | mask : bits[index / 8] & ~mask);
}

struct place place_at(const struct point *point, enum x86_register base, int64_t offset)
{
    struct place place = base == X86_RSP ? point->rsp : point->rbp;
    offset += place.offset;
    if ((base != X86_RSP && base != X86_RBP) || offset < -LARGEST_OFFSET || offset > LARGEST_OFFSET)
        return (struct place){.anchor = NOWHERE};
    place.offset = (int)offset;
    return place;
}

static struct point point_of_origin(uintptr_t origin)
{
    return (struct point){origin, {.anchor = FROM_RSP}, {.anchor = FROM_RBP}};
}

static void set_register(struct point *point, enum x86_register reg, struct place value)
{
    if (reg == X86_RSP)
        point->rsp = value;
    else if (reg == X86_RBP)
        point->rbp = value;
}

/* A branch is not taken. */
static void execute(struct point *point, const struct instruction *instruction)
{
    const struct place unknown = {.anchor = NOWHERE};
    point->pc = instruction->effect == EFFECT_JUMP ? instruction->target : instruction->next;
    switch (instruction->effect) {
    case EFFECT_PUSH:
        point->rsp = place_at(point, X86_RSP, -WORD_SIZE);
        break;
    case EFFECT_POP:
        point->rsp = place_at(point, X86_RSP, WORD_SIZE);
        set_register(point, instruction->reg, unknown);
        break;
    case EFFECT_LEAVE:
        point->rsp = place_at(point, X86_RBP, WORD_SIZE);
        point->rbp = unknown;
        break;
    case EFFECT_ASSIGN:
        set_register(point, instruction->reg,
                     place_at(point, instruction->base, instruction->offset));
        break;
    case EFFECT_LOAD:
    case EFFECT_CLOBBER:
        set_register(point, instruction->reg, unknown);
        break;
    default:
        break;
    }
}

void start_search(struct path_search *search, struct code_range code, uintptr_t origin,
                  unsigned step_limit)
{
    *search = (struct path_search){.code = code, .steps_left = step_limit};
    search->path.origin = origin;
    search->path.end = point_of_origin(origin);
}

bool look_ahead(struct path_search *search, struct instruction *instruction)
{
    while (search->steps_left > 0 && search->path.end.pc != 0) {
        search->steps_left--;
        if (decode_instruction(search->code, search->path.end.pc, instruction))
            return true;
        turn_back(search);
    }
    return false;
}

void turn_back(struct path_search *search)
{
    struct path *path = &search->path;
    if (search->fork_count == 0) {
        path->end.pc = 0;
        return;
    }
    search->fork_count--;
    unsigned fork = --search->next_fork % FORK_LIMIT;
    path->end = search->forks[fork];
    path->turn_count = search->fork_turns[fork];
    set_bit(path->turns, path->turn_count++, true);
}

static void leave_fork(struct path_search *search, uintptr_t target)
{
    struct path *path = &search->path;
    unsigned fork = search->next_fork++ % FORK_LIMIT;
    search->fork_count += search->fork_count < FORK_LIMIT;
    search->forks[fork] = path->end;
    search->forks[fork].pc = target;
    search->fork_turns[fork] = (uint8_t)path->turn_count;
    set_bit(path->turns, path->turn_count++, false);
}

/* No jump is shorter than two bytes. */
static bool is_first_visit(struct path_search *search)
{
    size_t index = search->path.end.pc / 2 % VISITED_BITS;
    bool is_first = !bit_of(search->visited, index);
    set_bit(search->visited, index, true);
    return is_first;
}

static bool can_pass(struct path_search *search, enum effect effect)
{
    if (effect == EFFECT_BRANCH)
        return search->path.turn_count < TURN_LIMIT && is_first_visit(search);
    if (effect == EFFECT_JUMP)
        return is_first_visit(search);
    return effect != EFFECT_RETURN && effect != EFFECT_TAIL_CALL && effect != EFFECT_POINTER_JUMP &&
           effect != EFFECT_DEAD_END;
}

void go_on(struct path_search *search, const struct instruction *instruction)
{
    if (!can_pass(search, instruction->effect)) {
        turn_back(search);
        return;
    }
    if (instruction->effect == EFFECT_BRANCH)
        leave_fork(search, instruction->target);
    execute(&search->path.end, instruction);
}

struct replay replay_of(struct code_range code, const struct path *path)
{
    return (struct replay){.code = code, .path = path, .after = point_of_origin(path->origin)};
}

bool replay_next(struct replay *replay, struct instruction *instruction)
{
    const struct path *path = replay->path;
    replay->before = replay->after;
    bool is_at_end = replay->turn == path->turn_count && replay->before.pc == path->end.pc;
    if (is_at_end || !decode_instruction(replay->code, replay->before.pc, instruction))
        return false;
    execute(&replay->after, instruction);
    if (instruction->effect != EFFECT_BRANCH)
        return true;
    /* Only a debugger's change to the code could bring a branch too many. */
    if (replay->turn == path->turn_count)
        return false;
    if (bit_of(path->turns, replay->turn++))
        replay->after.pc = instruction->target;
    return true;
}
