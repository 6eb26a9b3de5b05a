/* A hidden function in assembly, with an entry in .eh_frame. */
#ifndef TDFT_UNWIND_ASSEMBLY_H
#define TDFT_UNWIND_ASSEMBLY_H

#define ASSEMBLY_FUNCTION(name, body)                                                              \
    __asm__(".pushsection .text\n.balign 16\n.globl " #name "\n.hidden " #name "\n.type " #name    \
            ", %function\n" #name ":\n.cfi_startproc\n" body ".cfi_endproc\n.size " #name          \
            ", . - " #name "\n.popsection")

#endif
