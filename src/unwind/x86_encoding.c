#include "unwind/x86_encoding.h"

enum {
    LONGEST_INSTRUCTION = 15,
    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8
};

/* What follows an opcode. */
enum form {
    NOTHING = '.',
    MODRM = 'm',
    BYTE = 'b',
    MODRM_AND_BYTE = 'B',
    NUMBER = 'n', /* of 32 bits, or 16 after a prefix */
    MODRM_AND_NUMBER = 'N',
    FULL_NUMBER = 'f', /* as wide as its register */
    TWO_BYTES = '2',
    THREE_BYTES = '3',
    FOUR_BYTES = '4',
    ADDRESS = 'a',
    TEST_GROUP = 't', /* ModRM, and an immediate only for `test` */
    PREFIX = 'p',
    ESCAPE = '>',
    INVALID = '!'
};

/* A row for each high digit of the opcode. */
static const char plain_forms[] = "mmmmbn!!mmmmbn!>"
                                  "mmmmbn!!mmmmbn!!"
                                  "mmmmbnp!mmmmbnp!"
                                  "mmmmbnp!mmmmbnp!"
                                  "pppppppppppppppp"
                                  "................"
                                  "!!>mppppnNbB...."
                                  "bbbbbbbbbbbbbbbb"
                                  "BN!Bmmmmmmmmmmmm"
                                  "..........!....."
                                  "aaaa....bn......"
                                  "bbbbbbbbffffffff"
                                  "BB2.>>BN3.2..b!."
                                  "mmmm!!!.mmmmmmmm"
                                  "bbbbbbbb44!b...."
                                  "p.pp..tt......mm";

static const char escaped_forms[] = "mmmm!.....!.!m.B"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmm!!!!mmmmmmmm"
                                    "......!.>!>!!!!!"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "BBBBmmm.!!!!mmmm"
                                    "4444444444444444"
                                    "mmmmmmmmmmmmmmmm"
                                    "...mBm!!...mBmmm"
                                    "mmmmmmmmmmBmmmmm"
                                    "mmBmBBBm........"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm"
                                    "mmmmmmmmmmmmmmmm";

_Static_assert(sizeof plain_forms == 257 && sizeof escaped_forms == 257, "a form for each opcode");

struct splitter {
    const uint8_t *code;
    size_t room;
    size_t taken; /* may pass `room`, where all bytes read as zero */
    unsigned rex;
    bool has_short_address;
    struct x86_encoding *encoding;
};

static unsigned take_byte(struct splitter *splitter)
{
    size_t place = splitter->taken++;
    return place < splitter->room ? splitter->code[place] : 0;
}

static int64_t take_signed(struct splitter *splitter, unsigned size)
{
    if (size == 0)
        return 0;
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)take_byte(splitter) << 8 * i;
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return (int64_t)((value ^ sign) - sign);
}

/* Returns the byte after them. */
static unsigned take_prefixes(struct splitter *splitter)
{
    bool has_short_operand = false;
    unsigned byte = take_byte(splitter);
    for (; plain_forms[byte] == PREFIX; byte = take_byte(splitter)) {
        has_short_operand |= byte == 0x66;
        splitter->has_short_address |= byte == 0x67;
        /* REX counts only if it comes last. */
        splitter->rex = byte >> 4 == 4 ? byte : 0;
    }
    splitter->encoding->is_64_bit = splitter->rex & REX_W;
    splitter->encoding->is_16_bit = has_short_operand && !splitter->encoding->is_64_bit;
    return byte;
}

static enum form take_escaped_opcode(struct splitter *splitter)
{
    unsigned byte = take_byte(splitter);
    if (escaped_forms[byte] != ESCAPE) {
        splitter->encoding->opcode = X86_ESCAPED + byte;
        return (enum form)escaped_forms[byte];
    }
    splitter->encoding->opcode = X86_OTHER + take_byte(splitter);
    return byte == 0x3a ? MODRM_AND_BYTE : MODRM;
}

/* C5 and C4 start a VEX prefix of two and three bytes, and 62 an EVEX prefix of four. */
static enum form take_vector_opcode(struct splitter *splitter, unsigned first)
{
    const unsigned vzeroupper = 0x77;
    unsigned second = take_byte(splitter);
    unsigned map = 1;
    if (first != 0xc5) {
        map = second & 7;
        splitter->taken += first == 0xc4 ? 1 : 2;
    }
    unsigned byte = take_byte(splitter);
    splitter->encoding->opcode = X86_OTHER + byte;
    switch (map) {
    case 1:
        if (byte == vzeroupper)
            return NOTHING;
        return escaped_forms[byte] == MODRM_AND_BYTE ? MODRM_AND_BYTE : MODRM;
    case 2:
    case 5:
    case 6:
        return MODRM;
    case 3:
        return MODRM_AND_BYTE;
    default:
        return INVALID;
    }
}

static enum form take_opcode(struct splitter *splitter)
{
    unsigned byte = take_prefixes(splitter);
    if (plain_forms[byte] == ESCAPE)
        return byte == 0x0f ? take_escaped_opcode(splitter) : take_vector_opcode(splitter, byte);
    splitter->encoding->opcode = X86_PLAIN + byte;
    return (enum form)plain_forms[byte];
}

static uint8_t register_in(const struct splitter *splitter, unsigned bits, unsigned extension)
{
    return (uint8_t)((bits & 7) + (splitter->rex & extension ? 8 : 0));
}

static void take_modrm(struct splitter *splitter)
{
    static const uint8_t displacement_sizes[] = {0, 1, 4, 0};
    struct x86_encoding *encoding = splitter->encoding;
    unsigned modrm = take_byte(splitter);
    unsigned mode = modrm >> 6;
    encoding->is_memory = mode != 3;
    encoding->reg = register_in(splitter, modrm >> 3, REX_R);

    /* The numbers of rsp and rbp stand for an index byte and for no base. */
    bool has_sib = encoding->is_memory && (modrm & 7) == X86_RSP;
    unsigned base = has_sib ? take_byte(splitter) : modrm;
    encoding->has_index = has_sib && register_in(splitter, base >> 3, REX_X) != X86_RSP;
    if (mode == 0 && (base & 7) == X86_RBP) {
        encoding->rm = has_sib ? X86_NO_REGISTER : X86_RIP;
        encoding->displacement = (int32_t)take_signed(splitter, 4);
    } else {
        encoding->rm = register_in(splitter, base, REX_B);
        encoding->displacement = (int32_t)take_signed(splitter, displacement_sizes[mode]);
    }
}

static unsigned immediate_size(const struct splitter *splitter, enum form form)
{
    const struct x86_encoding *encoding = splitter->encoding;
    unsigned number_size = encoding->is_16_bit ? 2 : 4;
    switch (form) {
    case BYTE:
    case MODRM_AND_BYTE:
        return 1;
    case TWO_BYTES:
    case THREE_BYTES:
    case FOUR_BYTES:
        return (unsigned)form - '0';
    case NUMBER:
    case MODRM_AND_NUMBER:
        return number_size;
    case FULL_NUMBER:
        return encoding->is_64_bit ? 8 : number_size;
    case ADDRESS:
        return splitter->has_short_address ? 4 : 8;
    case TEST_GROUP:
        if ((encoding->reg & 7) > 1)
            return 0;
        return encoding->opcode & 1 ? number_size : 1;
    default:
        return 0;
    }
}

bool split_instruction(const uint8_t *code, size_t room, struct x86_encoding *encoding)
{
    *encoding = (struct x86_encoding){0};
    struct splitter splitter = {.code = code,
                                .room = room < LONGEST_INSTRUCTION ? room : LONGEST_INSTRUCTION,
                                .encoding = encoding};
    enum form form = take_opcode(&splitter);
    if (form == MODRM || form == MODRM_AND_BYTE || form == MODRM_AND_NUMBER || form == TEST_GROUP)
        take_modrm(&splitter);
    else
        encoding->rm = register_in(&splitter, encoding->opcode, REX_B);
    encoding->immediate = take_signed(&splitter, immediate_size(&splitter, form));
    encoding->size = (unsigned)splitter.taken;
    /* AMD's XOP instructions share their first byte with `pop`. */
    bool is_xop = encoding->opcode == 0x8f && (encoding->reg & 7) != 0;
    return form != INVALID && !is_xop && splitter.taken <= splitter.room;
}
