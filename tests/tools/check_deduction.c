/*
 * Usage: objdump -d -w -j .text LIBRARY | check_deduction LIBRARY STRIDE
 * Compares deduced rules with the library's .eh_frame, at every return address and at one in STRIDE
 * of its instructions. Prints the counts as JSON, and each wrong deduction to stderr.
 */
#include "listing.h"
#include "unwind/libc_frames.h"

#include <dlfcn.h>

enum outcome {
    RIGHT,
    GAVE_UP,
    INCOMPARABLE, /* one CFA is from rsp and the other from rbp, or .eh_frame will not do */
    WRONG,
    OUTCOME_COUNT
};

static const int preserved[] = {3, FRAME_POINTER, 12, 13, 14, 15};

static bool is_same_rule(const struct register_rule *one, const struct register_rule *other)
{
    return one->kind == other->kind &&
           (one->kind == RULE_UNCHANGED || one->number == other->number);
}

/*
 * In a prologue or an epilogue, a register and its slot may hold the same value, and compilers are
 * slow to say that it has moved. The test that steps through musl checks those by their values.
 */
static bool is_either_place_right(const struct register_rule *one,
                                  const struct register_rule *other)
{
    return (one->kind == RULE_UNCHANGED && other->kind == RULE_AT_OFFSET) ||
           (one->kind == RULE_AT_OFFSET && other->kind == RULE_UNCHANGED);
}

static enum outcome compare(const struct frame_rules *deduced, const struct frame_rules *described,
                            bool is_return_address)
{
    if (described->cfa_expression.at || described->cfa_register != deduced->cfa_register ||
        described->registers[RETURN_COLUMN].kind != RULE_AT_OFFSET)
        return INCOMPARABLE;
    if (described->cfa_offset != deduced->cfa_offset)
        return WRONG;
    enum outcome outcome = RIGHT;
    for (size_t i = 0; i < sizeof preserved / sizeof *preserved; i++) {
        const struct register_rule *ours = &deduced->registers[preserved[i]];
        const struct register_rule *theirs = &described->registers[preserved[i]];
        if (is_same_rule(ours, theirs) ||
            (!is_return_address && is_either_place_right(ours, theirs)))
            continue;
        if (ours->kind != RULE_UNDEFINED)
            return WRONG;
        outcome = GAVE_UP;
    }
    return outcome;
}

static bool find_described_rules(uintptr_t address, struct frame_rules *rules, uintptr_t *function)
{
    struct frame_description description;
    if (!find_frame_description(address, &description))
        return false;
    *function = description.start;
    return find_frame_rules(&description, address, rules);
}

/* Some of glibc's assembly moves rsp without telling .eh_frame, and clang may tell it late. */
static uintptr_t misdescribed_function;

static bool moves_stack_pointer(const char *text)
{
    return strncmp(text, "push", 4) == 0 ||
           (strncmp(text, "add ", 4) == 0 && strstr(text, ",%rsp"));
}

static void check_description_of_move(uintptr_t move, size_t size)
{
    struct frame_rules before;
    struct frame_rules after;
    uintptr_t function;
    if (find_described_rules(move + size, &after, &function) &&
        find_described_rules(move, &before, &function) && after.cfa_register == STACK_POINTER &&
        after.cfa_offset == before.cfa_offset)
        misdescribed_function = function;
}

static void check(const struct loaded_object *object, const struct listed_instruction *listed,
                  bool is_return_address, size_t counts[OUTCOME_COUNT])
{
    uintptr_t start = object->map->l_addr + listed->address;
    uintptr_t pc = is_return_address ? start + listed->size : start;
    struct frame_rules described;
    uintptr_t function;
    if (!find_described_rules(start, &described, &function))
        return;
    struct frame_rules deduced;
    enum outcome outcome = GAVE_UP;
    if (function == misdescribed_function)
        outcome = INCOMPARABLE;
    else if (deduce_rules(object, pc, is_return_address, &deduced))
        outcome = compare(&deduced, &described, is_return_address);
    counts[outcome]++;
    if (outcome == WRONG)
        fprintf(stderr, "CFA at %+ld and not %+ld %s %lx: %s", (long)deduced.cfa_offset,
                (long)described.cfa_offset, is_return_address ? "after" : "at",
                (unsigned long)listed->address, listed->text);
}

static void print_counts(const char *name, const size_t counts[OUTCOME_COUNT])
{
    printf("\"%s\": {\"right\": %zu, \"gave up\": %zu, \"incomparable\": %zu, \"wrong\": %zu}",
           name, counts[RIGHT], counts[GAVE_UP], counts[INCOMPARABLE], counts[WRONG]);
}

/* Most of it never runs, and .eh_frame says nothing true of it. */
static bool is_padding(const char *text)
{
    return strstr(text, "nop") || strstr(text, "xchg   %ax,%ax");
}

int main(int count, char **arguments)
{
    void *library = count == 3 ? dlopen(arguments[1], RTLD_LAZY) : NULL;
    struct link_map *map;
    struct loaded_object object;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        !find_loaded_object((uintptr_t)map->l_ld, &object))
        return 2;
    size_t stride = strtoul(arguments[2], NULL, 10);
    size_t at_returns[OUTCOME_COUNT] = {0};
    size_t at_instructions[OUTCOME_COUNT] = {0};
    struct listed_instruction listed;
    for (size_t i = 0; read_listed_instruction(&listed); i++) {
        if (moves_stack_pointer(listed.text))
            check_description_of_move(map->l_addr + listed.address, listed.size);
        if (strncmp(listed.text, "call", 4) == 0)
            check(&object, &listed, true, at_returns);
        if (i % stride == 0 && !is_padding(listed.text))
            check(&object, &listed, false, at_instructions);
    }
    printf("{");
    print_counts("returns", at_returns);
    printf(", ");
    print_counts("instructions", at_instructions);
    printf("}\n");
    return 0;
}
