/*
 * The little that the agent uses of JNI, JVMTI and OpenJ9's JVMRI, under names of our own, so that
 * it builds without a JDK. JVMTI numbers its functions from 1.
 */
#ifndef TDFT_JVM_AGENT_JVM_INTERFACES_H
#define TDFT_JVM_AGENT_JVM_INTERFACES_H

#include <stdarg.h>
#include <stdint.h>

enum {
    JVMTI_VERSION_WANTED = 0x30010000,
    JVMRI_VERSION_WANTED = 0x7f000005,
    NOTIFY = 1,
    EVENT_VM_INIT = 50,
    EVENT_THREAD_START = 52,
    EVENT_THREAD_END = 53,
};

struct java_vm {
    const struct invocation_functions *functions;
};

struct invocation_functions {
    void *unused[6];
    int32_t (*get_env)(struct java_vm *vm, void **interface, int32_t version);
};

struct jvmti {
    const struct jvmti_functions *functions;
};

/* We never look into a JNIEnv. As a number it is the thread's id in the JVM's own trace. */
typedef void thread_callback(struct jvmti *jvmti, void *env, void *thread);

struct jvmti_callbacks {
    thread_callback *vm_init;
    void *vm_death;
    thread_callback *thread_start;
    thread_callback *thread_end;
    void *unused[31];
};

struct jvmti_thread_info {
    char *name;
    int32_t priority;
    uint8_t is_daemon;
    void *group;
    void *class_loader;
};

struct jvmti_parameter {
    char *name;
    int kind;
    int base_type;
    uint8_t may_be_null;
};

typedef int jvmti_extension_function(struct jvmti *jvmti, ...);

struct jvmti_extension {
    jvmti_extension_function *function;
    char *id;
    char *description;
    int32_t parameter_count;
    struct jvmti_parameter *parameters;
    int32_t error_count;
    int *errors;
};

/* Each gives 0 for success. */
struct jvmti_functions {
    void *unused_1;
    int (*set_event_notification_mode)(struct jvmti *jvmti, int mode, int event, void *thread, ...);
    void *unused_3;
    int (*get_all_threads)(struct jvmti *jvmti, int32_t *count, void ***threads);
    void *unused_5_to_8[4];
    int (*get_thread_info)(struct jvmti *jvmti, void *thread, struct jvmti_thread_info *info);
    void *unused_10_to_46[37];
    int (*deallocate)(struct jvmti *jvmti, void *memory);
    void *unused_48_to_121[74];
    int (*set_event_callbacks)(struct jvmti *jvmti, const struct jvmti_callbacks *callbacks,
                               int32_t size);
    void *unused_123;
    int (*get_extension_functions)(struct jvmti *jvmti, int32_t *count,
                                   struct jvmti_extension **extensions);
    void *unused_125_to_130[6];
    int (*get_system_property)(struct jvmti *jvmti, const char *name, char **value);
};

/* Gives back what a JVMTI function allocated. */
static inline void jvmti_free(struct jvmti *jvmti, void *memory)
{
    if (memory)
        jvmti->functions->deallocate(jvmti, memory);
}

enum {
    LISTENER_ID_MASK = 0x3fff /* the next bit marks a failed assertion */
};

typedef void trace_listener(void *env, void **local, const char *module, int id, const char *spec,
                            va_list arguments);

/* Each gives 0 for success. */
struct jvmri {
    char tag[4];
    int32_t size;
    int32_t version;
    int32_t modification;
    void *unused_0_and_1[2];
    int (*trace_set)(void *env, const char *options);
    void *unused_3_to_22[20];
    int (*trace_register)(void *env, trace_listener *listener);
};

#endif
