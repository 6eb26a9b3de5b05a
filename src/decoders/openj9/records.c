#include "decoders/openj9/records.h"

#include "decoders/decoder.h"

bool trc_read_record(const struct trc_process *owner, struct record_place place,
                     struct trc_record *record)
{
    const struct trc_header *header = &owner->header;
    bool big_endian = header->big_endian;
    uint8_t bytes[TRC_RECORD_HEADER_SIZE + sizeof record->name] = {0};
    record->input = owner->files.items[place.file].input;
    record->offset =
        owner->files.items[place.file].header_size + (uint64_t)place.number * header->record_size;
    uint64_t available = record->input->size - record->offset;
    record->size = (uint32_t)(available < header->record_size ? available : header->record_size);
    if (record->size < TRC_RECORD_HEADER_SIZE)
        return false;
    if (!input_read_all(record->input, record->offset, bytes,
                        record->size < sizeof bytes ? record->size : sizeof bytes)) {
        note_damage(owner->process, record->input, record->offset, "a record cannot be read");
        return false;
    }
    record->last_ticks = load64(bytes + TRC_LAST_TICKS_AT, big_endian);
    record->write_ticks = load64(bytes + TRC_WRITE_TICKS_AT, big_endian);
    record->write_ms = load64(bytes + TRC_WRITE_MS_AT, big_endian);
    record->thread = load64(bytes + TRC_THREAD_IDS_AT, big_endian);
    record->lacks_start = owner->files.items[place.file].is_from_memory &&
                          load64(bytes + TRC_LACKS_START_AT, big_endian) != 0;
    record->first = load32(bytes + TRC_FIRST_ENTRY_AT, big_endian);
    record->end = load32(bytes + TRC_LAST_BYTE_AT, big_endian) + 1;
    if (record->end == header->record_size + 1)
        record->end--;
    memcpy(record->name, bytes + TRC_RECORD_HEADER_SIZE, sizeof record->name);
    if (record->first < TRC_RECORD_HEADER_SIZE || record->first >= record->size)
        return false;
    if (record->first - TRC_RECORD_HEADER_SIZE < sizeof record->name)
        record->name[record->first - TRC_RECORD_HEADER_SIZE] = '\0';
    return record->end == 0 || (record->end > record->first && record->end <= header->record_size);
}
