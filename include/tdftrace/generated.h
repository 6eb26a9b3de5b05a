/*
 * What the code written by `tdftrace gen` builds on. Programs use the generated macros and not
 * these names. Generated code is compiled into programs, so the layouts here never change.
 */
#ifndef TDFT_GENERATED_H
#define TDFT_GENERATED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TDFT_API __attribute__((visibility("default")))
#define TDFT_LOCAL __attribute__((visibility("hidden")))
/* Callers see writers as cold, which keeps call sites small. Their own file defines this first. */
#ifndef TDFT_WRITER
#define TDFT_WRITER TDFT_LOCAL __attribute__((cold))
#endif
/* musl's dlopen refuses the fastest kind, and its general one is safe in a signal handler. */
#ifdef __GLIBC__
#define TDFT_PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#else
#define TDFT_PER_THREAD __thread
#endif
#define TDFT_INLINE static inline __attribute__((always_inline))
#define TDFT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The bits of a tracepoint's active byte. */
enum {
    TDFT_TO_MINIMAL = 0x01,
    TDFT_TO_MAXIMAL = 0x02,
    TDFT_TO_COUNT = 0x04,
    TDFT_TO_PRINT = 0x08,
    TDFT_TO_PLATFORM = 0x10,
    TDFT_TO_EXCEPTION = 0x20,
    TDFT_TO_EXTERNAL = 0x40,
    TDFT_TO_TRIGGER = 0x80
};

struct tdft_definition {
    const char *name;
    const char *format;
    const char *groups; /* separated by commas */
    uint16_t level;
    uint16_t overhead;
    uint8_t type;
    uint8_t obsolete;
};

struct tdft_module {
    unsigned char *active; /* moves into the recorder file on registration */
    uint32_t first_id;     /* set on registration */
    uint32_t text_limit;   /* set on registration */
    void *registration;    /* the library's */
    unsigned char *own_active;
    const char *name;
    const struct tdft_definition *definitions;
    uint32_t count;
    int32_t overhead_limit;
    uint32_t flags; /* 1 for an auxiliary module */
};

union tdft_argument {
    uint64_t integer;
    double real;
    const char *text;
};

TDFT_API void tdft_module_load(struct tdft_module *module);
TDFT_API void tdft_module_unload(struct tdft_module *module);

/*
 * The general path, for all that the inline path below declines. The signature has one letter
 * per argument: b, h, i and l are integers of 1, 2, 4 and 8 bytes, z one of a pointer's size,
 * d a double and s a string; n is the most bytes to read of the string after it. c is a code
 * address, and k an array of as many return addresses as the n before it says.
 */
TDFT_API void tdft_emit(struct tdft_module *module, unsigned id, const char *signature,
                        const union tdft_argument *arguments);
TDFT_API void tdft_assertion_failed(struct tdft_module *module, unsigned id, const char *file,
                                    int line, const char *condition);

/* Makes sure that the trace says which object holds this code now. */
TDFT_API void tdft_note_code(uintptr_t address);
/* After dlclose. It matters only where an object with no build id gives way to its look-alike. */
TDFT_API void tdft_forget_code(void);

static inline void tdft_note_stack(int32_t count, const void *frames)
{
    for (int32_t i = 0; frames && i < count; i++)
        tdft_note_code((uintptr_t)((void *const *)frames)[i]);
}

/* Both loads are atomic because `tdftrace ctl` and fork change what they read. */
#define TDFT_ACTIVE(module, id)                                                                    \
    __atomic_load_n(__atomic_load_n(&(module).active, __ATOMIC_RELAXED) + (id), __ATOMIC_RELAXED)

/* Where a thread writes. Only that thread and its signal handlers touch it. */
struct tdft_lane {
    unsigned char *records;      /* the chunk's data; its published size is the word before */
    const unsigned char *detour; /* points at a byte that, while set, closes the inline path */
    uint64_t origin;             /* records store the counter minus this ... */
    uint64_t window;             /* ... which must be less than this */
    uint32_t used;
    uint32_t limit;
    uint32_t busy; /* a record is under way, so a signal handler must take another lane */
};

TDFT_API extern TDFT_PER_THREAD struct tdft_lane *tdft_current_lane;

struct tdft_record {
    struct tdft_lane *lane;
    unsigned char *records;
    unsigned char *at;
    uint32_t end;
};

/* A string argument, measured. The tag is what is stored ahead of its bytes. */
struct tdft_text {
    const char *bytes;
    size_t size;
    uint16_t tag;
};

enum {
    TDFT_RECORD_HEADER_SIZE = 8,
    TDFT_RECORD_LIMIT = 64000,
    TDFT_TEXT_CUT = 0x8000,
    TDFT_TEXT_NULL = 0xffff
};

TDFT_INLINE uint64_t tdft_counter(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0; /* The library keeps `window` at 0 and reads the monotonic clock itself. */
#endif
}

/* The fences order against this thread's signal handlers only, and emit no instruction. */
TDFT_INLINE void tdft_lane_set_busy(struct tdft_lane *lane, uint32_t busy)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (busy)
        __atomic_store_n(&lane->busy, 1, __ATOMIC_RELAXED);
    else /* Pairs with the acquire in free_if_ended, once this thread has gone. */
        __atomic_store_n(&lane->busy, 0, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

TDFT_INLINE void tdft_put(struct tdft_record *record, const void *bytes, size_t size)
{
    memcpy(record->at, bytes, size);
    record->at += size;
}

/* Starts a record of `size` bytes at `used` in a lane that is busy and has the room. */
TDFT_INLINE void tdft_record_place(struct tdft_record *record, uint32_t used, uint32_t id,
                                   uint64_t ticks, size_t size)
{
    uint64_t header = ticks << 32 | size << 16 | id;
    record->at = record->records + used;
    record->end = (uint32_t)(used + size);
    tdft_put(record, &header, sizeof header);
    /* After a death, the header tells a reader how far the unfinished record may have reached. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

TDFT_INLINE bool tdft_record_begin(struct tdft_record *record, const struct tdft_module *module,
                                   unsigned id, size_t argument_size)
{
    struct tdft_lane *lane = tdft_current_lane;
    size_t size = TDFT_RECORD_HEADER_SIZE + argument_size;
    /* Looking at the window now spares a useless reading where the counter is not the clock. */
    if (TDFT_UNLIKELY(!lane || lane->busy || TDFT_ACTIVE(*module, id) != TDFT_TO_MAXIMAL ||
                      size > TDFT_RECORD_LIMIT || !lane->window))
        return false;
    uint64_t now = tdft_counter();
    tdft_lane_set_busy(lane, 1);
    record->lane = lane;
    record->records = lane->records;
    const unsigned char *detour = lane->detour;
    uint32_t used = lane->used;
    uint64_t ticks = now - lane->origin;
    /*
     * A fork in a signal handler zeroes the lane. Reading the limit last keeps the pointers
     * good.
     */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (TDFT_UNLIKELY(used + (uint32_t)size > lane->limit || ticks >= lane->window ||
                      __atomic_load_n(detour, __ATOMIC_RELAXED))) {
        tdft_lane_set_busy(lane, 0);
        return false;
    }
    tdft_record_place(record, used, module->first_id + id, ticks, size);
    return true;
}

TDFT_INLINE void tdft_record_end(struct tdft_record *record)
{
    record->lane->used = record->end;
    /*
     * Pairs with the acquire in chunk_published_size. Death before this store loses only this
     * record.
     */
    __atomic_store_n((uint32_t *)(void *)record->records - 1, record->end, __ATOMIC_RELEASE);
    tdft_lane_set_busy(record->lane, 0);
}

/* Strict C11 does not declare strnlen. Calling it through the GOT saves a jump. */
#if defined(__x86_64__) && !defined(__clang__)
__attribute__((noplt))
#endif
TDFT_API size_t
tdft_strnlen(const char *text, size_t most) __asm__("strnlen") __attribute__((pure));

/* A negative precision means none, as in printf. */
TDFT_INLINE struct tdft_text tdft_measure(const char *bytes, int32_t precision, uint32_t limit)
{
    struct tdft_text text = {bytes, 0, TDFT_TEXT_NULL};
    if (TDFT_UNLIKELY(!bytes))
        return text;
    bool is_bounded = precision >= 0 && (uint32_t)precision <= limit;
    text.size = tdft_strnlen(bytes, is_bounded ? (uint32_t)precision : limit + 1);
    text.tag = (uint16_t)text.size;
    if (TDFT_UNLIKELY(text.size > limit)) {
        text.size = limit;
        text.tag = (uint16_t)(limit | TDFT_TEXT_CUT);
    }
    return text;
}

TDFT_INLINE void tdft_put_bytes(struct tdft_record *record, const char *bytes, size_t size)
{
    /* Two overlapping moves beat a call for the commonest sizes. */
    if (size >= 16 && size <= 32) {
        memcpy(record->at, bytes, 16);
        memcpy(record->at + size - 16, bytes + size - 16, 16);
    } else if (size >= 8 && size < 16) {
        memcpy(record->at, bytes, 8);
        memcpy(record->at + size - 8, bytes + size - 8, 8);
    } else if (size > 0) {
        memcpy(record->at, bytes, size);
    }
    record->at += size;
}

TDFT_INLINE void tdft_put_text(struct tdft_record *record, struct tdft_text text)
{
    tdft_put(record, &text.tag, sizeof text.tag);
    tdft_put_bytes(record, text.bytes, text.size);
}

#ifdef __cplusplus
}
#endif

#endif
