/* Names for the addresses by which samples give their methods. */
#ifndef TDFT_ANALYSIS_SAMPLED_METHODS_H
#define TDFT_ANALYSIS_SAMPLED_METHODS_H

#include "analysis/call_tree.h"
#include "model/method_names.h"

/* An address is used again once its class is unloaded, so a name holds for a period. */
enum name_period {
    NAMED_FROM_NOW,     /* the method is new */
    NAMED_UNLESS_KNOWN, /* a name of last resort */
    NAMED_ALL_ALONG     /* it has been running, so earlier frames that lack a name are its own */
};

struct frame_counts {
    uint64_t frames;
    uint64_t innermost;
};

struct process_dictionaries {
    bool are_listed;
    VECTOR(const struct method_names *) all;
};

/* A zeroed one is empty. */
struct sampled_methods {
    struct name_table replacements;
    struct name_table by_key; /* and by process */
    struct name_table names;
    VECTOR(struct process_dictionaries) dictionaries; /* by process */
    uint64_t frames;
    /* These two are known once the names are settled. */
    uint64_t unnamed_methods;
    struct frame_counts unnamed;
};

void learn_method_name(struct sampled_methods *methods, const struct process *process, uint64_t key,
                       struct slice name, enum name_period period);

/* Counts a frame, and gives its name for a call tree. Without one, it gives a stand-in. */
const char *name_sampled_frame(struct sampled_methods *methods, const struct process *process,
                               uint64_t key, bool is_innermost);

/* Replaces each stand-in by a name that came later, or else by the address. */
void settle_method_names(struct sampled_methods *methods, struct call_tree *tree);

/* After that: the last word on a name that was given to a frame earlier. */
const char *settled_name(struct sampled_methods *methods, const char *name);

void sampled_methods_free(struct sampled_methods *methods);

#endif
