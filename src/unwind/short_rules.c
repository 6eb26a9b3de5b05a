#include "unwind/short_rules.h"

#include "base/readable.h"
#include "loader/loaded_object.h"
#include "unwind/frame_rules.h"
#include "unwind/libc_frames.h"

enum {
    LARGEST_CFA_OFFSET = (1 << 28) - 1,
    IDENTITY_OF_NO_OBJECT = 1
};

_Alignas(64) struct cached_rule rule_cache[1 << RULE_CACHE_BITS];
static uint32_t unloads;

void distrust_short_rules(void)
{
    FETCH_ADD(unloads, 1);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t identity_of(const struct loaded_object *object)
{
    uint64_t identity = mix(object->start, object->end);
    struct slice build_id = build_id_of(object);
    if (build_id.size >= sizeof identity) {
        uint64_t word;
        memcpy(&word, build_id.data, sizeof word);
        return mix(identity, word);
    }
    for (const char *letter = object->name; *letter; letter++)
        identity = mix(identity, (uint8_t)*letter);
    return mix(identity, LOAD_RELAXED(unloads));
}

/* Each walk asks anew, since libc also unloads objects without a call to dlclose. */
static uint64_t identity_at(uintptr_t address, struct passing_code *passing)
{
    if (address - passing->start < passing->size)
        return passing->identity;
    struct loaded_object object;
    if (!find_loaded_object(address, &object))
        return IDENTITY_OF_NO_OBJECT;
    passing->start = object.start;
    passing->size = object.end - object.start;
    passing->identity = identity_of(&object);
    return passing->identity;
}

static bool is_permanent(uintptr_t address)
{
    struct loaded_object object;
    return find_loaded_object(address, &object) && stays_loaded(&object);
}

/* 0 unless the register is saved in a whole word, not far beneath the CFA. */
static uint16_t place_of(const struct register_rule *rule)
{
    const int64_t word = sizeof(uintptr_t);
    bool fits = rule->kind == RULE_AT_OFFSET && rule->number < 0 && rule->number % word == 0 &&
                rule->number >= -UINT16_MAX * word;
    return fits ? (uint16_t)(-rule->number / word) : 0;
}

static union short_rule shorten(const struct frame_rules *rules, uint64_t return_register)
{
    const struct register_rule *frame_pointer = &rules->registers[FRAME_POINTER];
    if (rules->registers[return_register].kind == RULE_UNDEFINED)
        return (union short_rule){.kind = SHORT_OUTERMOST};
    union short_rule rule = {.kind = rules->cfa_register == STACK_POINTER
                                         ? SHORT_FROM_STACK_POINTER
                                         : SHORT_FROM_FRAME_POINTER,
                             .cfa_offset = (uint32_t)rules->cfa_offset & LARGEST_CFA_OFFSET,
                             .return_place = place_of(&rules->registers[return_register]),
                             .frame_pointer_place = place_of(frame_pointer)};
    bool has_cfa = !rules->cfa_expression.at && rule.cfa_offset == rules->cfa_offset &&
                   (rules->cfa_register == STACK_POINTER || rules->cfa_register == FRAME_POINTER);
    bool has_registers = rule.return_place &&
                         rules->registers[STACK_POINTER].kind == RULE_UNCHANGED &&
                         (rule.frame_pointer_place || frame_pointer->kind == RULE_UNCHANGED);
    return has_cfa && has_registers ? rule : (union short_rule){.kind = SHORT_WILL_NOT_DO};
}

static union short_rule rule_for_undescribed(uintptr_t return_address)
{
    struct frame_rules rules;
    enum deduction deduction = deduce_libc_rules(return_address, true, &rules);
    if (deduction == DEDUCED)
        return shorten(&rules, RETURN_COLUMN);
    if (deduction == NOT_DEDUCED)
        return (union short_rule){.kind = SHORT_OUTERMOST};
    bool is_code = is_readable((const void *)(return_address - 1), 1);
    return (union short_rule){.kind = is_code ? SHORT_UNDESCRIBED : SHORT_NO_CODE};
}

static bool ends_signal_handler(uintptr_t return_address)
{
    return leave_undescribed_signal_frame(&(struct registers){.pc = return_address},
                                          &(struct checked_memory){0});
}

/* Apart, so that only a miss takes this much stack. */
__attribute__((noinline)) static union short_rule work_out(uintptr_t return_address)
{
    struct frame_description description;
    struct frame_rules rules;
    bool is_described = find_frame_description(return_address - 1, &description);
    if (!(is_described && TRUSTS_DESCRIBED_SIGNAL_FRAMES) && ends_signal_handler(return_address))
        return (union short_rule){.kind = SHORT_WILL_NOT_DO};
    if (!is_described)
        return rule_for_undescribed(return_address);
    if (description.is_signal_frame || description.return_register >= REGISTER_COUNT ||
        !find_frame_rules(&description, return_address - 1, &rules))
        return (union short_rule){.kind = SHORT_WILL_NOT_DO};
    return shorten(&rules, description.return_register);
}

static void remember(struct cached_rule *pair, uint64_t key, union short_rule rule)
{
    STORE_RELAXED(pair[1].rule, LOAD_RELAXED(pair[0].rule));
    STORE_RELAXED(pair[1].check, LOAD_RELAXED(pair[0].check));
    STORE_RELAXED(pair[0].rule, rule.word);
    STORE_RELAXED(pair[0].check, rule_check(key, rule.word));
}

union short_rule find_short_rule(uintptr_t return_address, struct passing_code *passing,
                                 uint64_t *identity)
{
    union short_rule rule;
    *identity = 0;
    if (find_cached_rule(return_address, 0, &rule))
        return rule;
    *identity = identity_at(return_address - 1, passing);
    if (find_cached_rule(return_address, *identity, &rule))
        return rule;
    rule = work_out(return_address);
    if (is_permanent(return_address - 1))
        *identity = 0;
    if (rule.kind != SHORT_NO_CODE)
        remember(cache_pair_of(return_address), return_address + *identity, rule);
    return rule;
}
