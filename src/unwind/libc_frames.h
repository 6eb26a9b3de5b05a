/* musl has neither .eh_frame nor frame pointers, so the rules of its frames are deduced. */
#ifndef TDFT_UNWIND_LIBC_FRAMES_H
#define TDFT_UNWIND_LIBC_FRAMES_H

#include "loader/loaded_object.h"
#include "unwind/frame_deduction.h"

enum deduction {
    NOT_IN_LIBC,
    NOT_DEDUCED, /* the stack ends here, as it does where musl starts a thread or calls main */
    DEDUCED
};

/* For code with no description. */
enum deduction deduce_libc_rules(uintptr_t pc, bool is_return_address, struct frame_rules *rules);

/* The same, for any object. */
bool deduce_rules(const struct loaded_object *object, uintptr_t pc, bool is_return_address,
                  struct frame_rules *rules);

#endif
