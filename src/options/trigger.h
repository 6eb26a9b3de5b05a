/* The clauses of trigger=. */
#ifndef TDFT_OPTIONS_TRIGGER_H
#define TDFT_OPTIONS_TRIGGER_H

#include "options/selection.h"

/* In the order in which they run. Those up to ACTION_RESUME_THIS come before the record. */
enum action {
    ACTION_RESUME,
    ACTION_RESUME_THIS,
    ACTION_SUSPEND,
    ACTION_SUSPEND_THIS,
    ACTION_SNAP,
    ACTION_CORE_DUMP,
    ACTION_SLEEP,
    ACTION_ABORT,
    ACTION_SEGV,
    ACTION_JVM_ONLY,
    ACTION_STACK, /* part of the record. It comes last since earlier runtimes must pass it over */
    ACTION_COUNT
};

enum {
    ORDER_LESS = 1,
    ORDER_EQUAL = 2,
    ORDER_GREATER = 4
};

struct condition {
    uint8_t orders; /* the outcomes of the comparison that satisfy it; 0 for no condition */
    uint8_t on_duration;
    uint8_t is_number;
    uint8_t is_negative;
    uint64_t magnitude;
    double real;
    char argument[48];
    char text[96];
};

/* Lives in the recorder file, so it holds no pointers. */
struct trigger {
    char target[128]; /* a selector */
    uint32_t action;
    uint32_t stamp; /* tells it from earlier clauses in its place; 0 from an older `ctl` */
    uint64_t delay;
    int64_t match; /* negative: for ever */
    uint64_t hits;
    struct condition condition;
};

struct clause {
    struct slice text;
    struct trigger trigger;
    struct selector selector;
    bool negated;
    bool is_of_java;      /* the rest is not filled in */
    bool has_exit_action; /* of a method{} clause, beside the action on entry */
    uint32_t exit_action;
};

struct trigger exit_trigger_of(const struct clause *clause);

/* The functions that a method{} clause is for. Empty for any other. */
struct slice trigger_pattern(const struct trigger *trigger);

bool clause_parse(struct slice text, struct clause *clause, struct complaint *complaint);

/* Takes the next clause of an option that has passed clause_parse, skipping Java methods. */
bool clause_next(struct list *clauses, struct clause *clause);

/* A duration needs both ends of the span armed, whichever end the clause names. */
bool clause_arms(const struct clause *clause, const struct module_view *module,
                 unsigned char *active);

/* True also if there is no template to tell by. */
bool condition_finds_argument(const struct condition *condition,
                              const struct tdft_definition *definition);

/* False if the clause names tracepoints of the module, and none has what its condition tests. */
bool clause_fits(const struct clause *clause, const struct module_view *module,
                 struct complaint *complaint);

#endif
