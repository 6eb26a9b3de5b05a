/* Steps that rename threads. */
#include "steps.h"

static void *rename_after_ticks(void *count)
{
    for (long i = *(long *)count; i > 0; i--)
        tick();
    pthread_setname_np(pthread_self(), "renamed");
    for (int i = 0; i < 20; i++)
        tick();
    return NULL;
}

static void renamed_thread(const char *ticks_before)
{
    long count = number(ticks_before);
    pthread_join(start_thread(rename_after_ticks, &count), NULL);
}

static void set_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

const struct step name_steps[] = {
    {"renamed_thread", renamed_thread},
    {"name", set_name},
    {0},
};
