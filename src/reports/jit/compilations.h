/* The JIT's compilations, tallied by level and by method. */
#ifndef TDFT_REPORTS_JIT_COMPILATIONS_H
#define TDFT_REPORTS_JIT_COMPILATIONS_H

#include "model/model.h"
#include "reports/common/groups.h"

#define AOT_LOAD_LEVEL "AOT load"

/* One that has ended well. */
struct compilation {
    struct slice method;
    struct short_text level; /* such as "warm" or "profiled very-hot" */
    int64_t ns;
    bool is_aot_load;
    char reason;  /* the JVM's letter for a recompilation, '-' for none, or 0 if it does not say */
    uint64_t key; /* the method's address, or 0 */
};

struct compiled_method {
    uint64_t compilations; /* with AOT loads */
    uint64_t recompilations;
    double ns;
    const char *last_level;
    uint64_t failures;
    uint64_t retried; /* failures after which the same thread tried again at once */
    int64_t last_failure_code;
};

struct compiler_thread {
    const struct name *begun; /* a method whose compilation has not ended; may be null */
    const struct thread_name *writer;
    int64_t begun_ns;
    const struct name *failed; /* in its latest event; may be null */
};

/* A zeroed one is empty. */
struct compilations {
    struct groups by_level;
    struct groups by_reason;   /* of recompilations */
    struct name_table methods; /* of struct compiled_method */
    struct name_table bodies;  /* the methods with code so far, by process, address and name */
    VECTOR(struct compiler_thread) threads; /* by thread */
    uint64_t count;                         /* without AOT loads */
    double ns;
    uint64_t aot_loads;
    uint64_t recompilations;
    uint64_t failures;
    uint64_t retried;
};

void compilation_begins(struct compilations *all, const struct event *event, struct slice method);
void compilation_ends(struct compilations *all, const struct event *event,
                      const struct compilation *compilation);
void compilation_fails(struct compilations *all, const struct event *event, struct slice method,
                       int64_t code);
void compilations_note_loss(struct compilations *all, const struct event *loss);
void compilations_free(struct compilations *all);

#endif
