/*
 * What lets a reader tell a ring's own pages from lost or misplaced ones. A checksum of every byte
 * would slow recording down, so these touch only a few words of each page.
 */
#ifndef TDFT_LAYOUT_SEALS_H
#define TDFT_LAYOUT_SEALS_H

#include "layout/records.h"

enum {
    RING_PAGE_SIZE = 4096, /* counted from the segment's start, whatever the machine's pages are */
    PAGE_MARK_SIZE = sizeof(uint64_t)
};

/* How a chunk lies across pages. Offsets count from its header. */
struct chunk_pages {
    size_t place; /* in the segment */
    size_t size;
};

/* The end of the page that holds `offset`, or of the chunk if that is sooner. */
static inline size_t page_end(struct chunk_pages pages, size_t offset)
{
    size_t end = offset + RING_PAGE_SIZE - (pages.place + offset) % RING_PAGE_SIZE;
    return end < pages.size ? end : pages.size;
}

/* The word before the page's `end`, until records reach it. It is never 0. */
static inline uint64_t page_mark(uint64_t serial, size_t end)
{
    return (serial << 32 | end | 1) * 0x9e3779b97f4a7c15;
}

/* For a new chunk that has its serial number. */
void chunk_mark_pages(struct chunk_header *chunk, struct chunk_pages pages);

/* For a full chunk: a checksum of its header and of a sample of each page. It is never 0. */
uint32_t chunk_seal(const void *chunk, struct chunk_pages pages, size_t records_size);

/* What a ring's metadata record has for ticks. */
uint32_t metadata_checksum(const struct record *record);

#endif
