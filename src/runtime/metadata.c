#include "runtime/metadata.h"

#include "base/atomic.h"
#include "base/io.h"
#include "runtime/recorder.h"

#include <errno.h>
#include <sys/utsname.h>

enum {
    FIRST_CHUNK_UNITS = 4
};

static claim_t chunk;
static uint32_t used;
static uint32_t total_units;

void metadata_reset(void)
{
    chunk = NO_CLAIM;
    total_units = 0;
}

static bool open_chunk(size_t size, bool is_essential)
{
    /* Events matter more than their templates, which a reader can get from --defs. */
    uint32_t allowance = recorder.backing.ring.unit_count / (is_essential ? 2 : 3);
    uint32_t least = pool_units_for(size);
    uint32_t wanted = FIRST_CHUNK_UNITS + total_units / 4;
    if (total_units + least > allowance)
        return false;
    claim_t claim =
        pool_take(POOL_ORDINARY, least, wanted < UNITS_PER_SLAB ? wanted : UNITS_PER_SLAB);
    if (claim == NO_CLAIM)
        return false;
    memset(pool_chunk(claim), 0, offsetof(struct chunk_header, drained));
    pool_publish(claim, BLOCK_METADATA);
    chunk = claim;
    used = 0;
    total_units += claim_count(claim);
    return true;
}

void *metadata_append(const struct record_draft *draft)
{
    size_t size = draft_size(draft);
    if (size > UINT16_MAX)
        return NULL;
    if ((chunk == NO_CLAIM || used + size > pool_capacity(chunk)) &&
        !open_chunk(size, draft->id != RECORD_TRACEPOINT))
        return NULL;
    struct chunk_header *header = pool_chunk(chunk);
    char *record = (char *)(header + 1) + used;
    draft_write(draft, record);
    used += (uint32_t)size;
    /* Pairs with the acquire in chunk_published_size. */
    STORE_RELEASE(header->end, used);
    return record + sizeof(struct record_header);
}

void metadata_property(const char *key, const char *value)
{
    metadata_append(&(struct record_draft){.id = RECORD_PROPERTY, .strings = {key, value}});
}

void metadata_describe_process(void)
{
    struct utsname system;
    if (uname(&system) == 0)
        metadata_property("host", system.nodename);
    metadata_property("program", program_invocation_short_name);
    char command[512];
    ssize_t size = read_small_file("/proc/self/cmdline", command, sizeof command);
    if (size <= 0)
        return;
    for (ssize_t i = 0; i < size; i++)
        command[i] = command[i] ? command[i] : ' ';
    command[size - 1] = '\0';
    metadata_property("command", command);
}
