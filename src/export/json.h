/* JSON values for traced data. Any bytes give valid JSON, and integers stay exact. */
#ifndef TDFT_EXPORT_JSON_H
#define TDFT_EXPORT_JSON_H

#include "model/message.h"

#include <yajl/yajl_gen.h>

struct json {
    yajl_gen generator;
    struct sink repaired;
    struct sink message;
    bool quotes_big_integers; /* for readers that keep numbers as doubles */
};

void json_open(struct json *json);
void json_close(struct json *json);

void json_string(struct json *json, struct sink *out, struct slice text);

/* A null pointer gives null. */
void json_text(struct json *json, struct sink *out, const char *text);

/* An object with a member for each argument. */
void json_arguments(struct json *json, struct sink *out, const struct event *event,
                    const struct arguments *arguments);

/* An array of frames, or null. */
void json_stack(struct json *json, struct sink *out, const struct event *event,
                const struct arguments *arguments);
void json_message(struct json *json, struct sink *out, const struct event *event,
                  const struct arguments *arguments);

#endif
