/*
 * Which objects the recording has described. Each gets a record when its code is first traced,
 * among the metadata, where neither wrapping nor options can remove it.
 */
#ifndef TDFT_RUNTIME_CODE_MAPPINGS_H
#define TDFT_RUNTIME_CODE_MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the recording already says what is at this address. It takes no lock. */
bool mappings_cover(uintptr_t address);
/* Tells that object from others that have been there. 0 if it is not covered. */
uint64_t mappings_fingerprint(uintptr_t address);
/* From now on, an object with no build id is not taken to be the one that was there before. */
void mappings_distrust(void);

/* These two are called under the recorder's lock, the second for a new recording. */
void mappings_add(uintptr_t address);
void mappings_publish(void);

#endif
