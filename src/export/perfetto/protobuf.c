#include "export/perfetto/protobuf.h"

#include "base/escape.h"

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_64_BITS = 1,
    WIRE_SIZED = 2
};

enum {
    LONGEST_VARINT = 10
};

static size_t encode_varint(uint64_t number, char bytes[LONGEST_VARINT])
{
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (char)(number | 0x80);
    bytes[size++] = (char)number;
    return size;
}

static void put_varint(struct sink *out, uint64_t number)
{
    char bytes[LONGEST_VARINT];
    sink_put(out, (struct slice){bytes, encode_varint(number, bytes)});
}

static void put_key(struct sink *out, unsigned field, enum wire_type type)
{
    put_varint(out, field << 3 | type);
}

void proto_number(struct sink *out, unsigned field, uint64_t number)
{
    put_key(out, field, WIRE_VARINT);
    put_varint(out, number);
}

void proto_real(struct sink *out, unsigned field, double real)
{
    put_key(out, field, WIRE_64_BITS);
    sink_put(out, (struct slice){(const char *)&real, sizeof real});
}

void proto_text(struct sink *out, unsigned field, struct slice text)
{
    size_t opened = proto_open(out, field);
    repair_utf8(out, text);
    proto_close(out, opened);
}

/* One byte is kept for the size, which is enough for most messages. */
size_t proto_open(struct sink *out, unsigned field)
{
    put_key(out, field, WIRE_SIZED);
    sink_char(out, '\0');
    return sink_size(out);
}

void proto_close(struct sink *out, size_t opened)
{
    size_t size = sink_size(out) - opened;
    char bytes[LONGEST_VARINT];
    size_t more = encode_varint(size, bytes) - 1;
    if (more > 0) {
        sink_repeat(out, '\0', more);
        memmove(out->begin + opened + more, out->begin + opened, size);
    }
    memcpy(out->begin + opened - 1, bytes, more + 1);
}
