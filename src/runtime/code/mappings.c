#include "runtime/code/mappings.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "layout/packing.h"
#include "runtime/basics/clock.h"
#include "runtime/basics/this_thread.h"
#include "runtime/basics/warn.h"
#include "runtime/code/object_path.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"

enum {
    OBJECT_LIMIT = 4096,
    RECORDS_SIZE = 1 << 20,
    /* Threads' clocks differ by less than this, and swapping two objects takes longer. */
    BACKDATING_NS = 10000
};

/* Readers take no lock. A torn look at a changing entry fails its fingerprint, and they then do. */
struct entry {
    uintptr_t start;
    uintptr_t size; /* 0: unused */
    uint64_t fingerprint;
    bool stays;
    const char *record; /* null if there was no room for one */
};

static struct {
    uint32_t count;
    uint32_t unloads;
    bool is_full;
    struct entry entries[OBJECT_LIMIT];
    size_t records_size;
    char records[RECORDS_SIZE]; /* private copies, for forked children */
} mappings;

static uint64_t fingerprint_of(const struct loaded_object *object)
{
    struct slice id = build_id_of(object);
    /* With no build id, the exact sizes of its segments tell most objects apart. */
    struct slice headers = {(const char *)object->headers,
                            object->header_count * sizeof *object->headers};
    const uint64_t facts[] = {object->start, object->end,
                              block_checksum(id.size > 0 ? id : headers),
                              id.size > 0 ? 0 : LOAD_RELAXED(mappings.unloads)};
    return (uint64_t)block_checksum(BYTES_OF(facts)) << 32 | block_checksum(slice_of(object->name));
}

static bool holds(const struct entry *entry, uintptr_t address)
{
    /* Pairs with the release in mappings_add: events that follow come after the record. */
    uintptr_t size = LOAD_ACQUIRE(entry->size);
    return address - LOAD_RELAXED(entry->start) < size;
}

static struct entry *entry_at(uintptr_t address)
{
    struct entry *latest = &mappings.entries[this_thread.latest_mapping];
    if (holds(latest, address))
        return latest;
    for (uint32_t i = 0, count = LOAD_RELAXED(mappings.count); i < count; i++) {
        if (holds(&mappings.entries[i], address)) {
            this_thread.latest_mapping = (uint16_t)i;
            return &mappings.entries[i];
        }
    }
    return NULL;
}

bool mappings_cover(uintptr_t address)
{
    const struct entry *entry = entry_at(address);
    if (entry && LOAD_RELAXED(entry->stays))
        return true;
    struct loaded_object object;
    if (!find_loaded_object(address, &object))
        return !entry;
    return entry && LOAD_RELAXED(entry->fingerprint) == fingerprint_of(&object);
}

uint64_t mappings_fingerprint(uintptr_t address)
{
    const struct entry *entry = entry_at(address);
    return entry && mappings_cover(address) ? LOAD_RELAXED(entry->fingerprint) : 0;
}

void mappings_distrust(void)
{
    FETCH_ADD(mappings.unloads, 1);
}

/* By the clock that stamps events. */
static int64_t shortly_before_now(void)
{
    struct clock_line line;
    uint64_t ticks = clock_current_line(&line);
    return clock_record_time(&line.record, (uint32_t)ticks) - BACKDATING_NS;
}

/* Says that the object has gone, unless the record of what replaces it will say as much. */
static void retire(struct entry *entry, const struct mapping_record *successor, int64_t time_ns)
{
    struct mapping_record gap = {entry->start, entry->start + entry->size, .since_ns = time_ns - 1};
    if (entry->record && (!successor || successor->start > gap.start || successor->end < gap.end))
        metadata_append(&(struct record_draft){
            .id = RECORD_MAPPING, .fixed = BYTES_OF(gap), .strings = {"", ""}});
    STORE_RELAXED(entry->size, 0);
}

static struct slice payload_of(const char *record)
{
    struct record_header header;
    memcpy(&header, record, sizeof header);
    return (struct slice){record + sizeof header, header.size - sizeof header};
}

/* An object with no build id was doubted, and its file turns out to be the same. */
static bool is_unchanged(const struct entry *entry, const struct mapping_record *now)
{
    struct mapping_record earlier;
    if (!entry || !entry->record || now->file.size == 0)
        return false;
    memcpy(&earlier, payload_of(entry->record).data, sizeof earlier);
    earlier.since_ns = now->since_ns;
    return memcmp(&earlier, now, sizeof earlier) == 0;
}

static const char *store(const struct record_draft *draft)
{
    size_t share = recorder.backing.ring.size / 8;
    size_t end = mappings.records_size + draft_size(draft);
    if (end > share || end > RECORDS_SIZE || !metadata_append(draft)) {
        if (!mappings.is_full)
            warn("too many libraries have been loaded; code in later ones gets no names", NULL);
        mappings.is_full = true;
        return NULL;
    }
    char *record = mappings.records + mappings.records_size;
    draft_write(draft, record);
    mappings.records_size = end;
    return record;
}

/* Retires all that the new mapping overlaps, and gives an unused entry if there is one. */
static struct entry *make_way(const struct mapping_record *mapping, bool is_recorded)
{
    struct entry *unused = NULL;
    for (uint32_t i = 0; i < mappings.count; i++) {
        struct entry *entry = &mappings.entries[i];
        if (entry->size > 0 && entry->start < mapping->end &&
            mapping->start < entry->start + entry->size)
            retire(entry, is_recorded ? mapping : NULL, mapping->since_ns);
        unused = entry->size == 0 ? entry : unused;
    }
    if (unused || mappings.count == OBJECT_LIMIT)
        return unused;
    return &mappings.entries[FETCH_ADD(mappings.count, 1)];
}

void mappings_add(uintptr_t address)
{
    INVARIANT(holds_recorder_lock());
    struct loaded_object object;
    struct entry *entry = entry_at(address);
    if (mappings_cover(address))
        return;
    if (!find_loaded_object(address, &object)) {
        if (entry)
            retire(entry, NULL, shortly_before_now());
        return;
    }
    char build_id[BUILD_ID_TEXT_SIZE];
    spell_build_id(build_id_of(&object), build_id);
    struct mapping_record fixed = {object.start, object.end, object.map->l_addr,
                                   .since_ns = shortly_before_now()};
    const char *path = object_path(&object, !*build_id, &fixed.file);
    if (is_unchanged(entry, &fixed)) {
        STORE_RELAXED(entry->fingerprint, fingerprint_of(&object));
        return;
    }
    const char *record = NULL;
    if (mappings.count < OBJECT_LIMIT)
        record = store(&(struct record_draft){
            .id = RECORD_MAPPING, .fixed = BYTES_OF(fixed), .strings = {path, build_id}});
    entry = make_way(&fixed, record != NULL);
    if (!entry)
        return;
    entry->record = record;
    STORE_RELAXED(entry->start, object.start);
    STORE_RELAXED(entry->fingerprint, fingerprint_of(&object));
    STORE_RELAXED(entry->stays, stays_loaded(&object));
    STORE_RELEASE(entry->size, object.end - object.start);
}

void mappings_publish(void)
{
    INVARIANT(holds_recorder_lock());
    for (uint32_t i = 0; i < mappings.count; i++) {
        const struct entry *entry = &mappings.entries[i];
        if (entry->size > 0 && entry->record)
            metadata_append(
                &(struct record_draft){.id = RECORD_MAPPING, .bytes = payload_of(entry->record)});
    }
}
