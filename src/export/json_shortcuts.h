/* The fast path of JSONL: an event's arguments and message, straight from its stored bytes. */
#ifndef TDFT_EXPORT_JSON_SHORTCUTS_H
#define TDFT_EXPORT_JSON_SHORTCUTS_H

#include "model/model.h"

/* A zeroed one is empty. */
struct json_shortcuts {
    VECTOR(struct json_shortcut) by_tracepoint;
    struct arena arena;
};

/*
 * Appends what json_arguments, `,"message":` and json_message would, or returns false and appends
 * nothing. The payload needs SHORTCUT_SLACK bytes after it.
 */
bool json_put_arguments_and_message(struct json_shortcuts *shortcuts, struct sink *out,
                                    const struct event *event);

void json_shortcuts_free(struct json_shortcuts *shortcuts);

#endif
