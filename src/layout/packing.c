/*
 * Whether a string has changed cannot be predicted, and a wrong guess costs more than a whole
 * record. So optional fields are always stored or loaded, and only the step past them varies.
 */
#include "layout/packing.h"

#include "base/inlining.h"
#include "layout/changes.h"

/* A packed record's first byte. Its fields follow in this order. */
enum form {
    FORM_HAS_ID = 1,
    FORM_TICKS_SHIFT = 4,  /* two bits: how many bytes the ticks take, less one */
    FORM_SIZE_SHIFT = 2,   /* two bits: how many the size takes */
    FORM_HAS_DISTANCE = 2, /* also the size of that field */
};

enum {
    TAIL_SIZE = WORD_PAIR,
    SMALLEST_WITH_TAIL = TAIL_SIZE + 1,
    HEADER_SIZE = sizeof(struct record_header)
};

/* All ones or all zeros. Compilers turn a ?: into a branch. */
static inline size_t mask_if(bool condition)
{
    return 0 - (size_t)condition;
}

static inline size_t blend(size_t mask, size_t if_set, size_t if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

/*
 * How far back a payload lies that seems to end with the same bytes, or 0. This finds strings again
 * without knowing the templates. A wrong answer only packs less well.
 */
static inline size_t find_like_tail(uint32_t *tails, struct payload now, size_t offset)
{
    if (now.size < SMALLEST_WITH_TAIL)
        return 0;
    const uint8_t *tail = now.bytes + now.size - TAIL_SIZE;
    uint64_t hash = (load64(tail, false) * 3 + load64(tail + WORD, false)) * 0x9e3779b97f4a7c15;
    uint32_t *known = &tails[hash >> (64 - PACKING_TAIL_BITS)];
    /* With more of the hash in the upper half, that of another tail is too far away. */
    uint32_t own = ((uint32_t)(hash >> 21) & 0xffff0000) + (uint32_t)offset;
    uint32_t distance = own - *known;
    *known = own;
    bool is_usable =
        (distance >= HEADER_SIZE + now.size) & (distance <= (uint16_t)(offset - HEADER_SIZE));
    return distance & mask_if(is_usable);
}

static inline uint8_t *put_field(uint8_t *out, size_t value, size_t size)
{
    memcpy(out, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
    return out + size;
}

static inline uint32_t take_field(const uint8_t **at, size_t size)
{
    static const uint32_t masks[] = {0, 0xff, 0xffff, 0xffffff, 0xffffffff};
    uint32_t value = load32(*at, false) & masks[size];
    *at += size;
    return value;
}

/* Each starts as an empty payload after the first header. No note is expected. */
static void clear_slots(struct packing_slot *slots)
{
    for (size_t i = 0; i < PACKING_SLOTS; i++)
        slots[i] = (struct packing_slot){HEADER_SIZE, 0, FIRST_TRACEPOINT_ID};
}

ALWAYS_INLINE uint8_t *pack_with(put_changes_fn *put, struct packing_tables *tables,
                                 struct slice *rest, size_t enough, uint8_t *out,
                                 struct packing_summary *summary)
{
    clear_slots(tables->slots);
    memset(tables->tails, 0, sizeof tables->tails);
    *summary = (struct packing_summary){0};
    const uint8_t *start = (const uint8_t *)rest->data;
    size_t all = rest->size;
    size_t header_limit = all < HEADER_SIZE ? 0 : all - HEADER_SIZE + 1;
    enough = enough < header_limit ? enough : header_limit;
    struct packing_slot *slot = &tables->slots[0];
    uint32_t ticks = 0;
    size_t done = 0;
    while (done < enough) {
        struct record_header header;
        memcpy(&header, start + done, sizeof header);
        size_t offset = done + HEADER_SIZE;
        struct payload now = {start + offset, (size_t)header.size - HEADER_SIZE};
        if (now.size > all - offset)
            break;
        done = offset + now.size;

        uint8_t *form_at = out++;
        size_t form = 0;
        if (header.id != slot->next_id) {
            form = FORM_HAS_ID;
            out = put_field(out, header.id, sizeof header.id);
            slot->next_id = header.id;
            summary->has_notes |= header.id < FIRST_TRACEPOINT_ID;
        }
        slot = &tables->slots[header.id % PACKING_SLOTS];
        struct packing_slot last = *slot;
        slot->offset = (uint32_t)offset;
        slot->size = (uint16_t)now.size;

        uint32_t step = header.ticks - ticks;
        if (header.ticks < ticks && ticks > summary->highest_ticks)
            summary->highest_ticks = ticks;
        ticks = header.ticks;
        size_t more_bytes = (unsigned)(31 ^ __builtin_clz(step | 1)) / 8;
        form += more_bytes << FORM_TICKS_SHIFT;
        out = put_field(out, step, 1 + more_bytes);

        size_t size_bytes = now.size > UINT8_MAX ? 2 : now.size != last.size;
        form += size_bytes << FORM_SIZE_SHIFT;
        out = put_field(out, now.size, size_bytes);

        size_t distance = find_like_tail(tables->tails, now, offset);
        size_t is_far = mask_if(distance != 0) & mask_if(offset - distance != last.offset);
        *form_at = (uint8_t)(form + (is_far & FORM_HAS_DISTANCE));
        out = put_field(out, distance, is_far & FORM_HAS_DISTANCE);
        out = put(out, now,
                  (struct payload){start + blend(is_far, offset - distance, last.offset),
                                   blend(is_far, now.size, last.size)});
    }
    summary->highest_ticks = ticks > summary->highest_ticks ? ticks : summary->highest_ticks;
    *rest = slice_skip(*rest, done);
    return out;
}

ALWAYS_INLINE bool unpack_with(take_changes_fn *take, struct slice packed, uint8_t *records,
                               size_t size)
{
    struct packing_slot slots[PACKING_SLOTS];
    clear_slots(slots);
    struct packing_slot *slot = &slots[0];
    const uint8_t *at = (const uint8_t *)packed.data;
    const uint8_t *end = at + packed.size;
    uint32_t ticks = 0;
    size_t done = 0;
    while (at < end) {
        size_t form = *at++;
        if (form & FORM_HAS_ID)
            slot->next_id = (uint16_t)take_field(&at, sizeof slot->next_id);
        uint16_t id = slot->next_id;
        slot = &slots[id % PACKING_SLOTS];
        ticks += take_field(&at, 1 + (form >> FORM_TICKS_SHIFT & 3));
        size_t size_bytes = form >> FORM_SIZE_SHIFT & 3;
        size_t payload_size = take_field(&at, size_bytes) | (slot->size & mask_if(!size_bytes));
        size_t distance = take_field(&at, form & FORM_HAS_DISTANCE);

        size_t record_size = HEADER_SIZE + payload_size;
        size_t offset = done + HEADER_SIZE;
        if (record_size > size - done || record_size > UINT16_MAX || distance > done ||
            distance - 1 < record_size - 1)
            return false;
        size_t is_far = mask_if(distance != 0);
        at = take(at, end, records + offset, payload_size,
                  (struct payload){records + blend(is_far, offset - distance, slot->offset),
                                   blend(is_far, payload_size, slot->size)});
        if (!at)
            return false;
        uint64_t header = id | record_size << 16 | (uint64_t)ticks << 32;
        memcpy(records + done, &header, sizeof header);
        slot->offset = (uint32_t)offset;
        slot->size = (uint16_t)payload_size;
        done += record_size;
    }
    return at == end && done == size;
}

uint8_t *pack_records_plainly(struct packing_tables *tables, struct slice *rest, size_t enough,
                              uint8_t *out, struct packing_summary *summary)
{
    return pack_with(put_changes, tables, rest, enough, out, summary);
}

bool unpack_records_plainly(struct slice packed, uint8_t *records, size_t size)
{
    return unpack_with(take_changes, packed, records, size);
}

#ifdef USES_WIDE_VECTORS
USES_WIDE_VECTORS static uint8_t *pack_wide(struct packing_tables *tables, struct slice *rest,
                                            size_t enough, uint8_t *out,
                                            struct packing_summary *summary)
{
    return pack_with(put_changes_wide, tables, rest, enough, out, summary);
}

USES_WIDE_VECTORS static bool unpack_wide(struct slice packed, uint8_t *records, size_t size)
{
    return unpack_with(take_changes_wide, packed, records, size);
}
#endif

uint8_t *pack_records(struct packing_tables *tables, struct slice *rest, size_t enough,
                      uint8_t *out, struct packing_summary *summary)
{
#ifdef USES_WIDE_VECTORS
    if (has_wide_vectors())
        return pack_wide(tables, rest, enough, out, summary);
#endif
    return pack_records_plainly(tables, rest, enough, out, summary);
}

bool unpack_records(struct slice packed, uint8_t *records, size_t size)
{
#ifdef USES_WIDE_VECTORS
    if (has_wide_vectors())
        return unpack_wide(packed, records, size);
#endif
    return unpack_records_plainly(packed, records, size);
}

uint32_t block_checksum(struct slice bytes)
{
    /* Four lanes, so that the multiplications overlap. */
    uint64_t lanes[4] = {1, 2, 3, 4};
    uint64_t sum = bytes.size;
    for (; bytes.size >= sizeof lanes; bytes = slice_skip(bytes, sizeof lanes)) {
        for (size_t i = 0; i < COUNT_OF(lanes); i++)
            lanes[i] = checksum_stir(lanes[i], load64(bytes.data + i * WORD, false));
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        sum = checksum_stir(sum, lanes[i]);
    for (size_t i = 0; i < bytes.size; i++)
        sum = checksum_stir(sum, (uint8_t)bytes.data[i]);
    return (uint32_t)sum;
}
