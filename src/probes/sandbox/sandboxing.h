/* A program's seccomp filter knows nothing of us. Where it could kill for our calls, we stop. */
#ifndef TDFT_PROBES_SANDBOX_SANDBOXING_H
#define TDFT_PROBES_SANDBOX_SANDBOXING_H

/* Before any system call that might install a filter, with its first three arguments. */
void before_sandboxing_call(long call, const long arguments[3]);

#endif
