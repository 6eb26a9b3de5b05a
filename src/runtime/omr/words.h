/* Variadic integers and pointers, taken one after another with no branch where the ABI allows. */
#ifndef TDFT_RUNTIME_OMR_WORDS_H
#define TDFT_RUNTIME_OMR_WORDS_H

#include <stdarg.h>
#include <tdftrace/generated.h>

#if defined(__x86_64__) && defined(__LP64__)

/* Each has 8 bytes: in the saved registers until those run out, and then on the stack. */
struct words {
    const union tdft_argument *next;
    const union tdft_argument *registers_end;
    const union tdft_argument *stack;
};

/* At least one register must be left for the list. */
TDFT_INLINE struct words words_of(va_list *list)
{
    const size_t register_count = 6;
    const union tdft_argument *registers = (**list).reg_save_area;
    return (struct words){registers + (**list).gp_offset / sizeof *registers,
                          registers + register_count, (**list).overflow_arg_area};
}

/*
 * For a list that another function began, and that is to stay as it is. The statement has
 * `words`. A copy of the list would stall on the stores that began it.
 */
#define WITH_WORDS_OF(list, statement)                                                             \
    do {                                                                                           \
        struct words words = words_of((va_list *)(list));                                          \
        words.next = words.next == words.registers_end ? words.stack : words.next;                 \
        statement;                                                                                 \
    } while (0)

/* Bytes beyond `size` may hold anything. */
TDFT_INLINE uint64_t take_integer(struct words *words, size_t size)
{
    (void)size;
    uint64_t integer = (words->next++)->integer;
    words->next = words->next == words->registers_end ? words->stack : words->next;
    return integer;
}

#else

struct words {
    va_list *list;
};

TDFT_INLINE struct words words_of(va_list *list)
{
    return (struct words){list};
}

#define WITH_WORDS_OF(list, statement)                                                             \
    do {                                                                                           \
        va_list copy;                                                                              \
        va_copy(copy, list);                                                                       \
        struct words words = words_of(&copy);                                                      \
        statement;                                                                                 \
        va_end(copy);                                                                              \
    } while (0)

TDFT_INLINE uint64_t take_integer(struct words *words, size_t size)
{
    return size > sizeof(unsigned) ? va_arg(*words->list, uint64_t)
                                   : va_arg(*words->list, unsigned);
}

#endif

TDFT_INLINE const char *take_text(struct words *words)
{
    return (const char *)(uintptr_t)take_integer(words, sizeof(const char *));
}

#endif
