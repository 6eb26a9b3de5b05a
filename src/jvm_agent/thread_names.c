#include "jvm_agent/thread_names.h"

#include "base/atomic.h"
#include "base/slice.h"
#include "runtime/api/for_agent.h"

#include <tdftrace/generated.h>

#define NO_NAME "(unnamed thread)"
#define ENV_OF_THREAD_EXTENSION "com.ibm.GetJ9VMThread"

enum {
    /* Mostly the collector's threads, of which there is one for each processor. */
    EARLY_THREAD_LIMIT = 1024
};

TDFT_PER_THREAD struct thread_alias own_alias;

/* Those that ran before VMInit. All are listed before the listener is first called. */
static struct {
    size_t count;
    struct thread_alias aliases[EARLY_THREAD_LIMIT];
} early;

static void set_own_alias(void *env, const char *name)
{
    slice_copy(own_alias.name, sizeof own_alias.name, slice_of(name && *name ? name : NO_NAME));
    own_alias.id = (uintptr_t)env;
    tdft_private_agent_services()->set_alias(&own_alias);
}

/* A name is given out once, since a later thread may get the same id. */
static const char *take_early_name(void *env)
{
    /* Pairs with the release in list_early_thread. */
    size_t count = LOAD_ACQUIRE(early.count);
    for (size_t i = 0; i < count; i++) {
        if (LOAD_RELAXED(early.aliases[i].id) == (uintptr_t)env) {
            STORE_RELAXED(early.aliases[i].id, 0);
            return early.aliases[i].name;
        }
    }
    return NULL;
}

void become_thread(void *env)
{
    set_own_alias(env, take_early_name(env));
}

/* For jvmti_free. Null if the JVM does not say. */
static char *name_of(struct jvmti *jvmti, void *thread)
{
    struct jvmti_thread_info info = {0};
    return jvmti->functions->get_thread_info(jvmti, thread, &info) == 0 ? info.name : NULL;
}

/* JVMTI calls this on the new thread itself. */
void note_thread_start(struct jvmti *jvmti, void *env, void *thread)
{
    char *name = name_of(jvmti, thread);
    if (name)
        set_own_alias(env, name);
    jvmti_free(jvmti, name);
}

void note_thread_end(struct jvmti *jvmti, void *env, void *thread)
{
    (void)jvmti, (void)thread;
    const char *name = take_early_name(env);
    if (name && own_alias.id != (uintptr_t)env)
        set_own_alias(env, name);
}

static void free_extension(struct jvmti *jvmti, const struct jvmti_extension *extension)
{
    for (int32_t i = 0; extension->parameters && i < extension->parameter_count; i++)
        jvmti_free(jvmti, extension->parameters[i].name);
    jvmti_free(jvmti, extension->id);
    jvmti_free(jvmti, extension->description);
    jvmti_free(jvmti, extension->parameters);
    jvmti_free(jvmti, extension->errors);
}

/* JVMTI itself has no way from a thread to its JNIEnv. Null if this JVM adds none. */
static jvmti_extension_function *find_env_of_thread(struct jvmti *jvmti)
{
    int32_t count = 0;
    struct jvmti_extension *extensions = NULL;
    if (!jvmti->functions->get_extension_functions ||
        jvmti->functions->get_extension_functions(jvmti, &count, &extensions) != 0)
        return NULL;
    jvmti_extension_function *found = NULL;
    for (int32_t i = 0; i < count; i++) {
        if (slice_is(slice_of(extensions[i].id), ENV_OF_THREAD_EXTENSION) &&
            extensions[i].parameter_count == 2)
            found = extensions[i].function;
        free_extension(jvmti, &extensions[i]);
    }
    jvmti_free(jvmti, extensions);
    return found;
}

static void list_early_thread(struct jvmti *jvmti, void *env, void *thread)
{
    char *name = early.count < EARLY_THREAD_LIMIT ? name_of(jvmti, thread) : NULL;
    if (!name)
        return;
    struct thread_alias *alias = &early.aliases[early.count];
    alias->id = (uintptr_t)env;
    slice_copy(alias->name, sizeof alias->name, slice_of(name));
    /* Pairs with the acquire in take_early_name. */
    STORE_RELEASE(early.count, early.count + 1);
    jvmti_free(jvmti, name);
}

void note_running_threads(struct jvmti *jvmti, void *env, void *thread)
{
    note_thread_start(jvmti, env, thread);
    jvmti_extension_function *env_of = find_env_of_thread(jvmti);
    void *answer = NULL;
    /* It is trusted once it has given the one answer that we know. */
    if (!env_of || env_of(jvmti, thread, &answer) != 0 || answer != env)
        return;
    int32_t count = 0;
    void **threads = NULL;
    if (jvmti->functions->get_all_threads(jvmti, &count, &threads) != 0)
        return;
    for (int32_t i = 0; i < count; i++) {
        if (env_of(jvmti, threads[i], &answer) == 0 && answer && answer != env)
            list_early_thread(jvmti, answer, threads[i]);
    }
    jvmti_free(jvmti, threads);
}
