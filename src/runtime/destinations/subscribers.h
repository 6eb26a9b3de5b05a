/* The destination `external`. */
#ifndef TDFT_RUNTIME_DESTINATIONS_SUBSCRIBERS_H
#define TDFT_RUNTIME_DESTINATIONS_SUBSCRIBERS_H

#include "runtime/destinations/print.h"

#include <tdftrace/tdftrace.h>

struct subscription;

message_user call_subscribers;
void subscribers_after_fork(void);

/* Under the recorder's lock. False if all slots are taken, and null if there is no such one. */
bool subscribers_add(tdft_subscriber *subscriber, void *context);
struct subscription *subscribers_remove(tdft_subscriber *subscriber, void *context);

/* Outside the lock, which a subscriber may take. Inside a subscriber it does not wait. */
void subscribers_await_calls(struct subscription *removed);

#endif
