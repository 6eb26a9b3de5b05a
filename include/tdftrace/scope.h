/* TDFT_SCOPE. Generated headers include this, and programs use none of its other names. */
#ifndef TDFT_SCOPE_H
#define TDFT_SCOPE_H

#include <tdftrace/generated.h>

/*
 * TDFT_SCOPE(Trc_App_read_Entry, fd, size) fires the Entry, and ends its span when the block ends,
 * unless one of its Exits has done so. It is a declaration.
 */
#define TDFT_SCOPE(...) TDFT_SCOPE_NUMBERED(__COUNTER__, TDFT_FIRST(__VA_ARGS__, ~), __VA_ARGS__)

#define TDFT_FIRST(first, ...) first
#define TDFT_SCOPE_NUMBERED(number, entry, ...) TDFT_SCOPE_PASTED(number, entry, __VA_ARGS__)
#define TDFT_SCOPE_PASTED(number, entry, ...)                                                      \
    TDFT_SCOPE_OF_ENTRY_##entry(tdft_scope_##number, __VA_ARGS__)

#ifdef __cplusplus
extern "C" {
#endif

/* In the frame of the block. A flag in a register would draw -Wclobbered next to setjmp. */
struct tdft_scope {
    uint64_t room[5]; /* the library's */
    bool has_begun;
};

/* This saves a jump. */
#if defined(__x86_64__) && !defined(__clang__)
#define TDFT_SCOPE_API TDFT_API __attribute__((noplt))
#else
#define TDFT_SCOPE_API TDFT_API
#endif

/* `end` is the Exit for the block's end. */
TDFT_SCOPE_API void tdft_scope_begin(struct tdft_scope *scope, struct tdft_module *module,
                                     unsigned end, bool has_entry);
TDFT_SCOPE_API void tdft_scope_end(struct tdft_scope *scope);

/*
 * A plain Entry or Exit has a tag above its id: one more than its span's `end`, and whether it
 * is an Exit.
 */
#define TDFT_SPAN_SHIFT 16
#define TDFT_SPAN_EXIT 0x80000000U
#define TDFT_UNTAGGED(id) ((id)&0xffffU)

/* Tells the thread's scopes of a plain Entry or Exit. False if it must not be recorded. */
TDFT_SCOPE_API bool tdft_scope_admits(struct tdft_module *module, unsigned tagged_id,
                                      const void *stack_pointer);

TDFT_API extern TDFT_PER_THREAD uint32_t tdft_scope_depth;

/* For a function that the call site calls directly. */
#define TDFT_SCOPES_ADMIT(module, id)                                                              \
    (!TDFT_UNLIKELY(tdft_scope_depth) || tdft_scope_admits(&(module), id, __builtin_dwarf_cfa()))

TDFT_INLINE void tdft_scope_leave(struct tdft_scope *const *scope)
{
    if (TDFT_UNLIKELY((*scope)->has_begun))
        tdft_scope_end(*scope);
}

#ifdef __cplusplus
}
#endif

/*
 * After a jump past the declaration, GCC's C would run the cleanup on garbage. It does refuse a
 * jump past a variably modified type. C++ and Clang refuse both.
 */
/* clang-format off */
#if defined(__cplusplus) || defined(__clang__)
#define TDFT_REFUSE_JUMPS(scope)
#else
#define TDFT_REFUSE_JUMPS(scope)                                                                   \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wvla\"")                                                    \
    typedef char (*scope##_cannot_be_jumped_past)[((void)0, 1)] __attribute__((unused));           \
    _Pragma("GCC diagnostic pop")
#endif
/* clang-format on */

#define TDFT_DECLARE_SCOPE(scope)                                                                  \
    struct tdft_scope scope##_room;                                                                \
    TDFT_REFUSE_JUMPS(scope)                                                                       \
    scope##_room.has_begun = false;                                                                \
    struct tdft_scope *const scope __attribute__((cleanup(tdft_scope_leave), unused)) =            \
        &scope##_room

#endif
