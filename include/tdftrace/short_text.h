/*
 * Measures and copies a short string with no call and no branch on its length, which real strings
 * make unpredictable. Only generated writers and the library use this, and each has a plain path
 * for whatever it declines.
 */
#ifndef TDFT_SHORT_TEXT_H
#define TDFT_SHORT_TEXT_H

#include <tdftrace/generated.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TDFT_SHORT_TEXT_LIMIT = 64,
    TDFT_SMALLEST_PAGE = 4096
};

/* The last offset in a page at which a string may be scanned. 0 if the CPU lacks AVX-512. */
TDFT_API extern uint32_t tdft_last_scan_offset;

/* A sanitizer has to see the program's strings being read. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TDFT_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define TDFT_SANITIZED
#endif
#endif

#if defined(__x86_64__) && defined(__LP64__) && !defined(TDFT_SANITIZED) &&                        \
    (__GNUC__ >= 8 || (defined(__clang__) && __clang_major__ >= 14))

/*
 * Intrinsics would need AVX-512 for the whole writer, so this is assembly. It keeps to 256 bits,
 * which slow no CPU down, and to registers that need no vzeroupper. A compiler refuses to hear of
 * those unless it uses them itself. So a function that scans must stay a real call, across which
 * the ABI preserves none of them.
 */
#ifdef __clang__
#define TDFT_SCANS __attribute__((noinline))
#else
#define TDFT_SCANS __attribute__((noipa))
#endif
#ifdef __AVX512F__
#define TDFT_SCAN_CLOBBERS "cc", "memory", "xmm16", "xmm17", "k1", "k2"
#else
#define TDFT_SCAN_CLOBBERS "cc", "memory"
#endif
/* With %V for the operands, this also holds under -masm=intel. */
#define TDFT_ATT_SYNTAX(code) "{|.att_syntax\n}" code "{|\n.intel_syntax noprefix}"

/* The 64 bytes must lie in one page. Taking 1 off turns a null pointer away too. */
TDFT_INLINE bool tdft_can_scan(const char *bytes)
{
    return (uint32_t)((uintptr_t)bytes - 1) % TDFT_SMALLEST_PAGE < tdft_last_scan_offset;
}

/* The string's size, or TDFT_SHORT_TEXT_LIMIT if it is not short. */
TDFT_INLINE size_t tdft_scan(const char *bytes)
{
    size_t size;
    __asm__ __volatile__(TDFT_ATT_SYNTAX("vpxord %%xmm16, %%xmm16, %%xmm16\n"
                                         "vpcmpeqb (%%%V1), %%ymm16, %%k1\n"
                                         "vpcmpeqb 32(%%%V1), %%ymm16, %%k2\n"
                                         "kunpckdq %%k1, %%k2, %%k1\n"
                                         "kmovq %%k1, %%%V0\n"
                                         "tzcnt %%%V0, %%%V0")
                         : "=r"(size)
                         : "r"(bytes)
                         : TDFT_SCAN_CLOBBERS);
    return size;
}

/* For a string that tdft_scan has found short. No byte after it is stored. */
TDFT_INLINE void tdft_put_short_bytes(struct tdft_record *record, const char *bytes, size_t size)
{
    uint64_t mask;
    __asm__ __volatile__(TDFT_ATT_SYNTAX("bzhi %%%V2, %%%V1, %%%V0")
                         : "=r"(mask)
                         : "r"(UINT64_MAX), "r"(size)
                         : "cc");
    __asm__ __volatile__(TDFT_ATT_SYNTAX("kmovq %%%V2, %%k1\n"
                                         "kmovq %%%V3, %%k2\n"
                                         "vmovdqu8 (%%%V1), %%ymm16\n"
                                         "vmovdqu8 32(%%%V1), %%ymm17\n"
                                         "vmovdqu8 %%ymm16, (%%%V0)%{%%k1%}\n"
                                         "vmovdqu8 %%ymm17, 32(%%%V0)%{%%k2%}")
                         :
                         : "r"(record->at), "r"(bytes), "r"(mask), "r"(mask >> 32)
                         : TDFT_SCAN_CLOBBERS);
    record->at += size;
}

#else

#define TDFT_SCANS

TDFT_INLINE bool tdft_can_scan(const char *bytes)
{
    (void)bytes;
    return false;
}

TDFT_INLINE size_t tdft_scan(const char *bytes)
{
    (void)bytes;
    return TDFT_SHORT_TEXT_LIMIT;
}

TDFT_INLINE void tdft_put_short_bytes(struct tdft_record *record, const char *bytes, size_t size)
{
    tdft_put(record, bytes, size);
}

#endif

/* A negative precision means none. With one of 0, the pointer need not lead anywhere. */
TDFT_INLINE bool tdft_measure_short(const char *bytes, int32_t precision, size_t *size)
{
    if (TDFT_UNLIKELY(precision == 0 || !tdft_can_scan(bytes)))
        return false;
    *size = tdft_scan(bytes);
    if (precision > 0 && *size > (size_t)precision)
        *size = (size_t)precision;
    return !TDFT_UNLIKELY(*size >= TDFT_SHORT_TEXT_LIMIT);
}

TDFT_INLINE void tdft_put_short_text(struct tdft_record *record, const char *bytes, size_t size)
{
    uint16_t tag = (uint16_t)size;
    tdft_put(record, &tag, sizeof tag);
    tdft_put_short_bytes(record, bytes, size);
}

/*
 * A writer's view of any string, in one register. Below TDFT_SHORT_TEXT_LIMIT it is the size of a
 * short one. Else it has the size in its low half, and the tag and a set bit in its high half.
 */
typedef uint64_t tdft_extent;

__attribute__((noinline, unused)) static tdft_extent
tdft_plain_extent(const char *bytes, int32_t precision, const struct tdft_module *module)
{
    struct tdft_text text = tdft_measure(bytes, precision, module->text_limit);
    return text.size | (uint64_t)text.tag << 32 | UINT64_C(1) << 48;
}

__attribute__((noinline, unused)) static unsigned char *
tdft_put_plainly(unsigned char *at, const char *bytes, tdft_extent extent)
{
    struct tdft_record record = {NULL, NULL, NULL, 0};
    record.at = at;
    struct tdft_text text = {bytes, (uint32_t)extent, (uint16_t)(extent >> 32)};
    tdft_put_text(&record, text);
    return record.at;
}

TDFT_INLINE tdft_extent tdft_extent_of(const char *bytes, int32_t precision,
                                       const struct tdft_module *module)
{
    size_t size;
    return tdft_measure_short(bytes, precision, &size)
               ? size
               : tdft_plain_extent(bytes, precision, module);
}

TDFT_INLINE void tdft_put_extent(struct tdft_record *record, const char *bytes, tdft_extent extent)
{
    if (TDFT_UNLIKELY(extent >= TDFT_SHORT_TEXT_LIMIT))
        record->at = tdft_put_plainly(record->at, bytes, extent);
    else
        tdft_put_short_text(record, bytes, (size_t)extent);
}

#ifdef __cplusplus
}
#endif

#endif
