/* How the pieces of a trace begin, among all the other bytes of a process. */
#ifndef TDFT_PROCESS_MEMORY_SIGNS_H
#define TDFT_PROCESS_MEMORY_SIGNS_H

#include "process_memory/address_space.h"

enum {
    SIGN_SIZE = 32,
    ENGINE_SIZE_LIMIT = 4096,
    SMALLEST_RECORD = 1000,
    LARGEST_RECORD = 64 << 20,
    /* What a buffer has before its record. */
    SMALLEST_BUFFER_HEAD = 64,
    LARGEST_BUFFER_HEAD = 256,
    JVM_TEXT_LIMIT = 1 << 20,
};

enum sign_kind {
    SIGN_NONE,
    SIGN_ENGINE, /* UTGD, the global block of OpenJ9's trace engine */
    SIGN_BUFFER, /* UTTB */
    SIGN_OPTION, /* UTCF */
    SIGN_TEXT,   /* perhaps a JVM's service string or start-up options, which have no tag */
    SIGN_RING,   /* our own recorder */
};

struct sign {
    enum sign_kind kind;
    uint64_t address;
    uint64_t size; /* of what it begins, by its own word; 0 for a text */
};

/*
 * The first sign from `*at` on, which then moves past its start. `bytes` lie at `address`, and
 * only places that have SIGN_SIZE of them are looked at.
 */
struct sign next_sign(const struct address_space *space, struct slice bytes, uint64_t address,
                      size_t *at);

struct sign sign_at(struct address_space *space, uint64_t address);

typedef VECTOR(struct sign) sign_list;

/* A zeroed one has searched nothing. */
struct search {
    sign_list engines;
    sign_list buffers;
    sign_list rings;
};

enum region_class {
    SMALL_REGIONS, /* as large as one of malloc's arenas, at most */
    LARGE_REGIONS  /* such as the Java heap */
};

/* Stops once it has read `limit` bytes. */
void search_regions(struct search *search, struct address_space *space, enum region_class class,
                    uint64_t limit);
void search_free(struct search *search);

#endif
