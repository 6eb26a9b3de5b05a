/* What a seccomp filter would do, found without installing it. */
#ifndef TDFT_PROBES_SANDBOX_FILTER_VERDICT_H
#define TDFT_PROBES_SANDBOX_FILTER_VERDICT_H

#include <linux/filter.h>
#include <stdbool.h>

/* True if some arguments could make it do more to this call than allow, log or fail it. */
bool filter_may_punish(const struct sock_fprog *filter, unsigned call);

#endif
