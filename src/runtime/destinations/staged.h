/*
 * The arguments of an everyday event, laid out in one pass before any lane is taken. The bytes are
 * those that encode.h gives, which takes whatever this declines.
 */
#ifndef TDFT_RUNTIME_DESTINATIONS_STAGED_H
#define TDFT_RUNTIME_DESTINATIONS_STAGED_H

#include "base/slice.h"
#include "runtime/destinations/encode.h"

#include <tdftrace/short_text.h>

enum {
    STAGED_LIMIT = 320,
    /* An argument may start anywhere below the limit, and a short one is not checked again. */
    STAGE_SIZE = STAGED_LIMIT + sizeof(uint16_t) + TDFT_SHORT_TEXT_LIMIT
};

TDFT_INLINE unsigned char *stage_number(unsigned char *at, uint64_t value, size_t size)
{
    memcpy(at, &value, sizeof value);
    return at + size;
}

/* Returns the string's end, or `limit` if it would reach that. */
__attribute__((noinline, unused)) static unsigned char *
stage_any_text(unsigned char *at, unsigned char *limit, const char *bytes, int32_t precision,
               const struct tdft_module *module)
{
    /* The agent puts the JVM's own words for a null string in its place. */
    if (!bytes && (module->flags & MODULE_OF_JVM))
        return limit;
    struct tdft_text text = text_measure(bytes, precision, module->text_limit, keeps_nuls(module));
    if (sizeof text.tag + text.size >= (size_t)(limit - at))
        return limit;
    struct tdft_record cursor = {0};
    cursor.at = at;
    tdft_put_text(&cursor, text);
    return cursor.at;
}

TDFT_INLINE unsigned char *stage_text(unsigned char *at, unsigned char *limit, const char *bytes,
                                      int32_t precision, const struct tdft_module *module)
{
    size_t size = (size_t)precision;
    bool is_short = precision > 0 && keeps_nuls(module)
                        ? size < TDFT_SHORT_TEXT_LIMIT && tdft_can_scan(bytes)
                        : tdft_measure_short(bytes, precision, &size);
    if (TDFT_UNLIKELY(!is_short))
        return stage_any_text(at, limit, bytes, precision, module);
    struct tdft_record cursor = {.at = at};
    tdft_put_short_text(&cursor, bytes, size);
    return cursor.at;
}

/* The rest of a record. `staged` starts a whole stage. */
TDFT_INLINE void put_staged(struct tdft_record *record, struct slice staged)
{
    const size_t piece = TDFT_SHORT_TEXT_LIMIT;
    if (TDFT_UNLIKELY(staged.size >= piece)) {
        /* Left to itself, GCC would use `rep movs`, which is slow to start. */
        for (size_t done = 0; done + piece < staged.size; done += piece)
            memcpy(record->at + done, staged.data + done, piece);
        memcpy(record->at + staged.size - piece, staged.data + staged.size - piece, piece);
    } else if (!TDFT_UNLIKELY(!tdft_last_scan_offset)) {
        tdft_put_short_bytes(record, staged.data, staged.size);
    } else if (staged.size >= piece / 2) {
        memcpy(record->at, staged.data, piece / 2);
        memcpy(record->at + staged.size - piece / 2, staged.data + staged.size - piece / 2,
               piece / 2);
    } else {
        tdft_put_bytes(record, staged.data, staged.size);
    }
}

#endif
