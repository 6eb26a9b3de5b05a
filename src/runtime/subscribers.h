/* The destination `external`. */
#ifndef TDFT_RUNTIME_SUBSCRIBERS_H
#define TDFT_RUNTIME_SUBSCRIBERS_H

#include "runtime/print.h"

message_user call_subscribers;
void subscribers_after_fork(void);

#endif
