#include "decoders/openj9/writing.h"

void trc_store_integer(char *place, uint64_t value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        place[i] = (char)(value >> 8 * (big_endian ? size - 1 - i : i));
}

void trc_put_integer(struct sink *out, uint64_t value, size_t size, bool big_endian)
{
    trc_store_integer(sink_reserve(out), value, size, big_endian);
    out->at += size;
}

static void put_words(struct sink *out, const struct trc_header *header, const uint64_t words[],
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        trc_put_integer(out, words[i], 4, header->big_endian);
}

static void put_tag(struct sink *out, const struct trc_header *header, const char *name,
                    size_t size)
{
    const uint64_t words[] = {size, TRC_VERSION, 0};
    sink_bytes(out, name, 4);
    put_words(out, header, words, COUNT_OF(words));
}

static void put_clock_part(struct sink *out, const struct trc_header *header)
{
    const uint64_t mode[] = {header->is_external, header->generations, header->pointer_size, 0};
    put_tag(out, header, "UTTS", 48);
    trc_put_integer(out, header->start_ticks, 8, header->big_endian);
    trc_put_integer(out, header->start_ms, 8, header->big_endian);
    put_words(out, header, mode, COUNT_OF(mode));
}

static void put_text_part(struct sink *out, const struct trc_header *header, const char *name,
                          struct slice text, bool splits_lines)
{
    size_t size = (TRC_TAG_SIZE + text.size + 4) / 4 * 4;
    put_tag(out, header, name, size);
    for (size_t i = 0; i < size - TRC_TAG_SIZE; i++)
        sink_char(out,
                  i >= text.size || (splits_lines && text.data[i] == '\n') ? '\0' : text.data[i]);
}

static void put_processor_part(struct sink *out, const struct trc_header *header)
{
    const uint64_t processor[] = {header->architecture, header->big_endian,
                                  (uint64_t)8 * header->pointer_size, header->processors};
    const uint64_t counter[] = {header->subtype, TRC_COUNTER_ESTIMATED, 0, 0};
    put_tag(out, header, "UTPR", 80);
    put_tag(out, header, "PINF", 64);
    put_words(out, header, processor, COUNT_OF(processor));
    put_tag(out, header, "PIN", 24);
    put_words(out, header, counter, COUNT_OF(counter));
}

void trc_put_header(struct sink *out, const struct trc_header *header)
{
    const size_t top_size = 48;
    struct slice startup = slice_of(header->startup_options);
    struct sink body = sink_growing();
    uint64_t top[8] = {header->record_size, TRC_SIGNATURE, top_size, [7] = header->mark};
    put_clock_part(&body, header);
    top[3] = top_size + sink_size(&body);
    put_text_part(&body, header, "UTSS", slice_of(header->service), false);
    top[4] = top_size + sink_size(&body);
    put_text_part(&body, header, "UTSO",
                  slice_first(startup, startup.size - slice_ends_with(startup, "\n\n")), false);
    top[5] = top_size + sink_size(&body);
    put_text_part(&body, header, "UTTA", slice_of(header->trace_options), true);
    top[6] = top_size + sink_size(&body);
    put_processor_part(&body, header);

    put_tag(out, header, "UTTH", top_size + sink_size(&body));
    put_words(out, header, top, COUNT_OF(top));
    sink_put(out, sink_slice(&body));
    sink_free(&body);
}
