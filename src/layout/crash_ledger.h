/* The body of a LEDGER_CRASH: the signal that ended a process, or else the last that it handled. */
#ifndef TDFT_LAYOUT_CRASH_LEDGER_H
#define TDFT_LAYOUT_CRASH_LEDGER_H

#include <stdint.h>

enum {
    CRASH_INNER_FRAMES = 384,
    CRASH_OUTER_FRAMES = 64,
    CRASH_LATER_FRAMES = 16,
    CRASH_OTHER_THREADS = 3,
    CRASH_REGISTERS = 32
};

enum crash_state {
    CRASH_NONE,       /* also while `cause` is being written */
    CRASH_IN_HANDLER, /* the program's handler has not returned, but may have jumped out */
    CRASH_HANDLED,
    CRASH_FATAL,
    CRASH_EXITED /* the handler called exit or _exit */
};

enum crash_flag {
    CRASH_HAD_HANDLER = 1,
    CRASH_HANDLER_GAVE_UP = 2, /* the signal has its default action again */
    CRASH_NO_ROOM_TO_HANDLE = 4,
    CRASH_WAS_BLOCKED = 8,
    CRASH_OVERFLOWED_STACK = 16,
    CRASH_STACK_IS_CUT = 32,        /* the walk stopped before the outermost frame */
    CRASH_EXCEPTION_IS_GUESSED = 64 /* a register pointed to it; the C++ library was not asked */
};

enum crash_access {
    ACCESS_UNKNOWN,
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_EXECUTE
};

struct crash_signal {
    int64_t time_ns; /* wall time */
    uint64_t address;
    uint64_t pc;
    uint64_t stack_pointer;
    int32_t number; /* 0: there is none */
    int32_t code;   /* Linux's si_code */
    uint32_t thread;
    uint32_t detail; /* the sender's pid if `code` is at most 0; the system call for SIGSYS */
    char thread_name[16];
};

/* The mapping that holds the address, or else one that ends less than a page before it. */
struct crash_mapping {
    uint64_t start;
    uint64_t end; /* 0: there is none, or it is not known */
    char access[8];
    char path[128];
};

/* Each text ends with a NUL. */
struct crash_cause {
    struct crash_signal signal;
    int64_t steady_ns; /* says which objects the frames are in */
    uint16_t flags;    /* of enum crash_flag */
    uint16_t machine;  /* ELF's number, or 0 if the registers are missing */
    uint32_t access;   /* of enum crash_access */
    uint64_t depth;    /* with the frames that are left out */
    uint64_t stack_used;
    uint64_t registers[CRASH_REGISTERS]; /* by their DWARF numbers */
    struct crash_mapping mapping;
    char sender_name[16];
    char abort_message[768];
    char exception_type[256]; /* mangled */
    char exception_text[512];
    /* The pc, and then return addresses. A deeper stack loses those before the outer ones. */
    uint64_t frames[CRASH_INNER_FRAMES + CRASH_OUTER_FRAMES];
};

struct crash_ledger {
    uint32_t state;       /* of enum crash_state */
    uint32_t other_count; /* may exceed the room for them */
    uint32_t was_exit_seen;
    uint32_t later_depth;
    /* What ended the process after the program's handler had `cause`, and where. */
    struct crash_signal later;
    uint64_t later_frames[CRASH_LATER_FRAMES];
    struct crash_signal others[CRASH_OTHER_THREADS]; /* fatal too, but a moment later */
    struct crash_cause cause;
};

_Static_assert(sizeof(struct crash_ledger) == 6040, "the layout is fixed");

#endif
