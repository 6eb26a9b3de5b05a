/* What a recording says of its process: host, program, command line, probes and clock. */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_DESCRIPTION_H
#define TDFT_RUNTIME_LIFE_CYCLE_DESCRIPTION_H

/* Under the recorder's lock. */
void describe_process(void);

#endif
