/* Splits an x86-64 instruction into its fields, whatever it does. */
#ifndef TDFT_UNWIND_X86_ENCODING_H
#define TDFT_UNWIND_X86_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As instructions number them, which is not as DWARF does. */
enum x86_register {
    X86_RBX = 3,
    X86_RSP = 4,
    X86_RBP = 5,
    X86_R12 = 12,
    X86_R13 = 13,
    X86_R14 = 14,
    X86_R15 = 15,
    X86_RIP,
    X86_NO_REGISTER
};

/* An opcode is one of these plus its last byte. */
enum {
    X86_PLAIN = 0,
    X86_ESCAPED = 0x100, /* after 0F */
    X86_OTHER = 0x200    /* after 0F 38, 0F 3A, or a VEX or EVEX prefix */
};

struct x86_encoding {
    unsigned size;
    unsigned opcode;
    bool is_64_bit;
    bool is_16_bit;
    uint8_t reg; /* ModRM's register. In a group of opcodes, its low three bits choose one */
    uint8_t rm;  /* the other operand or its base. With no ModRM, the register in the opcode */
    bool is_memory;
    bool has_index;
    int32_t displacement;
    int64_t immediate;
};

/* False if the bytes are no instruction, or it does not end within `room`. */
bool split_instruction(const uint8_t *code, size_t room, struct x86_encoding *encoding);

#endif
