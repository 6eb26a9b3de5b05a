#include "process_memory/address_space.h"

#include "base/bytes.h"

#include <elf.h>

bool space_read_all(struct address_space *space, uint64_t address, void *bytes, size_t size)
{
    return space->read(space, address, bytes, size) == size;
}

static size_t size_of_text(struct slice bytes)
{
    size_t size = 0;
    while (size < bytes.size && (uint8_t)bytes.data[size] >= '\t')
        size++;
    return size;
}

bool space_read_text(struct address_space *space, uint64_t address, size_t limit, struct sink *out)
{
    size_t start = sink_size(out);
    char block[1024];
    for (size_t done = 0; address != 0 && done < limit; done += sizeof block) {
        size_t got = space->read(space, address + done, block, sizeof block);
        size_t size = size_of_text((struct slice){block, got});
        sink_bytes(out, block, size);
        if (size < got && block[size] == '\0')
            return true;
        if (size < sizeof block)
            break;
    }
    sink_rewind(out, start);
    return false;
}

bool space_take_elf_header(struct address_space *space, struct slice start)
{
    if (start.size < sizeof(Elf64_Ehdr) || memcmp(start.data, ELFMAG, SELFMAG) != 0)
        return false;
    space->pointer_size = start.data[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    space->big_endian = start.data[EI_DATA] == ELFDATA2MSB;
    space->machine = load16(start.data + offsetof(Elf64_Ehdr, e_machine), space->big_endian);
    return true;
}
