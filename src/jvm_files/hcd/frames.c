/*
 * A frame is a tag, a big-endian 64-bit length, and that many bytes: the trace's header, or one of
 * its records. Only the places of the records are kept, and reads are passed on to the framed
 * input.
 */
#include "jvm_files/hcd/frames.h"

#include "base/bytes.h"

enum {
    TAG_SIZE = 4,
    HEAD_SIZE = 12,
    /* Of the trace's header: enough for its record size, its byte order and the JVM's start. */
    IDENTITY_SIZE = 80,
    RECORD_SIZE_OFFSET = 16,
    BYTE_ORDER_OFFSET = 20,
    BYTE_ORDER_MARK = 0x12345678,
    HEADER_LIMIT = 16 << 20,
    SEARCH_BLOCK_SIZE = 4096
};

/*
 * It reads as zeros, so that the decoder finds a garbled record and knows that the trace has a gap.
 */
#define LOST_RECORD UINT64_MAX

struct joined_input {
    struct input input;
    struct input *framed;
    uint64_t header_at;
    uint64_t header_size;
    uint64_t record_size;
    char identity[IDENTITY_SIZE];
    VECTOR(uint64_t) records; /* where each begins in the framed input */
};

struct frame {
    enum {
        NO_FRAME,
        HEADER_FRAME,
        RECORD_FRAME
    } kind;
    uint64_t size;
};

static struct frame parse_head(const char head[HEAD_SIZE])
{
    uint64_t size = load64(head + TAG_SIZE, true);
    if (memcmp(head, "HCTH", TAG_SIZE) == 0 && size >= IDENTITY_SIZE && size <= HEADER_LIMIT)
        return (struct frame){HEADER_FRAME, size};
    if (memcmp(head, "HCTB", TAG_SIZE) == 0 && size > 0 && size <= UINT32_MAX)
        return (struct frame){RECORD_FRAME, size};
    return (struct frame){NO_FRAME, 0};
}

bool is_hcd_frames(const struct input *input, struct slice start)
{
    (void)input;
    return start.size >= HEAD_SIZE && parse_head(start.data).kind != NO_FRAME;
}

/* Once the size of a record is known, a frame of any other size is garbled. */
static struct frame frame_at(const struct joined_input *joined, uint64_t offset)
{
    char head[HEAD_SIZE] = {0};
    bool is_whole = input_read_all(joined->framed, offset, head, sizeof head);
    struct frame frame = parse_head(head);
    if (!is_whole || (frame.kind == RECORD_FRAME && frame.size != joined->record_size))
        frame.kind = NO_FRAME;
    return frame;
}

/* The size of the input if there is none. */
static uint64_t find_frame(const struct joined_input *joined, uint64_t from)
{
    char block[SEARCH_BLOCK_SIZE];
    for (size_t got; (got = input_read(joined->framed, from, block, sizeof block)) >= HEAD_SIZE;
         from += got - (TAG_SIZE - 1)) {
        for (const char *tag = block;
             (tag = memmem(tag, (size_t)(block + got - tag), "HCT", TAG_SIZE - 1)); tag++) {
            if (frame_at(joined, from + (uint64_t)(tag - block)).kind != NO_FRAME)
                return from + (uint64_t)(tag - block);
        }
    }
    return joined->framed->size;
}

static bool find_header(struct joined_input *joined)
{
    char *identity = joined->identity;
    uint64_t at = find_frame(joined, 0);
    if (!input_read_all(joined->framed, at + HEAD_SIZE, identity, IDENTITY_SIZE))
        return false;
    bool is_big_endian = load32(identity + BYTE_ORDER_OFFSET, true) == BYTE_ORDER_MARK;
    joined->header_at = at + HEAD_SIZE;
    joined->header_size = frame_at(joined, at).size;
    joined->record_size = load32(identity + RECORD_SIZE_OFFSET, is_big_endian);
    /* The header states its own length, which the decoder goes by. */
    uint32_t own_size = load32(identity + TAG_SIZE, is_big_endian);
    if (own_size >= IDENTITY_SIZE && own_size <= HEADER_LIMIT)
        joined->header_size = own_size;
    return joined->record_size > 0;
}

/* Health Center may send the header again. */
static bool is_of_another_jvm(const struct joined_input *joined, uint64_t body)
{
    char identity[IDENTITY_SIZE];
    return input_read_all(joined->framed, body, identity, sizeof identity) &&
           memcmp(identity, joined->identity, sizeof identity) != 0;
}

static void add_lost_record(struct joined_input *joined)
{
    size_t count = joined->records.count;
    if (count == 0 || joined->records.items[count - 1] != LOST_RECORD)
        VECTOR_APPEND(joined->records, LOST_RECORD);
}

/* Returns how many bytes the last record lacks. */
static uint64_t list_records(struct joined_input *joined)
{
    const uint64_t size = joined->framed->size;
    for (uint64_t at = 0; at < size;) {
        struct frame frame = frame_at(joined, at);
        if (frame.kind == NO_FRAME) {
            add_lost_record(joined);
            at = find_frame(joined, at + 1);
            continue;
        }
        uint64_t body = at + HEAD_SIZE;
        uint64_t end = body + frame.size;
        if (frame.kind == HEADER_FRAME && is_of_another_jvm(joined, body)) {
            log_say(joined->framed->log, joined->framed->name,
                    "another trace begins at offset %ju, and is not read", (uintmax_t)at);
            add_lost_record(joined);
            return 0;
        }
        /* Unless a frame follows, this one may have been cut short by the next. */
        bool is_followed = end == size || frame_at(joined, end).kind != NO_FRAME;
        uint64_t next = is_followed ? end : find_frame(joined, body);
        if (frame.kind == RECORD_FRAME && next < end && next < size) {
            add_lost_record(joined);
        } else if (frame.kind == RECORD_FRAME) {
            VECTOR_APPEND(joined->records, body);
            if (end > size) /* with a byte at least, so that the cut shows */
                return end - size - (body == size);
        }
        at = next < end ? next : end;
    }
    return 0;
}

/* Reads no further than the end of one frame. */
static ssize_t read_piece(struct joined_input *joined, char *bytes, size_t size, uint64_t offset)
{
    uint64_t start = joined->header_at;
    uint64_t piece_size = joined->header_size;
    if (offset >= joined->header_size) {
        offset -= joined->header_size;
        start = joined->records.items[offset / joined->record_size];
        piece_size = joined->record_size;
        offset %= joined->record_size;
    }
    size = size < piece_size - offset ? size : (size_t)(piece_size - offset);
    if (start == LOST_RECORD || start + offset >= joined->framed->size) {
        memset(bytes, 0, size);
        return (ssize_t)size;
    }
    return joined->framed->type->read(joined->framed, bytes, size, start + offset);
}

static ssize_t read_joined(struct input *input, void *bytes, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = read_piece((struct joined_input *)input, (char *)bytes + done, size - done,
                                 offset + done);
        if (got <= 0)
            return got < 0 ? got : (ssize_t)done;
        done += (size_t)got;
    }
    return (ssize_t)done;
}

static void release_joined(struct input *input)
{
    struct joined_input *joined = (struct joined_input *)input;
    free(joined->records.items);
    input_close(joined->framed);
}

struct input *join_hcd_frames(struct input *input)
{
    static const struct input_type type = {read_joined, release_joined};
    struct joined_input *joined = input_create(&type, sizeof *joined, input->name);
    if (!joined) {
        input_close(input);
        out_of_memory();
    }
    joined->framed = input;
    if (!find_header(joined)) {
        log_say(input->log, input->name,
                "this Health Center trace has lost its header, so no event can be read");
        free(joined);
        return input;
    }
    if (joined->header_at + joined->header_size > input->size) {
        joined->input.size = input->size - joined->header_at;
    } else {
        uint64_t lacking = list_records(joined);
        joined->input.size =
            joined->header_size + joined->records.count * joined->record_size - lacking;
    }
    joined->input.is_damaged = input->is_damaged;
    return &joined->input;
}
