/*
 * Exported for the probes alone, which are always of the same build. The functions may take a lock,
 * keep errno and are safe in a signal handler. They fail within the recorder's own calls. A forked
 * child has a new recording, in which its parent's numbers and ledgers mean nothing.
 */
#ifndef TDFT_RUNTIME_API_FOR_PROBES_H
#define TDFT_RUNTIME_API_FOR_PROBES_H

#include "layout/ledgers.h"

#include <tdftrace/generated.h>

/* Stores return addresses, innermost first. Returns their number, or 0 on failure. */
TDFT_API uint32_t tdft_private_store_stack(void *const *frames, size_t count);

/* A zeroed body of up to 32 KiB, which starts a cache line. Null on failure. */
TDFT_API void *tdft_private_open_ledger(enum ledger_kind kind, size_t size);

/*
 * The percentage of the room for stacks, or else for ledgers, that is gone. -1 if both would fail.
 */
TDFT_API int tdft_private_room_used(void);

/* As pthread_atfork, for a constructor. It does not fail, and is not safe in a signal handler. */
TDFT_API void tdft_private_call_in_children(void (*handler)(void));

#endif
