#include "unwind/frame_table.h"

#include "loader/loaded_object.h"
#include "unwind/dwarf_codes.h"

/* .eh_frame_hdr, in the one form that linkers write. Offsets are from its start. */
struct frame_index {
    uint8_t version;
    uint8_t section_encoding;
    uint8_t count_encoding;
    uint8_t entry_encoding;
    int32_t section;
    uint32_t count;
    struct {
        int32_t code;
        int32_t description;
    } entries[];
};

static bool is_searchable(const struct frame_index *index)
{
    return index && index->version == 1 &&
           index->section_encoding == (DW_EH_PE_pcrel | DW_EH_PE_sdata4) &&
           index->count_encoding == DW_EH_PE_udata4 &&
           index->entry_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4);
}

/* The FDE of the last function that starts at or before the address. */
static const uint8_t *search(const struct frame_index *index, uintptr_t address)
{
    intptr_t offset = (intptr_t)(address - (uintptr_t)index);
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->entries[middle].code <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? (const uint8_t *)index + index->entries[low - 1].description : NULL;
}

static struct dwarf_bytes record_at(const uint8_t *start)
{
    struct dwarf_bytes bytes = {start, start + sizeof(uint32_t), false};
    uint64_t size = take_unsigned(&bytes, sizeof(uint32_t));
    bytes.is_bad = size == DWARF3_LENGTH_64_BIT;
    bytes.end += bytes.is_bad ? 0 : size;
    return bytes;
}

static bool read_augmentation(const char *letters, struct dwarf_bytes data,
                              struct frame_description *description)
{
    for (; *letters; letters++) {
        if (*letters == 'R')
            description->pointer_encoding = (unsigned)take_unsigned(&data, 1);
        else if (*letters == 'P')
            take_pointer(&data, (unsigned)take_unsigned(&data, 1));
        else if (*letters == 'L')
            take_unsigned(&data, 1);
        else if (*letters == 'S')
            description->is_signal_frame = true;
    }
    return !data.is_bad;
}

static bool read_common_part(struct dwarf_bytes bytes, struct frame_description *description)
{
    if (take_unsigned(&bytes, sizeof(uint32_t)) != 0)
        return false;
    uint64_t version = take_unsigned(&bytes, 1);
    const char *letters = (const char *)bytes.at;
    while (take_unsigned(&bytes, 1) != 0)
        continue;
    description->code_alignment = take_uleb(&bytes);
    description->data_alignment = take_sleb(&bytes);
    description->return_register = version == 1 ? take_unsigned(&bytes, 1) : take_uleb(&bytes);
    if (bytes.is_bad || (version != 1 && version != 3) || (*letters && *letters != 'z'))
        return false;
    description->has_augmentation = *letters == 'z';
    if (description->has_augmentation &&
        !read_augmentation(letters + 1, take_block(&bytes), description))
        return false;
    description->common_instructions = bytes;
    return true;
}

bool find_frame_description(uintptr_t address, struct frame_description *description)
{
    struct object_place object;
    if (!find_object_place(address, &object) || !is_searchable(object.frame_index))
        return false;
    const uint8_t *record = search(object.frame_index, address);
    if (!record)
        return false;
    struct dwarf_bytes bytes = record_at(record);
    const uint8_t *common_part = bytes.at;
    common_part -= take_unsigned(&bytes, sizeof(uint32_t));
    *description = (struct frame_description){0};
    if (bytes.is_bad || !read_common_part(record_at(common_part), description))
        return false;
    description->start = take_pointer(&bytes, description->pointer_encoding);
    uintptr_t size =
        take_pointer(&bytes, description->pointer_encoding & ~(unsigned)DW_EH_PE_pcrel);
    if (description->has_augmentation)
        take_block(&bytes);
    description->instructions = bytes;
    return !bytes.is_bad && address - description->start < size;
}
