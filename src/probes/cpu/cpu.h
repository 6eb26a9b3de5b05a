/* Samples the calling thread's stack, once for each period of its CPU time. */
#ifndef TDFT_PROBES_CPU_CPU_H
#define TDFT_PROBES_CPU_CPU_H

void sampling_start(void);
void sampling_end(void);
void sampling_forget_parent(void);

#endif
