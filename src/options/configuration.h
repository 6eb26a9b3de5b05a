/* Option strings applied to a process's configuration. Nothing here allocates. */
#ifndef TDFT_OPTIONS_CONFIGURATION_H
#define TDFT_OPTIONS_CONFIGURATION_H

#include "options/files.h"
#include "options/rules.h"

enum {
    RULES_SIZE = 16384,
    TRIGGER_LIMIT = 32,
    PROPERTIES_LIMIT = 256 * 1024
};

struct settings {
    uint32_t sleep_ms;
    int32_t thread_start_count;
    uint32_t trigger_count;
    uint8_t fatal_assert;
    uint8_t indent;
    uint8_t drop_when_full; /* nodynamic */
    uint8_t methods_epoch;  /* changes with the choice of functions; 0 until there has been one */
};

/* What can change while a process runs. It lives in the recorder file. */
struct configuration {
    struct settings settings;
    struct trigger triggers[TRIGGER_LIMIT];
    char rules[RULES_SIZE];
};

struct change {
    /* Set by the caller. */
    struct configuration *configuration; /* a draft, to be thrown away after a fault */
    struct startup *startup;             /* null once the process has started */
    void (*notice)(const char *message);

    /* Results. */
    struct complaint complaint;
    char added_rules[RULES_SIZE];
    enum {
        SUSPENSION_KEPT,
        SUSPENSION_SET,
        SUSPENSION_LIFTED
    } suspension;
    bool clears_triggers;
    bool chooses_functions;
    bool wants_what;
    bool wants_help;

    char properties[PROPERTIES_LIMIT + 1];
};

void configuration_init(struct configuration *configuration);
struct slice configuration_rules(const struct configuration *configuration);

/* Applies every good option, and returns false if there was a bad one. */
bool change_apply(struct change *change, struct slice options);

/* After change_apply: false, with a complaint, if a new rule asks the module for what it lacks. */
bool change_fits(struct change *change, struct slice options, const struct module_view *module);

#endif
