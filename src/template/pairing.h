/* Which Entry an Exit closes. Definition files do not say, so this goes by names. */
#ifndef TDFT_TEMPLATE_PAIRING_H
#define TDFT_TEMPLATE_PAIRING_H

#include "base/slice.h"

#include <tdftrace/generated.h>

enum {
    PAIRING_LIMIT = 8
};

/* An Entry whose name ends in _Exit is a slip for an Exit, and counts as one. */
bool opens_span(const struct tdft_definition *definition);
bool closes_span(const struct tdft_definition *definition);

/* Class, method and signature. */
#define JAVA_METHOD_TEMPLATE "%.*s.%.*s%.*s"

/* Java method trace pairs by the method in its arguments, not by names. */
bool is_java_method(const char *component, const struct tdft_definition *definition);

/* An Entry's name without its marker word: "Trc_App_read" for "Trc_App_read_Entry2". */
struct slice entry_stem(const char *name);

/* The size of the Entry's stem if that begins the Exit's name, else 0. */
size_t stem_match(const struct tdft_definition *entry, const struct tdft_definition *exit);

/* The id of the last Entry before `exit`, or `exit` itself if there is none. */
size_t nearest_earlier_entry(const struct tdft_definition *definitions, size_t exit);

struct pairing {
    uint16_t entries[PAIRING_LIMIT];
    uint8_t count;
    bool is_guess; /* no stem matched; the one entry is merely the nearest */
};

struct pairing find_entries(const struct tdft_definition *definitions, size_t count, size_t exit);

/* Whether `entry` is among find_entries, found quickly where it is not. */
bool is_pair(const struct tdft_definition *definitions, size_t count, size_t entry, size_t exit);

#endif
