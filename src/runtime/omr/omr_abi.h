/* OMR's module ABI, under names of our own. */
#ifndef TDFT_RUNTIME_OMR_OMR_ABI_H
#define TDFT_RUNTIME_OMR_OMR_ABI_H

#include <tdftrace/generated.h>

enum {
    OMR_ID_SHIFT = 8,
    OMR_ID_MASK = 0x3fff,
    OMR_FAILED_ASSERTION = 1 << 22,
    OMR_VERSION_WITH_LINK = 6,
    OMR_VERSION_WITH_COUNT = 7,
    OMR_VERSION_WITH_AUXILIARY = 8,
};

enum omr_spec {
    SPEC_CHAR = 0x01,
    SPEC_SHORT = 0x02,
    SPEC_INT = 0x04,
    SPEC_FLOAT = 0x05,
    SPEC_WORD = 0x06,
    SPEC_DOUBLE = 0x07,
    SPEC_INT64 = 0x08,
    SPEC_LONG_DOUBLE = 0x09,
    SPEC_PRECISION = 0x0a,
    SPEC_STRING = 0xff,
};

struct omr_group {
    const char *name;
    int32_t count;
    const int32_t *ids;
    const struct omr_group *next;
};

struct omr_module {
    const char *name;
    int32_t name_size;
    int32_t count;
    int32_t module_id;
    unsigned char *active;
    const struct omr_functions *functions;
    const char *properties;
    const int32_t *version;
    const char *format_file;
    const unsigned char *levels;
    const struct omr_group *groups;
    struct tdft_module *link; /* the engine's to use; ours leads to the module's stand-in */
    struct omr_module *container;
    uint32_t extra_references;
    int32_t is_auxiliary;
};

typedef void omr_trace_fn(void *thread, struct omr_module *module, uint32_t trace_id,
                          const char *spec, ...);

struct omr_functions {
    omr_trace_fn *trace;
    void (*trace_memory)(void);
    omr_trace_fn *trace_state;
    void (*init)(void *thread, struct omr_module *module);
    void (*term)(void *thread, struct omr_module *module);
};

#endif
