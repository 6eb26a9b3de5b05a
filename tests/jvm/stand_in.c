#include "stand_in.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_EVENT = 50,
    VM_INIT = 50,
    VM_DEATH = 51,
    THREAD_START = 52,
    EVENT_COUNT = 35,
    NOT_AVAILABLE = 98,
    BAD_VERSION = -3,
};

typedef void (*slot)(void);
typedef void event_callback(void *jvmti, uintptr_t env, struct java_thread *thread);
typedef void listener_function(uintptr_t env, void **local, const char *module, int id,
                               const char *spec, va_list arguments);

struct stand_in stand_in;

static event_callback *callbacks[EVENT_COUNT];
static bool is_enabled[EVENT_COUNT];
static listener_function *listeners[4];
static size_t listener_count;

static int set_event_notification_mode(void *jvmti, int mode, int event, void *thread, ...)
{
    (void)jvmti, (void)thread;
    is_enabled[event - FIRST_EVENT] = mode == 1;
    return 0;
}

static int set_event_callbacks(void *jvmti, const void *given, int size)
{
    (void)jvmti;
    memcpy(callbacks, given, (size_t)size < sizeof callbacks ? (size_t)size : sizeof callbacks);
    return 0;
}

static int get_all_threads(void *jvmti, int *count, void **threads)
{
    (void)jvmti;
    *count = (int)stand_in.early_count;
    *threads = memcpy(malloc(sizeof stand_in.early), stand_in.early, sizeof stand_in.early);
    return 0;
}

static int get_thread_info(void *jvmti, const struct java_thread *thread, char **info)
{
    (void)jvmti;
    memset(info, 0, 4 * sizeof *info);
    info[0] = strdup(thread->name);
    return 0;
}

static int deallocate(void *jvmti, void *memory)
{
    (void)jvmti;
    free(memory);
    return 0;
}

static int get_j9vmthread(void *jvmti, ...)
{
    va_list arguments;
    va_start(arguments, jvmti);
    const struct java_thread *thread = va_arg(arguments, struct java_thread *);
    *va_arg(arguments, uintptr_t *) = thread->env;
    va_end(arguments);
    return 0;
}

static int get_extension_functions(void *jvmti, int *count, void **list)
{
    (void)jvmti;
    struct {
        int (*function)(void *, ...);
        char *id;
        char *description;
        int parameter_count;
        void *parameters;
        int error_count;
        int *errors;
    } extension = {
        get_j9vmthread, strdup("com.ibm.GetJ9VMThread"), NULL, 2, calloc(2, 24), 0, NULL};
    *count = 1;
    *list = memcpy(malloc(sizeof extension), &extension, sizeof extension);
    return 0;
}

static int get_system_property(void *jvmti, const char *name, char **value)
{
    (void)jvmti;
    if (strcmp(name, "java.home") != 0 || !stand_in.home)
        return NOT_AVAILABLE;
    *value = strdup(stand_in.home);
    return 0;
}

/* JVMTI's function n is at n - 1. */
static const slot jvmti_functions[156] = {
    [2 - 1] = (slot)set_event_notification_mode,
    [4 - 1] = (slot)get_all_threads,
    [9 - 1] = (slot)get_thread_info,
    [47 - 1] = (slot)deallocate,
    [122 - 1] = (slot)set_event_callbacks,
    [124 - 1] = (slot)get_extension_functions,
    [131 - 1] = (slot)get_system_property,
};
static const slot *jvmti = jvmti_functions;

static int trace_set(void *env, const char *options)
{
    (void)env;
    if (stand_in.kind == WITHOUT_ENGINE)
        return -1;
    if (stand_in.rules)
        dprintf(fileno(stand_in.rules), "%s\n", options);
    return strstr(options, "j9trc_aux") ? -6 : 0;
}

static int trace_register(void *env, listener_function *listener)
{
    (void)env;
    if (stand_in.kind != AS_OPENJ9)
        abort();
    listeners[listener_count++] = listener;
    return 0;
}

static struct {
    char tag[4];
    int32_t size;
    int32_t version;
    int32_t zero;
    slot slots[25];
} jvmri = {{'D', 'G', 'R', 'I'},
           sizeof jvmri,
           0x7f000005,
           0,
           {[2] = (slot)trace_set, [23] = (slot)trace_register}};

static int get_env(void *vm, void **interface, int version)
{
    (void)vm;
    *interface = NULL;
    if (stand_in.kind == WITH_SHORT_TABLE)
        jvmri.size = 16 + 20 * sizeof(slot);
    if (version >> 28 == 3)
        *interface = &jvmti;
    else if (version == 0x7f000005 && stand_in.kind != AS_OTHER_JVM)
        *interface = &jvmri;
    return *interface ? 0 : BAD_VERSION;
}

void load_agent(const char *path_and_options)
{
    static const slot invocation_functions[8] = {[6] = (slot)get_env};
    static const slot *vm = invocation_functions;
    char *path = strdup(path_and_options);
    char *options = strchr(path, '=');
    if (options)
        *options++ = '\0';
    void *library = dlopen(path, RTLD_LAZY);
    int (*on_load)(void *, char *, void *) = NULL;
    if (library)
        *(void **)&on_load = dlsym(library, "Agent_OnLoad");
    if (!on_load || on_load(&vm, options, NULL) != 0) {
        fprintf(stderr, "the agent did not load: %s\n", dlerror());
        _Exit(1);
    }
    free(path);
}

static void fire(int event, struct java_thread *thread)
{
    if (is_enabled[event - FIRST_EVENT] && callbacks[event - FIRST_EVENT])
        callbacks[event - FIRST_EVENT](&jvmti, thread->env, thread);
}

void fire_vm_init(struct java_thread *thread)
{
    fire(VM_INIT, thread);
}

void fire_vm_death(struct java_thread *thread)
{
    fire(VM_DEATH, thread);
}

void fire_thread_start(struct java_thread *thread)
{
    fire(THREAD_START, thread);
}

static void ignore(uintptr_t env, void **local, const char *module, int id, const char *spec,
                   va_list arguments)
{
    (void)env, (void)local, (void)module, (void)id, (void)spec, (void)arguments;
}

void fire_tracepoint(uintptr_t env, const char *module, int id, const char *spec, ...)
{
    static __thread void *local;
    for (size_t i = 0; i < listener_count; i++) {
        listener_function *volatile listener = stand_in.bypasses_agent ? ignore : listeners[i];
        va_list arguments;
        va_start(arguments, spec);
        listener(env, &local, module, id, spec, arguments);
        va_end(arguments);
    }
}
