/* Steps that fire tracepoints. */
#include "steps.h"

#include <dlfcn.h>
#include <errno.h>
#include <time.h>

static void ticks(const char *count)
{
    for (long i = number(count); i > 0; i--) {
        errno = EDOM;
        tick();
        require(errno == EDOM, "errno is kept");
    }
}

static void note(const char *text)
{
    Trc_T_note(text);
}

static void long_note(const char *size)
{
    size_t length = number(size) < 0 ? 0 : (size_t)number(size);
    char *text = memset(calloc(length + 1, 1), 'x', length);
    Trc_T_note(number(size) < 0 ? NULL : text);
    free(text);
}

static void call(const char *ms_and_result)
{
    Trc_T_call_Entry((int)number(ms_and_result));
    usleep((useconds_t)number(ms_and_result) * 1000);
    Trc_T_call_Exit((int)second_number(ms_and_result));
}

static void enter(const char *unused)
{
    (void)unused;
    Trc_T_call_Entry(0);
}

static void leave(const char *unused)
{
    (void)unused;
    Trc_T_call_Exit(0);
}

static void detail(const char *value)
{
    int evaluations = 0;
    bool is_on = TrcEnabled_Trc_T_detail;
    Trc_T_detail((evaluations++, (int)number(value)));
    Trc_T_costly();
    require(evaluations == is_on, "arguments are evaluated once when on and never when off");
}

static void trouble(const char *ratio)
{
    Trc_T_trouble((double)number(ratio) / 100);
}

static void check(const char *value)
{
    long given = number(value);
    Assert_T_positive(given);
}

static long long wall_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Prints the system time before and after each tick. */
static void timed_ticks(const char *count_and_gap_ms)
{
    for (long i = number(count_and_gap_ms); i > 0; i--) {
        long long before = wall_clock_ns();
        tick();
        printf("%lld %lld\n", before, wall_clock_ns());
        usleep((useconds_t)second_number(count_and_gap_ms) * 1000);
    }
}

static void *greet_from(const char *path, int value)
{
    void *plugin = dlopen(path, RTLD_NOW);
    require(plugin != NULL, path);
    void (*greet)(int);
    *(void **)&greet = dlsym(plugin, "greet");
    greet(value);
    return plugin;
}

static void load(const char *path)
{
    greet_from(path, 0);
}

static void reload(const char *count_and_path)
{
    for (int i = 0; i < number(count_and_path); i++)
        dlclose(greet_from(strchr(count_and_path, ',') + 1, i));
}

const struct step event_steps[] = {
    {"ticks", ticks},
    {"note", note},
    {"long_note", long_note},
    {"call", call},
    {"enter", enter},
    {"leave", leave},
    {"detail", detail},
    {"trouble", trouble},
    {"check", check},
    {"timed_ticks", timed_ticks},
    {"load", load},
    {"reload", reload},
    {0},
};
